package relay

import (
	"context"
	"time"

	"github.com/tandem/tandem/internal/cluster"
	"github.com/tandem/tandem/internal/lobby"
)

// A heart is the timer on loop 0 that keeps the node in its cluster.
type heart struct {
	timer
	loop             *Loop
	beating, tidying bool
	again, stopped   bool
}

func (l *Loop) startHeart(now time.Duration) {
	l.heart = &heart{loop: l}
	l.heart.owner = l.heart
	l.timers.set(&l.heart.timer, now)
}

func (h *heart) beatSoon() {
	if h.again = h.beating; !h.beating {
		h.loop.timers.set(&h.timer, h.loop.now)
	}
}

func (h *heart) expire() {
	l, node := h.loop, h.loop.node
	if h.stopped {
		return
	}
	next, load := l.now+cluster.BeatPeriod, node.load()
	h.beating, h.again = true, false
	l.shell.Go(func(ctx context.Context) {
		_ = node.cluster.Beat(ctx, load) // it warns, and the lease shows it
	}, func() {
		if h.beating = false; h.again {
			next = l.now
		}
		l.timers.set(&h.timer, next)
		h.tidy()
	})
}

func (h *heart) tidy() {
	if h.tidying {
		return
	}
	h.tidying = true
	node := h.loop.node
	var wake []lobby.Slot
	h.loop.shell.Go(func(ctx context.Context) { wake = node.cluster.Tidy(ctx) }, func() {
		h.tidying = false
		for _, slot := range wake {
			if !node.draining.Load() {
				node.adopt(slot, false)
			}
		}
	})
}

// StopHeart is for loop 0, before the node leaves its cluster. It reports whether no
// heartbeat is still on its way.
func (l *Loop) StopHeart() bool {
	l.heart.stopped = true
	return !l.heart.beating
}

func (n *Node) load() cluster.Load {
	stats := n.Stats()
	load := cluster.Load{Sessions: stats.Sessions, Rooms: stats.Rooms}
	for _, l := range n.Loops {
		load.Seats += max(int(l.seats.Load()), 0)
	}
	return load
}

// troubled tells the operator, but of a store that fails every write only now and then.
func (n *Node) troubled(now time.Duration, what string, err error) {
	const pause = 5 * time.Second
	if at := n.quietUntil.Load(); int64(now) >= at && n.quietUntil.CompareAndSwap(at, int64(now+pause)) {
		n.cluster.Warn(what, "error", err)
	}
}
