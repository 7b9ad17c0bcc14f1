package js

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tandem/tandem/server"
)

func run(t *testing.T, folder, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = folder
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, output)
	}
	return string(output)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func serve(t *testing.T, options server.Options) *server.Server {
	options.Listen = "127.0.0.1:0"
	srv := must(server.Start(options))
	t.Cleanup(srv.Close)
	return srv
}

// blocks are the pieces of code in a language on a page of the manual.
func blocks(page, language string) (code []string) {
	manual := must(os.ReadFile("../../docs/" + page))
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllSubmatch(manual, -1) {
		code = append(code, string(block[1]))
	}
	return code
}

func TestAProgramOutsideTheCheckoutFollowsTheQuickStart(t *testing.T) {
	if !strings.Contains(os.Getenv("TANDEM_TEST_SDKS"), "js") && os.Getenv("TANDEM_TEST_SDKS") != "all" {
		t.Skip("it needs Node; set TANDEM_TEST_SDKS=js to run it")
	}
	game := t.TempDir()
	save := func(name, text string) {
		if err := os.WriteFile(filepath.Join(game, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	run(t, ".", "conformance/build")
	run(t, ".", "npm", "pack", "--pack-destination", game)
	save("package.json", "{}")
	run(t, game, "npm", "install", "--offline", "--no-audit", "--no-fund", must(filepath.Glob(game + "/*.tgz"))[0])

	save("hello.mjs", strings.ReplaceAll(blocks("sdk-js.md", "js")[0], "localhost:7777", serve(t, server.Options{}).Addr()))
	if got, want := run(t, game, "node", "hello.mjs"), "Ada is in Dogs\nAda: Woof!\nlevel 3\n"; got != want {
		t.Errorf("the quick start prints %q, want %q", got, want)
	}

	save("manual.mts", strings.Join(blocks("sdk-js.md", "ts"), "\n")+string(must(os.ReadFile("test/mistakes.txt"))))
	save("turns.mts", strings.Join(blocks("turn-based.md", "ts"), "\n"))
	run(t, game, "node", must(filepath.Abs("node_modules/typescript/bin/tsc")),
		"--strict", "--noEmit", "--skipDefaultLibCheck", "--target", "es2023", "--module", "nodenext", "manual.mts", "turns.mts")
}
