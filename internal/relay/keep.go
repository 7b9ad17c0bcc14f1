package relay

import (
	"context"
	"errors"
	"time"

	"github.com/tandem/tandem/internal/cluster"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

const (
	// A changed room is checkpointed once in a period for each smallRoom of its size.
	checkpointPeriod = time.Second
	longestPeriod    = time.Minute
	smallRoom        = 64 << 10
	// Streams in motion are seldom worth a write: their writers send them again after a crash.
	streamPeriod = 30 * time.Second
	// Rooms' ticks share a few wake-ups.
	tickPhases = 8
	// announcePause spaces the writes for a listing that keeps changing.
	announcePause = 100 * time.Millisecond
	// writesAtOnce bounds a loop's checkpoints under way.
	writesAtOnce = 64
	// longestGate is how long a join's answer waits for the checkpoint with its seat.
	longestGate = 500 * time.Millisecond
)

// A keeper keeps the store in step with a room. It has one job at a time.
type keeper struct {
	timer
	room  *liveRoom
	hold  *cluster.Hold
	stage stage

	// changed and relisted say that the checkpoint and the record are behind, and gating
	// that a new peer waits for them.
	changed, relisted, gating bool
	// moving is set while streams have been written since the last checkpoint.
	moving  bool
	writing bool
	// parcel is the exact checkpoint of a frozen room.
	parcel []byte
	// writes numbers the checkpoints.
	writes                         uint64
	tickAt, dueAt, wroteAt, keptAt time.Duration
}

type stage uint8

const (
	running stage = iota
	// A room that is handed over first takes no more requests, and is frozen once its
	// peers have no task open.
	settling
	frozen
	closed
)

func (r *liveRoom) keep(hold *cluster.Hold, password lobby.Password) {
	l := r.loop
	k := &keeper{room: r, hold: hold, keptAt: l.now}
	k.owner, r.kept = k, k
	l.kept++
	k.tickAt = l.now.Truncate(checkpointPeriod) + checkpointPeriod + time.Duration(l.kept%tickPhases)*checkpointPeriod/tickPhases
	l.node.directory.Attach(r.entry, l.index, password)
	l.timers.set(&k.timer, k.tickAt)
}

// frozen reports whether the session must stay as a checkpoint has it.
func (s *Session) frozen() bool { return s.room != nil && s.room.stage() == frozen }

func (r *liveRoom) stage() stage {
	if r.kept == nil {
		return running
	}
	return r.kept.stage
}

// touch notes a change that a checkpoint should have.
func (r *liveRoom) touch() {
	if r.loop.rooms[r.entry] == r {
		r.reweigh()
	}
	if r.kept != nil {
		r.kept.changed = true
	}
}

// announce has the other nodes told of the room soon.
func (k *keeper) announce() {
	k.relisted = true
	k.wakeAt(k.wroteAt + announcePause)
}

func (k *keeper) wakeAt(at time.Duration) {
	if l := k.room.loop; k.stage != closed {
		l.timers.set(&k.timer, min(max(at, l.now), k.tickAt, l.timers.at(&k.timer)))
	}
}

// gate holds back what a new peer is sent until a checkpoint has its seat, so that a client
// that knows itself to be in a room is still in it after a crash.
func (k *keeper) gate(s *Session) {
	if k.room.state.Size()+len(k.room.state.Bequest.State) <= smallRoom || k.writes == 0 {
		s.gatedBy, k.gating = k.writes+1, true
	}
	k.changed, k.relisted = true, true
	k.wakeAt(0)
}

func (k *keeper) openGates(through uint64) {
	for _, member := range k.room.members {
		if member.gatedBy != 0 && member.gatedBy <= through {
			member.gatedBy = 0
			member.wake()
		}
	}
}

func (k *keeper) expire() {
	r, now := k.room, k.room.loop.now
	switch {
	case k.stage == closed:
		k.delete()
		return
	case k.hold.Lost() && k.stage != frozen:
		r.abandon()
		return
	}
	ticks := now >= k.tickAt
	if ticks {
		k.tickAt += (now - k.tickAt).Truncate(checkpointPeriod) + checkpointPeriod
		rests := k.moving && !r.streamed
		k.moving, r.streamed = k.moving || r.streamed, false
		k.changed = k.changed || rests || k.moving && now >= k.keptAt+streamPeriod
		k.relisted = k.relisted || !k.hold.Confirmed()
	}
	r.loop.timers.set(&k.timer, k.tickAt)
	checkpoints := k.gating || k.changed && ticks && now >= k.dueAt
	switch {
	case k.stage != running || !checkpoints && !k.relisted && !k.writing:
	case !r.loop.node.cluster.Leased(now) || k.writing && now >= k.wroteAt+longestGate:
		k.openGates(k.writes + 1)
	case k.writing:
		k.wakeAt(k.wroteAt + longestGate)
	case r.loop.writing >= writesAtOnce:
		k.openGates(k.writes + 1)
		k.gating = checkpoints
		k.wakeAt(now + announcePause)
	default:
		k.write(now, checkpoints)
	}
}

func (k *keeper) write(now time.Duration, checkpoints bool) {
	r, announces := k.room, k.relisted
	var checkpoint []byte
	var notice cluster.Notice
	if checkpoints {
		checkpoint = r.encode(false)
		k.writes++
		k.changed, k.gating, k.moving, k.keptAt = false, false, false, now
		// Half a period is taken off, since only a tick looks.
		k.dueAt = now + min(time.Duration(len(checkpoint)/smallRoom)*checkpointPeriod, longestPeriod) - checkpointPeriod/2
	}
	if announces {
		notice, k.relisted = noticeOf(r.entry.App(), r.state, r.members), false
	}
	k.run(func(ctx context.Context) (err error) {
		if checkpoints {
			err = k.hold.Save(ctx, cluster.Checkpoint{Room: checkpoint})
		}
		if announces && err == nil {
			err = k.hold.Announce(ctx, notice)
		}
		return err
	}, func(err error) {
		switch k.openGates(k.writes); {
		case errors.Is(err, cluster.ErrLost) || k.gating:
			k.wakeAt(0)
		case err != nil: // the next tick tries again
			r.loop.node.troubled(r.loop.now, "a room's checkpoint failed", err)
		case k.relisted:
			k.announce()
		}
		k.changed, k.relisted = k.changed || checkpoints && err != nil, k.relisted || announces && err != nil
	})
}

// run starts the keeper's job. If the room closes meanwhile, then is not called.
func (k *keeper) run(job func(context.Context) error, then func(error)) {
	l, wasClosed := k.room.loop, k.stage == closed
	var err error
	k.writing, k.wroteAt = true, l.now
	l.writing++
	l.shell.Go(func(ctx context.Context) { err = job(ctx) }, func() {
		k.writing = false
		if l.writing--; k.stage == closed && !wasClosed {
			k.delete()
		} else {
			then(err)
		}
	})
}

// end is for a room that has closed here.
func (k *keeper) end() {
	k.stage = closed
	k.room.loop.timers.set(&k.timer, lane.Never)
	if k.hold.Hide(); !k.writing {
		k.delete()
	}
}

// delete keeps the slot until the store has forgotten the room, which would come back otherwise.
func (k *keeper) delete() {
	if k.hold.Lost() {
		k.hold.Release()
		return
	}
	k.run(k.hold.Delete, func(err error) {
		if l := k.room.loop; err == nil {
			k.hold.Release()
		} else {
			l.timers.set(&k.timer, min(l.now+checkpointPeriod, k.wroteAt+checkpointPeriod))
		}
	})
}

// abandon closes a copy that another node has superseded. Its peers go to look for that one.
func (r *liveRoom) abandon() {
	l := r.loop
	l.node.cluster.Warn("another node has taken a room that ran here", "app", r.entry.App().ID, "room", r.state.Name)
	l.node.lostRooms.Store(true)
	r.sendAllOn("")
	r.close()
}

func (r *liveRoom) sendAllOn(address string) {
	for _, member := range r.members {
		if !member.ended {
			member.sendOn(r.loop.now, address)
		}
	}
	r.members = nil
}

func noticeOf(app lobby.App, state *room.State, members []*Session) cluster.Notice {
	notice := cluster.Notice{Summary: lobby.Summarise(app, state), Patience: protocol.Patience + state.Grace + state.Linger}
	for _, member := range members {
		notice.Tags = append(notice.Tags, member.token.tag())
	}
	return notice
}
