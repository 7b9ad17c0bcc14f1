package relay

import (
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/room"
)

// The streams of a peer that is over its rate take turns, at that rate, so none of
// them starves and each one's last value arrives.

func (s *Session) withhold(object *room.Object) {
	before := s.withheld.Len()
	if s.withheld.Mark(object.Slot); s.withheld.Len() == before {
		s.loop.node.dropped.Add(1) // the value before it was never passed on
	}
}

// releaseWithheld passes on what the peer's allowance has room for, and returns
// when there will be room for more.
func (s *Session) releaseWithheld(now time.Duration) time.Duration {
	if s.withheld.Len() == 0 {
		return lane.Never
	}
	const valueHeader, sharedWakeUp = 8, 5 * time.Millisecond
	rates := s.rates()
	for s.withheld.Len() > 0 && now >= s.unreliable.readyAt(rates) {
		s.spendUnreliable(now, rates, 0, valueHeader+s.forwardWithheld())
	}
	if s.withheld.Len() == 0 {
		return lane.Never
	}
	return s.unreliable.readyAt(rates) + sharedWakeUp
}

// forwardWithheld passes on the stream whose turn it is, and returns its size.
func (s *Session) forwardWithheld() int {
	slot := s.withheld.Next()
	s.withheld.Sent(slot, 0)
	object := *s.room.streams.At(slot)
	s.room.forward(object, s.peer)
	s.room.schedule(s.loop.now, s, 0)
	return len(object.Stream.Value)
}
