package relay

import (
	"time"

	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// takeCast passes on an unreliable message. One that is refused is dropped, as
// the network might have dropped it.
func (s *Session) takeCast(now time.Duration, frame protocol.Frame) {
	if s.room == nil || !s.admitUnreliable(now, 1, len(frame.Body)) {
		return
	}
	if payload, ok := protocol.ReadPayload(frame); ok {
		s.passOn(now, payload)
		return
	}
	var cast protocol.Cast
	if frame.Decode(&cast) != nil || cast.Visit != s.visit {
		return
	}
	sent, err := s.room.state.Address(s.limits(), s.peer, cast.Round, &cast.Send)
	if err != nil {
		return
	}
	if r := s.room; r.observer != nil {
		r.observer.Cast(r.time(), r.state, sent)
	}
	delivered := protocol.Delivered{Sent: *sent}
	var datagram []byte
	for _, peer := range sent.To {
		member := s.room.member(peer)
		delivered.Visit = member.visit
		datagram = protocol.Append(datagram[:0], &delivered)
		member.link.SendDatagram(now, datagram)
		member.wake()
	}
}

// passOn is the hot path of a host's snapshots and its players' inputs. No recording
// holds them.
func (s *Session) passOn(now time.Duration, payload protocol.Payload) {
	to := s.room.member(payload.Peer)
	if to == nil || payload.Visit != s.visit || room.CheckUnreliablePayload(s.limits(), payload.Bytes) != nil {
		return
	}
	payload.Visit, payload.Peer = to.visit, s.peer
	s.loop.datagram = payload.AppendDelivered(s.loop.datagram[:0])
	to.link.SendDatagram(now, s.loop.datagram)
	to.wake()
}
