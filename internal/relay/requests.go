package relay

import (
	"cmp"
	"encoding/binary"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/protocol"
)

const (
	// requestsPerTurn keeps one session's burst from holding up its loop.
	requestsPerTurn = 256
	// workPerRequest is how much of room.State's Work counts as one more request.
	workPerRequest = 500
)

// readRequests handles what has come on the ordered lane, as far as the peer's
// allowance goes, and returns when it can go on. What stays unread makes the
// transport slow the sender down. It may leave the session to move.
func (s *Session) readRequests(now time.Duration) (resume time.Duration) {
	if s.room == nil {
		if resume, held := s.continuePending(now); held {
			return resume
		}
	}
	for s.turnCost = 0; s.turnCost < requestsPerTurn; {
		if s.assembler.Idle(s.link) || s.pending() || s.room != nil && s.room.stage() != running || s.clogged() || s.link.Err() != nil {
			return cmp.Or(s.retryAt, lane.Never)
		}
		if at := s.both.readyAt(s.rates()); now < at {
			// Several requests share a wake-up.
			return at + 2*time.Millisecond
		}
		frame, ok := s.nextFrame()
		if !ok {
			return lane.Never
		}
		s.charge(now, 1, len(frame.Body)+int(min(frame.Oversized, 1<<30)))
		s.handle(now, frame)
	}
	return now
}

func (s *Session) pending() bool { return s.hello != nil || s.joining != nil || s.departing != nil }

// continuePending goes on with a hello or a join. held says that no request may be read now.
func (s *Session) continuePending(now time.Duration) (resume time.Duration, held bool) {
	if now < s.retryAt {
		return s.retryAt, true
	}
	if s.retryAt = 0; s.hello != nil && !s.waiting && s.link.Err() == nil {
		s.continueHello(now)
	}
	switch node := s.loop.node; {
	case s.waiting || s.departing != nil:
		return lane.Never, true
	case s.joining != nil:
		s.continueJoin(now)
	case s.room == nil && s.helloBy == lane.Never && node.cluster != nil && node.draining.Load():
		s.leaveDrainingNode()
	}
	return 0, false
}

// drainRequests applies what a client sent to its room before it closed the
// connection: the transport has told it that those bytes arrived.
func (s *Session) drainRequests(now time.Duration) {
	if fault.From(s.link.Err(), fault.Closed).Code == fault.Protocol {
		return
	}
	for s.room != nil {
		frame, ok := s.nextFrame()
		if !ok || frame.Type == protocol.TypeJoin {
			return
		}
		s.handle(now, frame)
	}
}

func (s *Session) nextFrame() (protocol.Frame, bool) {
	l := s.limits()
	longest := max(protocol.LongestRequest(l, protocol.TypeUpdate), protocol.LongestRequest(l, protocol.TypeBequeath), protocol.LongestRequest(l, protocol.TypeSubmit))
	frame, ok, err := s.assembler.Next(s.link, s.longestFrame(longest))
	s.accountUpload(s.assembler.Held() - longest)
	if err != nil {
		s.hangUp("a frame's length is malformed")
	}
	if len(frame.Body) > protocol.LongestRequest(l, frame.Type) {
		frame.Oversized, frame.Body = uint64(len(frame.Body)), frame.Body[:binary.MaxVarintLen64]
	}
	return frame, ok
}

func (s *Session) handle(now time.Duration, frame protocol.Frame) {
	if greeted := s.helloBy == lane.Never; greeted == (frame.Type == protocol.TypeHello) {
		s.hangUp("a hello must come first, and once")
		return
	}
	if s.repeats > 0 {
		s.repeats--
		return
	}
	if size := len(frame.Body) + int(min(frame.Oversized, 1<<30)); frame.Type == protocol.TypeJoin {
		s.uncountedJoin = size + 1
		defer s.countJoin(now)
	} else if frame.Type != protocol.TypeHello {
		s.tally.Take(now, size)
	}
	if frame.Type.IsRequest() && !frame.Type.NeedsStore() {
		s.decided = frame.RequestID()
	}
	switch {
	case frame.Oversized > 0:
		s.refuse(frame, s.errOversized(frame))
	case frame.Type == protocol.TypeHello:
		dispatch(s, now, frame, s.greet)
	case frame.Type == protocol.TypeJoin:
		dispatch(s, now, frame, s.join)
	case frame.Type == protocol.TypeLeave:
		dispatch(s, now, frame, s.leave)
	case frame.Type == protocol.TypeUpdate:
		dispatch(s, now, frame, s.update)
	case frame.Type == protocol.TypeBequeath:
		dispatch(s, now, frame, s.bequeath)
	case frame.Type == protocol.TypeList:
		dispatch(s, now, frame, s.list)
	case frame.Type == protocol.TypeUnwatch:
		dispatch(s, now, frame, s.unwatch)
	case frame.Type == protocol.TypeStreams:
		s.takeStreams(now, frame.Body, true, nil)
	case frame.Type == protocol.TypeOffer:
		dispatch(s, now, frame, s.offer)
	case frame.Type.NeedsStore() && frame.Type < protocol.FirstBoardRequest:
		s.handleSaveRequest(now, frame)
	case frame.Type.NeedsStore():
		s.handleBoardRequest(now, frame)
	default:
		s.refuseUnknown(frame)
	}
}

func (s *Session) refuseUnknown(frame protocol.Frame) {
	s.refuse(frame, fault.New(fault.BadRequest, "this server does not know requests of type %d; upgrade the server", frame.Type))
}

// dispatch decodes a frame for its handler.
func dispatch[M any, P interface {
	*M
	protocol.Message
}](s *Session, now time.Duration, frame protocol.Frame, handler func(time.Duration, P) *fault.Error) {
	message := P(new(M))
	if frame.Decode(message) != nil {
		s.hangUp("a frame is malformed")
	} else if err := handler(now, message); err != nil {
		s.refuse(frame, err)
	}
}

func (s *Session) refuse(frame protocol.Frame, err *fault.Error) {
	switch {
	case frame.Type == protocol.TypeHello:
		s.link.Close(err)
	case frame.Type == protocol.TypeUpdate || frame.Type == protocol.TypeBequeath:
		s.refused.add(s.decided)
		s.sendEvent(protocol.Append(nil, &protocol.Answer{ID: s.decided, Err: err}))
	case frame.Type.NeedsStore():
		s.send(protocol.NewReply(frame.RequestID(), nil, err))
	case frame.Type.IsRequest():
		s.send(&protocol.Answer{ID: s.decided, Err: err})
	}
}

func errNotInRoom() *fault.Error {
	return fault.New(fault.NotInRoom, "this client is not in a room; join one first")
}

func (s *Session) update(now time.Duration, request *protocol.Update) *fault.Error {
	if s.room == nil {
		return errNotInRoom()
	}
	if s.refused.mayInclude(request.Needs) {
		return fault.New(fault.Conflict, "the update was built on an earlier one, which was refused")
	}
	state := s.room.state
	term, work, spectated := state.Term, state.Work, s.inState.Spectates()
	outcome, err := state.DecideWithin(s.limits(), s.room.heaviest(), s.peer, &request.Update)
	s.charge(now, max(len(request.Ops), len(outcome.Changes), 1)-1+(state.Work-work)/workPerRequest, 0)
	if err != nil {
		return err
	}
	s.room.touch()
	s.room.commit(s.peer, outcome.Changes)
	s.sendEvent(protocol.Append(nil, &protocol.Answer{ID: request.ID, Results: outcome.Results}))
	if s.room.state.Term != term {
		// The hand-over is sent again, and this peer asked for that as host.
		s.both.spend(now, s.ratesAs(true), 0, len(state.Bequest.State))
		s.room.notePresence(s) // the role may have been handed to a peer that is not fit
	} else if spectated && !s.inState.Spectates() {
		s.room.notePresence(s) // it can now relieve a host that is not fit
	}
	return nil
}

func (s *Session) leave(_ time.Duration, request *protocol.Leave) *fault.Error {
	if s.room == nil {
		return errNotInRoom()
	}
	s.room.leave(s)
	s.send(&protocol.Removed{Decided: request.ID - 1})
	s.send(&protocol.Answer{ID: request.ID})
	return nil
}
