package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile("../../" + path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestTheGlueFollowsTheHeader(t *testing.T) {
	files, err := generate(read(t, "include/tandem.h"))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if read(t, name) != string(want) {
			t.Errorf("%s is out of date; run go generate ./sdk/c/library", name)
		}
	}
}

func TestEveryFunctionThatTheHeaderNamesIsDefined(t *testing.T) {
	header := read(t, "include/tandem.h")
	inline := strings.Join(regexp.MustCompile(`static inline .*`).FindAllString(header, -1), "\n")
	defined := inline + read(t, "library/exports.go") + read(t, "library/names.c") + read(t, "library/thread.c")
	for _, name := range regexp.MustCompile(`\btandem_\w+\(`).FindAllString(header, -1) {
		if !strings.Contains(defined, name) {
			t.Errorf("%s) is not defined", name)
		}
	}
}

func TestEveryErrorCodeHasAStatus(t *testing.T) {
	header := read(t, "include/tandem.h")
	for _, code := range regexp.MustCompile(`Code = "(\w+)"`).FindAllStringSubmatch(read(t, "../../internal/fault/fault.go"), -1) {
		if name := "TANDEM_" + strings.ToUpper(code[1]); !strings.Contains(header, name+" = ") {
			t.Errorf("tandem.h lacks %s", name)
		}
	}
}
