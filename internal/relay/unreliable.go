package relay

import (
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// This file is the hot path: stream values in and out. It allocates nothing.

// pongWait is how long a pong waits for a packet to ride on. It says how long it
// was held, so waiting costs the clock nothing.
const pongWait = 30 * time.Millisecond

// Datagram implements lane.Session.
func (s *Session) Datagram(now time.Duration, payload []byte) {
	var bypassed []room.PeerID
	for frame, rest, ok := protocol.Cut(payload); ok; frame, rest, ok = protocol.Cut(rest) {
		switch frame.Type {
		case protocol.TypeStreams:
			s.takeStreams(now, frame.Body, false, bypassed)
		case protocol.TypeBypass:
			bypassed = protocol.ReadBypass(s.loop.bypassed[:0], frame.Body)
			s.sparePong = s.pongBy != lane.Never // this peer has no next packet for an ack to ride on
		case protocol.TypePing:
			if pinged, status, err := protocol.ReadPing(frame.Body); err == nil && pinged >= s.statusAt {
				s.pong, s.pongBy = protocol.Pong{Pinged: pinged, Received: now + s.skew}, min(s.pongBy, now+pongWait)
				s.status, s.statusAt, s.crashed = status, pinged, false
			}
		case protocol.TypeSeen:
			if s.log.Confirm(protocol.ReadSeen(frame.Body)); len(s.frames) > 0 || s.behind {
				s.wake()
			}
		case protocol.TypeCast:
			s.takeCast(now, frame)
		}
	}
}

// takeStreams keeps a frame's values and makes them due to the other peers.
// Values over the sender's rate are kept too, and only passed on later: the
// transport has acknowledged them, and one may be a stream's last.
func (s *Session) takeStreams(now time.Duration, body []byte, paidFor bool, bypassed []room.PeerID) {
	r, values := s.room, protocol.NewStreamsReader(body)
	if r == nil || values.Visit != s.visit {
		return
	}
	forward := paidFor || s.withheld.Len() == 0 && s.admitUnreliable(now, 0, len(body))
	urgent := forward && values.Mark == protocol.BeatUrgent
	for v := (protocol.StreamValue{}); values.Next(&v); {
		object := r.state.Objects.Get(v.Object)
		if object == nil || r.state.Writer(object) != s.peer || v.Generation != object.Generation ||
			v.Sequence <= object.Stream.Sequence || room.CheckStream(s.limits(), v.Value) != nil {
			continue
		}
		v.Arrived, s.lastStreamed, r.streamed = now, object, true
		object.SetStream(&v.Sample)
		if r.observer != nil {
			r.observer.Stream(r.time(), r.state, object)
		}
		if object.Slot == 0 {
			object.Slot = r.streams.Add(object)
		}
		switch {
		case !forward:
			s.withhold(object)
		case len(bypassed) > 0:
			r.forwardAround(object, s.peer, bypassed)
		default:
			r.forward(object, s.peer)
		}
		if urgent {
			r.echo.add(now, object)
		}
	}
	if forward {
		r.schedule(now, s, values.Mark)
	}
	if urgent {
		s.sparePong = s.pongBy != lane.Never
		r.hurry(now)
	}
}

// schedule sets when the values that the room holds go.
func (r *liveRoom) schedule(now time.Duration, from *Session, mark protocol.BeatMark) {
	deadline := now
	if !r.state.NoBeat {
		r.gather.Arrive(now, &from.sender, mark)
		deadline = r.gather.Deadline()
	}
	r.loop.timers.set(&r.timer, deadline)
}

func (r *liveRoom) forward(object *room.Object, writer room.PeerID) {
	for _, member := range r.members {
		if member.peer != writer && (object.Zone == "" || member.inState.Covers(object.Zone)) {
			member.outbox.Mark(object.Slot)
		}
	}
}

func (r *liveRoom) forgetStream(object *room.Object) {
	r.echo.due.Forget(object.Slot)
	r.backstop.due.Forget(object.Slot)
	for _, member := range r.members {
		member.outbox.Forget(object.Slot)
		member.withheld.Forget(object.Slot)
	}
}

// expire lets the values that the room holds go.
func (r *liveRoom) expire() {
	r.gather.Release()
	for _, member := range r.members {
		if member.outbox.Len() > 0 {
			member.released = true
			member.wake()
		}
	}
}

// HasFresh implements lane.Session.
func (s *Session) HasFresh(now time.Duration) bool {
	return s.released && s.outbox.Len() > 0 || now >= s.pongBy || now >= s.tally.Deadline()
}

// AppendFresh implements lane.Session.
func (s *Session) AppendFresh(now time.Duration, packet []byte, room int, receipt lane.Receipt) []byte {
	end := len(packet) + room
	packet = s.tally.Append(now, packet, room, s.pongBy != lane.Never, receipt)
	if s.pongBy != lane.Never && end-len(packet) >= protocol.LongestClockFrame {
		s.pong.Sent, s.pongBy = now+s.skew, lane.Never
		// Such a peer has no next packet for an ack to ride on. Other pongs keep their
		// acks, which tell of an idle link's loss when a host is chosen.
		if s.sparePong && len(packet)+room == end && s.outbox.Len() == 0 {
			s.link.SetUrgency(lane.Expendable)
		}
		s.sparePong = false
		packet = protocol.AppendPong(packet, s.pong)
	}
	w := protocol.NewStreamsWriter(packet, end-len(packet), s.visit)
	for s.outbox.Len() > 0 {
		slot := s.outbox.Next()
		object := *s.room.streams.At(slot)
		if !w.Add(object.ID, object.Generation, &object.Stream) {
			break
		}
		s.outbox.Sent(slot, receipt)
		if s.loop.onForward != nil {
			s.loop.onForward(now - object.Stream.Arrived)
		}
	}
	s.released = s.released && s.outbox.Len() > 0
	return w.Finish(0)
}

// Lost implements lane.Session.
func (s *Session) Lost(receipt lane.Receipt) {
	if s.tally.Lost(receipt); s.outbox.Lost(receipt) {
		s.released = true
	}
}
