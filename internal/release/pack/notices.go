package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([.-](txt|md|mit|apache.*))?$`)

// addLicences adds Tandem's licence, and those of Go and of every module that is linked into program.
func (c contents) addLicences(env []string, program string) error {
	linked, err := run(env, "go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}", program)
	if err != nil {
		return err
	}
	goroot, err := run(nil, "go", "env", "GOROOT")
	if err != nil {
		return err
	}
	modules := strings.FieldsFunc("Go\t"+goroot+"\n"+linked, func(r rune) bool { return r == '\n' })
	slices.Sort(modules)
	var notices []byte
	for _, module := range slices.Compact(modules) {
		name, dir, _ := strings.Cut(module, "\t")
		files, _ := os.ReadDir(dir)
		files = slices.DeleteFunc(files, func(f os.DirEntry) bool { return !noticeName.MatchString(f.Name()) })
		if len(files) == 0 {
			return fmt.Errorf("%s has no licence in %s", name, dir)
		}
		for _, file := range files {
			text, err := os.ReadFile(filepath.Join(dir, file.Name()))
			if err != nil {
				return err
			}
			notices = fmt.Appendf(notices, "==== %s: %s ====\n\n%s\n", name, file.Name(), text)
		}
	}
	c["THIRD-PARTY-NOTICES.txt"] = notices
	return c.add("LICENSE", "LICENSE")
}
