package motion

import (
	"cmp"
	"slices"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
)

// This file keeps an InputSync's bodies in step with its room.

// mostInputLead is how far an owner's clock can honestly be ahead of this peer's.
const mostInputLead = 2 * time.Second

func (s *InputSync[S, I]) search(o tandem.Object) (index int, found bool) {
	return slices.BinarySearchFunc(s.bodies, o.ID(), func(b *syncedBody[S, I], id tandem.ObjectID) int { return cmp.Compare(b.object.ID(), id) })
}

func (s *InputSync[S, I]) find(o tandem.Object) *syncedBody[S, I] {
	if i, found := s.search(o); found {
		return s.bodies[i]
	}
	return nil
}

func (s *InputSync[S, I]) findOrAdd(o tandem.Object) *syncedBody[S, I] {
	i, found := s.search(o)
	if !found {
		s.bodies = slices.Insert(s.bodies, i, &syncedBody[S, I]{object: o, receiver: s.rules.newReceiver()})
	}
	return s.bodies[i]
}

// moment is that of the event being handled, which its sender cannot put off.
func (s *InputSync[S, I]) moment() time.Duration {
	return min(s.netcode.EventTime(), s.netcode.FrameTime())
}

func (s *InputSync[S, I]) receive(o tandem.Object, packet []byte) {
	b := s.findOrAdd(o)
	if !o.Mine() {
		b.letGo(s.netcode.FrameTime())
	}
	if b.sender != nil || !o.InSight() && !o.Mine() {
		return
	}
	err := b.receiver.read(o.StreamTime(), packet)
	if lead := o.StreamTime() - o.StreamArrival(); err == nil && lead > mostInputLead {
		err = fault.New(fault.BadValue, "the input of object %d is dated %v ahead of the room's clock", o.ID(), lead)
	}
	if err != nil {
		s.netcode.BadValue(s.kind, err)
		return
	}
	// The room has put the values in order, even across owners. The first may have
	// waited on the server for any time.
	b.receiver.learn(o.StreamArrival(), len(b.receiver.player.marks) > 0)
}

func (s *InputSync[S, I]) handle(event tandem.Event) {
	switch e := event.(type) {
	case tandem.OwnerChanged:
		if b := s.find(e.Object); b != nil && !e.Object.Mine() {
			b.letGo(s.netcode.FrameTime())
		} else if b != nil && b.sender != nil {
			b.sender.encoder.owed = true
		} else if e.Object.Kind() == s.kind && !e.Object.InSight() {
			s.load(e.Object)
		}
	case tandem.SightChanged:
		if b := s.find(e.Object); b != nil && b.sender == nil {
			b.forget()
		}
		s.load(e.Object)
	case tandem.Despawned:
		if b := s.find(e.Object); b != nil {
			b.gone, b.goneAt = true, s.moment()
		}
	case tandem.Reset:
		s.calls.hurry()
		s.reload()
	}
}

// reload starts afresh from the room's present state, but for what this peer drives.
func (s *InputSync[S, I]) reload() {
	for _, b := range s.bodies {
		b.gone, b.goneAt = !b.object.Exists(), 0
		if b.sender != nil && b.object.Mine() {
			b.sender.encoder.owed = true
		} else {
			b.forget()
		}
	}
	for o := range s.room.Objects() {
		s.load(o)
	}
}

func (s *InputSync[S, I]) load(o tandem.Object) {
	if packet, ok := tandem.Stream[[]byte](s.kind).Get(o); ok {
		s.findOrAdd(o).receiver.joinedLate = true
		s.receive(o, packet)
	}
}

// frame moves the others' bodies on, and makes the calls that they have reached.
func (s *InputSync[S, I]) frame() {
	now := s.netcode.FrameTime()
	for _, b := range s.bodies {
		b.follow(now)
	}
	s.calls.run(func(id tandem.ObjectID) time.Duration { return s.Time(s.room.Object(id)) })
	s.bodies = slices.DeleteFunc(s.bodies, func(b *syncedBody[S, I]) bool { return b.gone && b.reached(b.goneAt) })
}
