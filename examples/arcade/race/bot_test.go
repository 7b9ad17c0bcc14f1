package race

import (
	"math/rand/v2"
	"testing"
	"time"
)

// botRun is a bot's first finish, and how often it started again. Its frames are so many ticks long.
func botRun(t *testing.T, level int, skill float64, seed uint64, frameTicks int) (taken time.Duration, retries int) {
	t.Helper()
	r, b, random := atStart(uint8(level)), bot{skill: skill}, rand.New(rand.NewPCG(seed, 1))
	for range 75 * 60 / frameTicks {
		k := b.keys(&r, random)
		for range frameTicks {
			from := r.Pos
			if r.step(k, 0); r.Finished {
				return r.time(), retries
			} else if r.Cut {
				retries++
				t.Logf("fell at %v", from)
			}
		}
	}
	t.Fatalf("a bot of skill %v did not finish %s in a round (seed %d)", skill, courses[level].name, seed)
	return 0, 0
}

func TestBotsFinishEveryCourseAndSkillShows(t *testing.T) {
	const runs = 12
	for level, c := range courses {
		var mean [2]time.Duration
		for i, skill := range []float64{0.15, 0.85} {
			for seed := range uint64(runs) {
				taken, _ := botRun(t, level, skill, seed, 1+int(seed%3))
				mean[i] += taken / runs
			}
		}
		t.Logf("%s (%v): %v", c.name, c.finish, mean)
		if mean[1] >= mean[0] {
			t.Errorf("on %s the skilled bot takes %v and the careless one %v", c.name, mean[1], mean[0])
		}
	}
}
