package project

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

type listedPackage struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string
	Module          *struct{ Main bool }
	Error           *struct{ Err string }
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// Compiling NATS for each system would take minutes, so this checks types, and of other
// modules only their declarations.
func TestTheCodeIsWellTypedOnOtherSystems(t *testing.T) {
	for _, system := range []string{"windows/amd64", "darwin/arm64", "linux/arm"} {
		goos, goarch, _ := strings.Cut(system, "/")
		list := exec.Command("go", "list", "-e", "-deps", "-json=ImportPath,Dir,GoFiles,ImportMap,Module,Error", "./...")
		list.Dir, list.Env = root, append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
		listing, err := list.Output()
		if err != nil {
			t.Fatal(err)
		}
		files, checked := token.NewFileSet(), map[string]*types.Package{"unsafe": types.Unsafe}
		for packages := json.NewDecoder(bytes.NewReader(listing)); packages.More(); {
			var p listedPackage
			if err := packages.Decode(&p); err != nil {
				t.Fatal(err)
			}
			if p.Error != nil {
				t.Errorf("on %s: %s", system, p.Error.Err)
			} else if p.ImportPath != "unsafe" {
				checked[p.ImportPath] = p.check(files, checked, goarch, func(err error) { t.Errorf("on %s: %v", system, err) })
			}
		}
	}
}

func (p *listedPackage) check(files *token.FileSet, checked map[string]*types.Package, goarch string, report func(error)) *types.Package {
	ours := p.Module != nil && p.Module.Main
	var parsed []*ast.File
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(files, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			report(err)
			continue
		}
		parsed = append(parsed, file)
	}
	config := types.Config{IgnoreFuncBodies: !ours, Sizes: types.SizesFor("gc", goarch), Error: func(err error) {
		if ours {
			report(err)
		}
	}}
	config.Importer = importerFunc(func(path string) (*types.Package, error) {
		if vendored, ok := p.ImportMap[path]; ok {
			path = vendored
		}
		return checked[path], nil
	})
	checkedPackage, _ := config.Check(p.ImportPath, files, parsed, nil) // each error has been reported
	return checkedPackage
}
