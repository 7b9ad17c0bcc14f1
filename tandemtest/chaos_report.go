package tandemtest

import (
	"fmt"
	"net/url"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

func headline(failed []uint64, tried int) string {
	const mostSeeds = 10
	text := fmt.Sprintf("seed %d fails (%d of %d seeds do", failed[0], len(failed), tried)
	if len(failed) > 1 {
		text += fmt.Sprintf("; next %v", failed[1:min(len(failed), mostSeeds)])
	}
	return text + ")"
}

// explain shrinks a seed that failed, and tells what happens in the rest of it.
func explain(o ChaosOptions, seed uint64, first *failure, newGame func() Game) (story string, shrunk plan) {
	whole := drawPlan(o, seed)
	last := play(o, whole, newGame)
	if last.failure == nil || last.failure.at != first.at {
		return first.text + "\nIt went otherwise when run again: the game depends on map order, the wall clock, " +
			"randomness other than Bot.Rand, or another run.", whole
	}
	needed := shrink(whole.faults, func(faults []mishap) bool {
		t := play(o, plan{seed, faults}, newGame)
		if t.failure == nil || t.failure.check != first.check {
			return false
		}
		last = t
		return true
	})
	var text strings.Builder
	fmt.Fprintf(&text, "timeline, with %d of its %d faults:\n", len(needed), len(whole.faults))
	for _, e := range last.timeline {
		sign := " "
		if e.fault {
			sign = "*"
		}
		fmt.Fprintf(&text, "%8.3fs %s %s\n", e.at.Seconds(), sign, e.text)
	}
	fmt.Fprintf(&text, "%8.3fs ! %s", last.failure.at.Seconds(), last.failure.text)
	return text.String(), plan{seed, needed}
}

// shrink leaves out ever smaller runs of faults, until no single one can go.
func shrink(faults []mishap, stillFails func([]mishap) bool) []mishap {
	for size := len(faults); size > 0; {
		before := len(faults)
		for end := len(faults); end > 0; end -= size {
			if fewer := slices.Concat(faults[:max(end-size, 0)], faults[end:]); stillFails(fewer) {
				faults = fewer
			}
		}
		if size > 1 || len(faults) == before {
			size /= 2
		}
	}
	return faults
}

// replayCommand must be called on the test's goroutine, whose stack names its package.
func replayCommand(test string, seed uint64) string {
	var pattern []string
	for part := range strings.SplitSeq(test, "/") {
		pattern = append(pattern, "^"+strings.ReplaceAll(regexp.QuoteMeta(part), "'", `'\''`)+"$")
	}
	command := fmt.Sprintf("%s=%d go test -run '%s' %s", seedVariable, seed, strings.Join(pattern, "/"), testPackage())
	if direct := os.Getenv(directVariable); direct != "" {
		return directVariable + "=" + direct + " " + command
	}
	return command
}

// testPackage is that of the outermost call from a test file.
func testPackage() string {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	path := "."
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if strings.HasSuffix(frame.File, "_test.go") {
			dir := strings.LastIndex(frame.Function, "/") + 1
			name, _, _ := strings.Cut(frame.Function[dir:], ".")
			// The linker escapes dots in a path's last element.
			if name, err := url.PathUnescape(name); err == nil {
				path = frame.Function[:dir] + strings.TrimSuffix(name, "_test")
			}
		}
	}
	return path
}
