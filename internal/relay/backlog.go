package relay

import (
	"slices"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/resend"
)

// linkAhead is how much the link is given to send. The rest waits here, where a
// Reset can still take it back.
const (
	linkAhead = 256 << 10
	// unconfirmed bounds the frames kept for a resume, but for one that is larger.
	unconfirmed = 4 << 20
)

// A backlog is the ordered frames that a session's link has not been given.
type backlog struct {
	// log is those that it has been given, until the client confirms them.
	log    resend.Log
	frames []queuedFrame
	// queued is the bytes in frames, and events the part that a snapshot could
	// stand in for.
	queued, events int
	// spared is the size of the newest hand-over among the events. Like a snapshot, it
	// does not count against the limit.
	spared, handOvers int
	// accounted is the session's part of the node's backlog.
	accounted int
	// behind is set from when events were dropped until the Reset is sent.
	behind bool
}

type queuedFrame struct {
	bytes           []byte
	event, handOver bool
}

// send queues a frame that must arrive whatever happens.
func (s *Session) send(m protocol.Message) { s.enqueue(queuedFrame{bytes: protocol.Append(nil, m)}) }

// sendEvent queues a commit or an update's answer. If the peer is too far behind
// it drops them all instead, and the peer gets a snapshot when it reads again.
func (s *Session) sendEvent(frame []byte) {
	if s.behind {
		return
	}
	s.enqueue(queuedFrame{bytes: frame, event: true})
	if s.room != nil && s.overBudget() {
		s.frames = slices.DeleteFunc(s.frames, func(f queuedFrame) bool { return f.event })
		s.queued, s.events, s.behind = s.queued-s.events, 0, true
		if s.handOvers > 0 {
			s.spared, s.handOvers, s.inheritedIn = 0, 0, 0
		}
	}
}

func (s *Session) overBudget() bool {
	l, node := s.limits(), s.loop.node
	events := s.events - s.spared
	if events > l[limits.BacklogBytes] {
		return true
	}
	total := int64(l[limits.TotalBacklogBytes])
	return events > 0 && node.backlog.Load() > total && int64(events)*node.sessions.Load() > total
}

func (s *Session) enqueue(f queuedFrame) {
	s.wake()
	if len(s.frames) == 0 && s.linkHasRoom() {
		s.write(f.bytes)
		return
	}
	s.frames = append(s.frames, f)
	s.count(f, 1)
}

func (s *Session) linkHasRoom() bool {
	return s.link.Unsent() < linkAhead && s.log.Bytes() < unconfirmed && s.link.Err() == nil && s.gatedBy == 0
}

func (s *Session) write(frame []byte) {
	s.log.Add(frame)
	s.link.Write(frame)
}

func (b *backlog) count(f queuedFrame, sign int) {
	b.queued += sign * len(f.bytes)
	if f.event {
		b.events += sign * len(f.bytes)
	}
	if !f.handOver {
		return
	}
	if b.handOvers += sign; sign > 0 {
		b.spared = len(f.bytes)
	} else if b.handOvers == 0 {
		b.spared = 0
	}
}

// clogged reports whether the peer should get no more answers for now.
func (s *Session) clogged() bool {
	return s.behind || s.queued > s.limits()[limits.BacklogBytes]/2
}

// feed tops the link up.
func (s *Session) feed() {
	if len(s.frames) == 0 && !s.behind {
		return
	}
	for len(s.frames) > 0 && s.linkHasRoom() {
		s.write(s.frames[0].bytes)
		s.count(s.frames[0], -1)
		s.frames[0] = queuedFrame{}
		s.frames = s.frames[1:]
	}
	if len(s.frames) > 0 {
		return
	}
	s.frames = nil
	if s.behind && s.link.Unsent() == 0 && s.linkHasRoom() && !s.away && !s.frozen() {
		s.behind = false
		s.sendReset(false)
	}
}

func (s *Session) sendReset(crashed bool) {
	s.inheritBeforeSnapshot()
	s.send(&protocol.Reset{Decided: s.decided, State: s.room.state, Crashed: crashed})
	if errands := s.room.state.Errands(); s.room.state.Host == s.peer && len(errands) > 0 {
		s.send(&protocol.Commit{Changes: errands})
	}
}

func (s *Session) accountBacklog(bytes int) {
	if bytes != s.accounted {
		s.loop.node.backlog.Add(int64(bytes - s.accounted))
		s.accounted = bytes
	}
}
