// Package baseline holds a list of promises, one a line, against the file in which tests recorded them.
package baseline

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Adding reports whether this run may record what is new. No run changes what is recorded.
func Adding() bool { return os.Getenv("TANDEM_BASELINE") == "add" }

// Read returns the lines of testdata/NAME.baseline, or none if there is no such file.
func Read(t testing.TB, name string) []string {
	t.Helper()
	text, err := os.ReadFile(path(name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
}

// Check fails for each recorded line that today lacks, and for each new one unless it may record it.
func Check(t testing.TB, name string, today []string) {
	t.Helper()
	if len(today) == 0 {
		t.Fatalf("found nothing to compare with %s", path(name))
	}
	today = slices.Compact(slices.Sorted(slices.Values(today)))
	recorded := slices.Sorted(slices.Values(Read(t, name)))
	gone, added := without(recorded, today), without(today, recorded)
	switch {
	case len(gone) > 0:
		t.Errorf("this breaks a promise in %s.\nGone or changed:\n%s\nNew:\n%s", path(name), strings.Join(gone, "\n"), strings.Join(added, "\n"))
	case len(added) == 0:
	case !Adding():
		t.Errorf("%s lacks these. To promise them for good, run this test with TANDEM_BASELINE=add.\n%s", path(name), strings.Join(added, "\n"))
	default:
		if err := errors.Join(os.MkdirAll("testdata", 0o777), os.WriteFile(path(name), []byte(strings.Join(today, "\n")+"\n"), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func path(name string) string { return filepath.Join("testdata", name+".baseline") }

func without(lines, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		_, found := slices.BinarySearch(sorted, line)
		return found
	})
}
