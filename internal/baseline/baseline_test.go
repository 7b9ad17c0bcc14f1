package baseline

import (
	"slices"
	"testing"
)

type witness struct {
	testing.TB
	failed bool
}

func (w *witness) Errorf(string, ...any) { w.failed = true }

func TestAnAdditionMustBeRecordedAndABreakCannotBe(t *testing.T) {
	t.Chdir(t.TempDir())
	for i, step := range []struct {
		mode        string
		today, kept []string
		fails       bool
	}{
		{"add", []string{"b", "a"}, []string{"a", "b"}, false},
		{"", []string{"a", "b"}, []string{"a", "b"}, false},
		{"", []string{"a", "b", "c"}, []string{"a", "b"}, true},
		{"add", []string{"a", "c"}, []string{"a", "b"}, true},
		{"add", []string{"a", "b", "c"}, []string{"a", "b", "c"}, false},
	} {
		t.Setenv("TANDEM_BASELINE", step.mode)
		w := &witness{TB: t}
		Check(w, "api", step.today)
		if kept := Read(t, "api"); w.failed != step.fails || !slices.Equal(kept, step.kept) {
			t.Errorf("step %d: failed is %v, and the file has %q", i, w.failed, kept)
		}
	}
}
