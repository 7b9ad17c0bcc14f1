package conformance

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

// atOnce bounds the runs. Go's mostly wait, so t.Parallel's one for each core is too few. Other
// SDKs start a runtime for each client, and too many of those starve a dial for all its 5 s.
var atOnce = func() chan struct{} {
	if os.Getenv("TANDEM_TEST_SDKS") == "" {
		return make(chan struct{}, 12)
	}
	return make(chan struct{}, 2*runtime.GOMAXPROCS(0))
}()

// together runs subtests side by side.
type together struct {
	*testing.T
	sync.WaitGroup
}

func (t *together) run(name string, c cast, run func(*stage) error) {
	atOnce <- struct{}{}
	t.Go(func() {
		defer func() { <-atOnce }()
		t.Run(name+"/"+c.String(), func(t *testing.T) {
			s := newStage(c)
			if err := s.finish(run(s)); err != nil {
				t.Error(err)
			}
		})
	})
}

func readScript(t *testing.T, name string) string {
	t.Helper()
	script, err := os.ReadFile(filepath.Join("scenarios", name+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	return string(script)
}

func TestScenarios(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("scenarios/*.txt")
	if len(paths) == 0 {
		t.Fatal("there are no scenarios")
	}
	all := together{T: t}
	defer all.Wait()
	alone, mixed := casts(t)
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".txt")
		script := readScript(t, name)
		for _, c := range slices.Concat(alone, mixed) {
			all.run(name, c, func(s *stage) error { return s.play(script) })
		}
	}
}
