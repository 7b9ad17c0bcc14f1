package relay

import (
	"time"

	"github.com/tandem/tandem/internal/protocol"
)

// takeCast passes on an unreliable message. One that is refused is dropped, as
// the network might have dropped it.
func (s *Session) takeCast(now time.Duration, frame protocol.Frame) {
	var cast protocol.Cast
	if s.room == nil || !s.admitUnreliable(now, 1, len(frame.Body)) || frame.Decode(&cast) != nil || cast.Visit != s.visit {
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
