package relay

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/cluster"
)

const (
	// DrainStep is how often Loop.Drain should be called.
	DrainStep = 5 * time.Millisecond
	// Few rooms move at once, so that none stands still while it waits for its turn.
	movesAtOnce = 8
	parkPause   = 200 * time.Millisecond
)

// A draining is a loop's progress in giving its rooms up.
type draining struct {
	begun           bool
	waiting, moving []*liveRoom
}

// Draining reports whether the node has been told to drain. Any goroutine may call it.
func (n *Node) Draining() bool { return n.draining.Load() }

// Drain takes one step in handing the loop's rooms and sessions to other nodes, or in
// parking them for the next run. It reports whether the node has none of its rooms left.
func (l *Loop) Drain() (done bool) {
	node, d := l.node, &l.draining
	if node.draining.Store(true); node.cluster == nil {
		return true
	}
	if !d.begun {
		d.begun = true
		if node.cluster.Drain(); l.heart != nil {
			l.heart.beatSoon()
		}
		for s := range l.guests() {
			l.Adopt(s)
		}
	}
	d.moving = slices.DeleteFunc(d.moving, func(r *liveRoom) bool { return r.stage() == closed })
	if len(d.waiting) == 0 && len(d.moving) == 0 {
		d.waiting = slices.SortedFunc(maps.Values(l.rooms), func(a, b *liveRoom) int { return cmp.Compare(a.state.Code, b.state.Code) })
	}
	// While the store is away, a match is better off running.
	for len(d.waiting) > 0 && len(d.moving) < movesAtOnce && node.cluster.Leased(l.now) {
		if r := d.waiting[0]; r.stage() == running {
			r.kept.stage, d.moving = settling, append(d.moving, r)
		}
		d.waiting = d.waiting[1:]
	}
	for _, r := range d.moving {
		r.kept.park()
	}
	return node.cluster.Holds() == 0
}

// park never thaws a room: a write that seemed to fail may have given it away.
func (k *keeper) park() {
	r, l := k.room, k.room.loop
	busy := slices.ContainsFunc(r.members, func(s *Session) bool { return s.openTasks > 0 })
	if k.writing || k.stage == settling && busy || k.stage == frozen && l.now < k.wroteAt+parkPause {
		return
	}
	if k.stage == settling {
		k.stage, k.parcel = frozen, r.encode(true)
		k.hold.SetOpen(false)
	}
	notice, parcel := noticeOf(r.entry.App(), r.state, r.members), k.parcel
	k.run(func(ctx context.Context) error { return k.hold.Park(ctx, notice, parcel) }, func(err error) {
		if err != nil && !errors.Is(err, cluster.ErrLost) {
			l.node.troubled(l.now, "a room could not be handed over", err)
			return
		}
		address, _ := l.node.cluster.Quieter(0, r.seats)
		k.hold.GiveUp()
		r.sendAllOn(address)
		r.close()
	})
}

// leaveDrainingNode sends off a session that is in no room.
func (s *Session) leaveDrainingNode() {
	address, _ := s.loop.node.cluster.Quieter(0, 1)
	var t *ticket
	if s.joining != nil {
		t = &s.joining.ticket
	}
	s.depart(address, t)
}
