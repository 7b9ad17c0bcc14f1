package race

import (
	"math/rand/v2"
	"testing"
	"time"
)

// botRun is a bot's first finish. Its frames are so many ticks long.
func botRun(t *testing.T, level int, skill float64, seed uint64, frameTicks int) time.Duration {
	t.Helper()
	r, b, random := atStart(uint8(level)), bot{skill: skill}, rand.New(rand.NewPCG(seed, 1))
	for range 75 * 60 / frameTicks {
		k := b.keys(&r, random)
		for range frameTicks {
			if r.step(k, 0); r.Finished {
				return r.time()
			}
		}
	}
	t.Fatalf("a bot of skill %v did not finish %s in a round (seed %d)", skill, courses[level].name, seed)
	return 0
}

func TestBotsFinishEveryCourseAndSkillShows(t *testing.T) {
	const runs = 12
	for level, c := range courses {
		var mean [2]time.Duration
		for i, skill := range []float64{0.15, 0.85} {
			for seed := range uint64(runs) {
				mean[i] += botRun(t, level, skill, seed, 1+int(seed%3)) / runs
			}
		}
		if c.finish > c.halfway && mean[1] >= mean[0] {
			t.Errorf("on %s the skilled bot takes %v and the careless one %v", c.name, mean[1], mean[0])
		}
	}
}

func TestANewcomerWhoJumpsALittleEarlyAndNeverSlidesDownAHillFinishesEveryCourse(t *testing.T) {
	for level, c := range courses {
		r, newcomer := atStart(uint8(level)), bot{careless: true}
		for !r.Finished {
			from, seen := r.Pos, r
			if r.Strip > 0 {
				seen.Pos.X += 0.5
			}
			if r.step(newcomer.act(&seen, habit), 0); r.Cut || r.time() > 40*time.Second {
				t.Errorf("on %s the newcomer gets no further than %v", c.name, from)
				break
			}
		}
	}
}
