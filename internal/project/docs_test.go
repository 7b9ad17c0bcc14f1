package project

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/limits"
)

const (
	root   = "../.."
	module = "github.com/tandem/tandem"
)

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r", "")
}

func pages() []string {
	pages, _ := filepath.Glob(root + "/docs/*.md")
	return append(pages, root+"/README.md", root+"/CONTRIBUTING.md", root+"/bench/README.md")
}

func goList(t *testing.T, args ...string) []string {
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir, cmd.Stderr = root, os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

// A page's Go blocks make one file. A block is declarations, or else statements,
// which may use the variables that the function around them has. Whole files are the tutorial's.
func TestTheCodeInTheManualCompiles(t *testing.T) {
	imports := []string{"context", "errors", "fmt", "log", "math/rand/v2", "testing", "time", module, module + "/admin", module + "/authority", module + "/badlink", module + "/couch", module + "/lan", module + "/match", module + "/motion", module + "/natsstore", module + "/replay", module + "/server", module + "/tandemtest"}
	exports := map[string]string{}
	for _, line := range goList(t, append([]string{"-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}, imports...)...) {
		path, export, _ := strings.Cut(line, " ")
		exports[path] = export
	}
	files := token.NewFileSet()
	config := types.Config{
		Importer: importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) }),
		Error: func(err error) {
			if !strings.Contains(err.Error(), "and not used") {
				t.Error(err)
			}
		},
	}
	var tutorial []string
	paths, _ := filepath.Glob(root + "/examples/tutorial/*.go")
	for _, path := range paths {
		tutorial = append(tutorial, read(t, path))
	}
	blocks, wholeFile := 0, regexp.MustCompile(`(?m)^package `)
	for _, page := range pages() {
		source := "package manual\nimport (\n\"" + strings.Join(imports, "\"\n\"") + "\"\n)\n"
		for _, block := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(read(t, page), -1) {
			if blocks++; wholeFile.MatchString(block[1]) {
				if !slices.Contains(tutorial, block[1]) {
					t.Errorf("%s shows a file that is not one of examples/tutorial:\n%s", page, block[1])
				}
				continue
			}
			if regexp.MustCompile(`^(var|type|func) `).MatchString(block[1]) {
				source += block[1]
			} else {
				source += "func _(ctx context.Context, client *tandem.Client, room *tandem.Room, object tandem.Object) { {\n" + block[1] + "} }\n"
			}
		}
		file, err := parser.ParseFile(files, page, source, 0)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = config.Check("manual", files, []*ast.File{file}, nil) // Error has had them
	}
	if blocks == 0 {
		t.Error("no code was found")
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	for _, page := range pages() {
		prose := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`").ReplaceAllString(read(t, page), "")
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(prose, -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", page, link[1], err)
			} else if link[2] != "" && !slices.Contains(anchors(read(t, target)), link[2]) {
				t.Errorf("%s links to #%s, which %s lacks", page, link[2], target)
			}
		}
	}
}

func anchors(page string) (all []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		all = append(all, strings.ReplaceAll(words, " ", "-"))
	}
	return all
}

func TestTheREADMEListsEveryPage(t *testing.T) {
	readme := read(t, root+"/README.md")
	all, _ := filepath.Glob(root + "/docs/*.md")
	for _, page := range all {
		if link := "(docs/" + filepath.Base(page) + ")"; !strings.Contains(readme, link) {
			t.Errorf("the README has no link %s", link)
		}
	}
}

func TestTheManualHasEveryLimitInOrderAndEveryErrorCode(t *testing.T) {
	page := read(t, root+"/docs/limits.md")
	var rows []string
	for limit, value := range limits.Defaults() {
		rows = append(rows, fmt.Sprintf("| `%s` | %d |", limits.Limit(limit), value))
	}
	if documented := regexp.MustCompile("(?m)^\\| `\\w+` \\| \\d+ \\|").FindAllString(page, -1); !slices.Equal(documented, rows) {
		t.Errorf("the manual has\n%s\nand the code\n%s", documented, rows)
	}
	exported := read(t, root+"/errors.go")
	for _, code := range regexp.MustCompile(`(\w+) +Code = "(\w+)"`).FindAllStringSubmatch(read(t, root+"/internal/fault/fault.go"), -1) {
		if !strings.Contains(page, "| `"+code[2]+"` |") || !strings.Contains(exported, "= fault."+code[1]+" ") {
			t.Errorf("the code %s is not in the manual, or not in package tandem", code[2])
		}
	}
}
