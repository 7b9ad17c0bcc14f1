package sim

import (
	"time"

	"github.com/tandem/tandem/internal/lane"
)

// An alarm rings at the earliest time that it was set to since it last rang.
type alarm struct {
	world *World
	at    time.Duration
	check func()
}

func (a *alarm) init(w *World, ring func()) {
	a.world, a.at = w, lane.Never
	a.check = func() {
		// An event for a time that was brought forward is still in the queue.
		if a.at <= w.now {
			a.at = lane.Never
			ring()
		}
	}
}

func (a *alarm) set(at time.Duration) {
	if at < a.at {
		a.at = at
		a.world.At(at, a.check)
	}
}
