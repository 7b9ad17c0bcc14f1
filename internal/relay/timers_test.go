package relay

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/seeded"
)

type bell struct {
	timer
	at   time.Duration
	rung bool
}

func (b *bell) expire() { b.rung = true }

func TestExactlyTheTimersThatAreDueFire(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var h timers
		bells := make([]bell, 40)
		for i := range bells {
			bells[i].owner, bells[i].at = &bells[i], lane.Never
		}
		times := rapid.OneOf(rapid.Int64Range(0, 100), rapid.Just(int64(lane.Never)))
		t.Repeat(map[string]func(*rapid.T){
			"set": func(t *rapid.T) {
				for range 10 {
					b := &bells[rapid.IntRange(0, len(bells)-1).Draw(t, "bell")]
					b.at = time.Duration(times.Draw(t, "at"))
					h.set(&b.timer, b.at)
				}
			},
			"fire": func(t *rapid.T) {
				now, next := time.Duration(rapid.Int64Range(0, 100).Draw(t, "now")), lane.Never
				h.fire(now)
				for i := range bells {
					b := &bells[i]
					if b.rung != (b.at <= now) {
						t.Fatalf("at %d, the timer for %d has rung: %v", now, b.at, b.rung)
					}
					if b.rung {
						b.rung, b.at = false, lane.Never
					}
					next = min(next, b.at)
				}
				if h.next() != next {
					t.Fatalf("the next timer is at %d, not %d", h.next(), next)
				}
			},
		})
	})
}
