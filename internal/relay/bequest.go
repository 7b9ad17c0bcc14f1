package relay

import (
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

func (s *Session) bequeath(_ time.Duration, request *protocol.Bequeath) *fault.Error {
	if s.room == nil {
		return errNotInRoom()
	}
	if growth := len(request.State) - len(s.room.state.Bequest.State); growth > 0 && s.room.weight+growth > s.room.heaviest() {
		return room.ErrTooHeavy(s.limits())
	}
	err := s.room.state.Bequeath(s.limits(), s.peer, room.Bequest{Term: request.Term, State: request.State})
	if err == nil {
		s.room.touch()
		s.sendEvent(protocol.Append(nil, &protocol.Answer{ID: request.ID}))
	}
	return err
}

// inheritance is the frame that must precede whichever one tells this peer of its term
// as host. It is nil if there is no hand-over, or the link has been given it.
func (s *Session) inheritance() []byte {
	state := s.room.state
	handOver := state.Inheritance(s.peer)
	if len(handOver) == 0 || s.inheritedIn == state.Term {
		return nil
	}
	s.inheritedIn = state.Term
	return protocol.Append(nil, &protocol.Inherited{Term: state.Term, State: handOver})
}

// inheritBeforeSnapshot is for an Entered or a Reset, which nothing takes back.
func (s *Session) inheritBeforeSnapshot() {
	if frame := s.inheritance(); frame != nil {
		s.enqueue(queuedFrame{bytes: frame})
	}
}

// inheritBeforeCommit is for an appointment. A peer that is behind waits for its Reset.
func (s *Session) inheritBeforeCommit() {
	if s.behind {
		return
	}
	if frame := s.inheritance(); frame != nil {
		s.enqueue(queuedFrame{bytes: frame, event: true, handOver: true})
	}
}
