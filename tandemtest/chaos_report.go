package tandemtest

import (
	"fmt"
	"net/url"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// report shrinks the first seed that failed, and tells its story.
func report(o ChaosOptions, failed []uint64, first *failure, command string, newGame func() Game) string {
	const mostSeeds = 10
	var text strings.Builder
	fmt.Fprintf(&text, "seed %d fails (%d of %d seeds do", failed[0], len(failed), o.Seeds)
	if len(failed) > 1 {
		fmt.Fprintf(&text, "; next %v", failed[1:min(len(failed), mostSeeds)])
	}
	fmt.Fprintf(&text, ")\nreplay it:\n  %s\n", command)

	whole := drawPlan(o, failed[0])
	last, timeline := play(o, whole, newGame)
	if last == nil || last.at != first.at {
		fmt.Fprintf(&text, "%s\nIt went otherwise when run again: the game depends on map order, the wall clock, other randomness than Bot.Rand or another run.", first.text)
		return text.String()
	}
	needed := shrink(whole.faults, func(faults []mishap) bool {
		f, story := play(o, plan{whole.seed, faults}, newGame)
		if f == nil || f.check != first.check {
			return false
		}
		last, timeline = f, story
		return true
	})
	fmt.Fprintf(&text, "timeline, with %d of its %d faults:\n", len(needed), len(whole.faults))
	for _, e := range timeline {
		sign := " "
		if e.fault {
			sign = "*"
		}
		fmt.Fprintf(&text, "%8.3fs %s %s\n", e.at.Seconds(), sign, e.text)
	}
	fmt.Fprintf(&text, "%8.3fs ! %s", last.at.Seconds(), last.text)
	return text.String()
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
	return fmt.Sprintf("%s=%d go test -run '%s' %s", seedVariable, seed, strings.Join(pattern, "/"), testPackage())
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
