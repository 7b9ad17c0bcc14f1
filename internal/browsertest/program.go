package browsertest

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const index = `<!doctype html>
<meta charset="utf-8">
<link rel="icon" href="data:,">
<script src="wasm_exec.js"></script>
<script>
const go = new Go();
WebAssembly.instantiateStreaming(fetch("main.wasm"), go.importObject).then(wasm => go.run(wasm.instance));
</script>
`

// Program builds a main package for the browser. The handler's page at / runs it.
func Program(t testing.TB, pkg string) http.Handler {
	t.Helper()
	SkipUnlessWanted(t)
	wasm := filepath.Join(t.TempDir(), "main.wasm")
	goCommand(t, "build", "-buildvcs=false", "-ldflags=-s -w", "-o", wasm, pkg)
	loader := filepath.Join(goCommand(t, "env", "GOROOT"), "lib", "wasm", "wasm_exec.js")

	site := http.NewServeMux()
	site.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, index) })
	site.HandleFunc("GET /main.wasm", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, wasm) })
	site.HandleFunc("GET /wasm_exec.js", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, loader) })
	return site
}

func goCommand(t testing.TB, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	command := exec.Command("go", args...)
	command.Env, command.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), &complaints
	out, err := command.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, &complaints)
	}
	return strings.TrimSpace(string(out))
}
