package project

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/baseline"
	"github.com/tandem/tandem/internal/limits"
)

func TestNamesKeepToTheBaseline(t *testing.T) {
	var lines []string
	for _, kind := range []struct{ name, files, pattern string }{
		{"setting", "internal/config/*.go", `\{key: "(\w+)"`},
		{"admin route", "admin/*.go", `"((?:GET|POST|PUT|DELETE) /\S+)":`},
		{"metric", "admin/*.go", `(?:add\((?:gauge|counter), "|Name: "tandem_)(\w+)"`},
		{"error", "internal/fault/*.go", `Code = "(\w+)"`},
		{"route", "server/*.go", `"(\w+)": (?:s\.acceptor|http\.Handler)`},
		{"route", "internal/info/*.go", `\bName += "(\w+)"`},
		{"route", "internal/webtrans/*.go", `\bName += "(\w+)"`},
	} {
		before := len(lines)
		files, _ := filepath.Glob(root + "/" + kind.files)
		for _, file := range files {
			if strings.HasSuffix(file, "_test.go") {
				continue
			}
			for _, found := range regexp.MustCompile(kind.pattern).FindAllStringSubmatch(read(t, file), -1) {
				lines = append(lines, kind.name+" "+found[1])
			}
		}
		if len(lines) == before {
			t.Errorf("found no %s in %s", kind.name, kind.files)
		}
	}
	for l := range limits.Count {
		lines = append(lines, fmt.Sprintf("limit %s = %d", l, int(l)))
	}
	baseline.Check(t, "names", lines)
}

func TestTheCHeaderKeepsToTheBaseline(t *testing.T) {
	source := regexp.MustCompile(`(?s)/\*.*?\*/`).ReplaceAllString(read(t, root+"/sdk/c/include/tandem.h"), "")
	var lines []string
	add := func(text string) { lines = append(lines, strings.Join(strings.Fields(text), " ")) }
	for _, pattern := range []string{
		`\bTANDEM_\w+ = [^,}\n]+`, `(?m)^typedef [^{;]+;`, `(?m)^#define (?:tandem_\w+|TANDEM_\w+\([^)]*\))`,
		`(?m)^\w[\w *]*\btandem_\w+\([^)]*\)`,
	} {
		for _, found := range regexp.MustCompile(pattern).FindAllString(source, -1) {
			add(found)
		}
	}
	for _, found := range regexp.MustCompile(`typedef struct (\w+) \{([^}]*)\}`).FindAllStringSubmatch(source, -1) {
		fields := strings.Split(strings.TrimSuffix(strings.TrimSpace(found[2]), ";"), ";")
		for i, field := range fields {
			add(fmt.Sprintf("struct %s %02d %s", found[1], i, field))
		}
		if !strings.HasSuffix(fields[0], " size") {
			add(fmt.Sprintf("struct %s cannot grow from %d", found[1], len(fields)))
		}
	}
	baseline.Check(t, "c", lines)
}

func TestGoldenFilesKeepToTheBaseline(t *testing.T) {
	var lines []string
	for _, depth := range []string{"/*", "/*/*"} {
		files, _ := filepath.Glob(root + depth + "/testdata/format[0-9]*")
		for _, file := range files {
			content, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			lines = append(lines, fmt.Sprintf("%s %x", strings.TrimPrefix(filepath.ToSlash(file), root+"/"), sha256.Sum256(content)))
		}
	}
	baseline.Check(t, "goldens", lines)
}
