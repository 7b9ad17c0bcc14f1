package relay

import (
	"time"

	"github.com/tandem/tandem/internal/lane"
)

// A timer belongs to a session or a room.
type timer struct {
	owner interface{ expire() }
	// place is its index in the heap plus one, or zero if it is not set.
	place int
}

// timers is a heap with four children to a node and the deadlines inline, which
// keeps a change to few cache lines.
type timers struct{ heap []scheduled }

type scheduled struct {
	at    time.Duration
	timer *timer
}

const fanOut = 4

func (h *timers) next() time.Duration {
	if len(h.heap) == 0 {
		return lane.Never
	}
	return h.heap[0].at
}

// at is when t is due, or lane.Never.
func (h *timers) at(t *timer) time.Duration {
	if t.place == 0 {
		return lane.Never
	}
	return h.heap[t.place-1].at
}

// fire expires the timers that are due.
func (h *timers) fire(now time.Duration) {
	for h.next() <= now {
		t := h.heap[0].timer
		h.set(t, lane.Never)
		t.owner.expire()
	}
}

// set moves t to at; lane.Never stops it.
func (h *timers) set(t *timer, at time.Duration) {
	i := t.place - 1
	switch {
	case at == lane.Never && i < 0:
	case at == lane.Never:
		last := len(h.heap) - 1
		filler := h.heap[last]
		h.heap[last] = scheduled{}
		h.heap, t.place = h.heap[:last], 0
		if i < last {
			h.settle(i, filler)
		}
	case i < 0:
		h.heap = append(h.heap, scheduled{})
		h.settle(len(h.heap)-1, scheduled{at, t})
	case h.heap[i].at != at:
		h.settle(i, scheduled{at, t})
	}
}

// settle puts s where it belongs, starting from the hole at i.
func (h *timers) settle(i int, s scheduled) {
	for i > 0 && h.heap[(i-1)/fanOut].at > s.at {
		h.put(i, h.heap[(i-1)/fanOut])
		i = (i - 1) / fanOut
	}
	for {
		earliest, at := i, s.at
		for child := i*fanOut + 1; child <= i*fanOut+fanOut && child < len(h.heap); child++ {
			if h.heap[child].at < at {
				earliest, at = child, h.heap[child].at
			}
		}
		if earliest == i {
			h.put(i, s)
			return
		}
		h.put(i, h.heap[earliest])
		i = earliest
	}
}

func (h *timers) put(i int, s scheduled) { h.heap[i], s.timer.place = s, i+1 }
