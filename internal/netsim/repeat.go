package netsim

import (
	"sort"
	"time"
)

// floorDivide rounds down, so that a trace repeats before time 0 as it does after.
func floorDivide[T ~int64](n, period T) (laps int64, rest T) {
	laps, rest = int64(n/period), n%period
	if rest < 0 {
		return laps - 1, rest + period
	}
	return laps, rest
}

// countUpTo returns how many of the sorted times are at or before t.
func countUpTo(times []time.Duration, t time.Duration) int {
	return sort.Search(len(times), func(i int) bool { return times[i] > t })
}
