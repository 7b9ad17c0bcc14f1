package main

import (
	"strings"
	"testing"
)

func TestASoakFailsOnGrowthOrLeftoversAndNotOnWarmingUp(t *testing.T) {
	heaps := func(at func(minute int) int) (samples []sample) {
		for minute := range soakSamples {
			samples = append(samples, sample{vitals: vitals{heap: float64(at(minute))}})
		}
		return samples
	}
	warming, leaking := heaps(func(m int) int { return 10 * min(m, 9) }), heaps(func(m int) int { return 50 + m })
	if err := judgeSoak(sample{}, warming, sample{}); err != nil {
		t.Error(err)
	}
	if err := judgeSoak(sample{}, leaking, sample{}); err == nil || !strings.Contains(err.Error(), "heap grew") {
		t.Errorf("a leak gave %v", err)
	}
	if judgeSoak(sample{}, warming, sample{vitals: vitals{rooms: 1}}) == nil {
		t.Error("a room that was left passed")
	}
}
