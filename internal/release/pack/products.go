package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/release"
)

// A product is one file of a release.
type product struct {
	kind, file string
	// obstacle is why it cannot be built here.
	obstacle string
	pack     func(committed time.Time) ([]byte, error)
}

type target struct{ system, arch string }

func (t target) env(more ...string) []string {
	return append(more, "GOOS="+t.system, "GOARCH="+t.arch, "GOFLAGS=-trimpath", "GOAMD64=v1", "GOARM64=v8.0")
}

func products() []product {
	all := []product{
		{kind: "unity", file: "tandem-unity-" + release.Version + ".tgz", pack: unityPackage},
		{kind: "npm", file: "tandem-client-" + release.Version + ".tgz", obstacle: lacking("npm"), pack: npmPackage},
	}
	for _, system := range []string{"linux", "windows", "darwin"} {
		for _, arch := range []string{"amd64", "arm64"} {
			t := target{system, arch}
			library := t.archive("library", "tandem-c", t.library)
			library.obstacle = t.libraryObstacle()
			all = append(all, t.archive("server", "tandem", t.server), library)
		}
	}
	return all
}

func lacking(program string) string {
	if _, err := exec.LookPath(program); err != nil {
		return program + " is not installed"
	}
	return ""
}

func (t target) archive(kind, name string, fill func(contents) error) product {
	folder := fmt.Sprintf("%s-%s-%s-%s", name, release.Version, t.system, t.arch)
	ending, write := ".tar.gz", contents.tar
	if t.system == "windows" {
		ending, write = ".zip", contents.zip
	}
	return product{kind: kind, file: folder + ending, pack: func(committed time.Time) ([]byte, error) {
		c := contents{}
		if err := fill(c); err != nil {
			return nil, err
		}
		return write(c, folder, committed)
	}}
}

func (t target) server(c contents) error {
	name, env := "tandem", t.env("CGO_ENABLED=0")
	if t.system == "windows" {
		name += ".exe"
	}
	built := filepath.Join(dist, name)
	const flags = "-ldflags=-s -w -X github.com/tandem/tandem/internal/release.packed=yes"
	if _, err := run(env, "go", "build", "-buildvcs=true", flags, "-o", built, "./cmd/tandem"); err != nil {
		return err
	}
	return errors.Join(c.add(name, built, "README.md", "README.md"), os.Remove(built), c.addLicences(env, "./cmd/tandem"))
}

func (t target) libraryObstacle() string {
	switch t {
	case target{runtime.GOOS, runtime.GOARCH}:
		compiler, _ := run(nil, "go", "env", "CC")
		program, _, _ := strings.Cut(compiler, " ")
		return lacking(program)
	case target{"windows", "amd64"}:
		return lacking("x86_64-w64-mingw32-gcc")
	}
	return "it needs that system's C compiler; run this command there"
}

func (t target) library(c contents) error {
	env, out := t.env("CGO_ENABLED=1"), "sdk/c/out/"
	if _, err := run(env, "bash", "sdk/c/build", t.system); err != nil {
		return err
	}
	if t.system != runtime.GOOS {
		out += t.system + "/"
	}
	files := map[string][]string{"linux": {"libtandem.so"}, "darwin": {"libtandem.dylib"}, "windows": {"tandem.dll", "tandem.lib"}}
	for _, name := range append(files[t.system], "tandem.h") {
		if err := c.add(name, out+name); err != nil {
			return err
		}
	}
	return c.addLicences(env, "./sdk/c/library")
}

func unityPackage(committed time.Time) ([]byte, error) {
	listed, err := run(nil, "git", "-C", "sdk/csharp", "ls-files", "-z", "package.json*", "Runtime*", "Unity*", "Samples~")
	if err != nil {
		return nil, err
	}
	// Unity hides a name that ends in ~, and warns of any other that has no .meta file.
	pairs := []string{"Documentation~/LICENSE", "LICENSE"}
	for name := range strings.SplitSeq(strings.TrimSuffix(listed, "\x00"), "\x00") {
		pairs = append(pairs, name, "sdk/csharp/"+name)
	}
	c := contents{}
	if err := c.add(pairs...); err != nil {
		return nil, err
	}
	return c.tar("package", committed)
}

// npmPackage has what npm would pack, and the licence.
func npmPackage(committed time.Time) ([]byte, error) {
	if err := os.RemoveAll("sdk/js/dist"); err != nil {
		return nil, err
	}
	if _, err := run(nil, "sh", "sdk/js/conformance/build"); err != nil {
		return nil, err
	}
	c := contents{}
	err := filepath.WalkDir("sdk/js/dist", func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return c.add(strings.TrimPrefix(filepath.ToSlash(path), "sdk/js/"), path)
	})
	if err := errors.Join(err, c.add("LICENSE", "LICENSE", "package.json", "sdk/js/package.json", "README.md", "sdk/js/README.md")); err != nil {
		return nil, err
	}
	return c.tar("package", committed)
}
