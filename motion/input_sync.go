package motion

import (
	"iter"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/bridge"
	"github.com/tandem/tandem/internal/fault"
)

// An InputSync moves the objects of one kind by their owners' input. All that it
// shows is as of the last Poll, or of a replay's last Advance.
type InputSync[S, I any] struct {
	room    *tandem.Room
	netcode bridge.Netcode
	kind    string
	rules   *rulebook[S, I]
	// bodies are in order of id.
	bodies   []*syncedBody[S, I]
	calls    inStep
	removers []func()
}

// SyncInputs starts input sync for the objects of a kind, whose streams it takes over.
// It fails if the rules are incomplete, or S or I cannot be sent.
func SyncInputs[S, I any](room *tandem.Room, kind string, rules Rules[S, I]) (*InputSync[S, I], error) {
	book, err := rules.compile()
	if err != nil {
		return nil, err
	}
	s := &InputSync[S, I]{room: room, netcode: bridge.NetcodeOf(room), kind: kind, rules: book}
	s.removers = []func(){tandem.Stream[[]byte](kind).Handle(room, s.receive), tandem.On(room, s.handle), s.netcode.AfterPoll(s.frame)}
	s.reload()
	s.frame()
	return s, nil
}

// Set runs the ticks that are due for an object that this peer owns; call it every
// frame. A key that is pressed and let go between two ticks is held for one.
//
// A body that does not fit its tags, or holds NaN, is put back as it was, with an error.
func (s *InputSync[S, I]) Set(o tandem.Object, input I) error {
	return s.drive(o, input, (*InputSender[S, I]).Set)
}

// Step is Set for an engine that keeps the fixed tick: it runs exactly one.
func (s *InputSync[S, I]) Step(o tandem.Object, input I) error {
	return s.drive(o, input, (*InputSender[S, I]).Step)
}

func (s *InputSync[S, I]) drive(o tandem.Object, input I, run func(*InputSender[S, I], time.Duration, *S, I) ([]byte, time.Duration, error)) error {
	b, err := s.own(o)
	if err != nil {
		return err
	}
	now := s.netcode.FrameTime()
	packet, written, err := run(b.sender, now, &b.body, input)
	if packet == nil {
		return err
	}
	// The receiver is kept up to date, for when another peer takes the object.
	if b.receiver.read(written, packet) == nil {
		b.receiver.learn(now, false)
	}
	if refused := s.netcode.Stream(o.ID(), packet, written, true); refused != nil {
		return refused
	}
	return err
}

// Teleport starts or restarts an object that this peer owns. Everybody cuts to the new body.
func (s *InputSync[S, I]) Teleport(o tandem.Object, body S) error {
	b, err := s.own(o)
	if err == nil {
		b.body = body
		b.sender.Teleport()
	}
	return err
}

// Body is an object's body, or nil if it has none yet. Its owner may change it, as for
// a knock-back, and the others are corrected. For them it is the body as shown, and
// what they write to it is lost.
func (s *InputSync[S, I]) Body(o tandem.Object) *S {
	if o.Mine() {
		if b, err := s.own(o); err == nil {
			return &b.body
		}
	}
	if b := s.find(o); b != nil && b.shown {
		return &b.body
	}
	return nil
}

// Get is the pose to draw. ok is false if the object has none yet, or is out of sight.
func (s *InputSync[S, I]) Get(o tandem.Object) (pose Pose, ok bool) {
	if b := s.find(o); b != nil {
		return b.drawn(s.netcode.FrameTime())
	}
	return Pose{}, false
}

// All yields what Get gives for each object, oldest first. An object that has been
// despawned stays until it is drawn at the moment of its end.
func (s *InputSync[S, I]) All() iter.Seq2[tandem.Object, Pose] {
	return func(yield func(tandem.Object, Pose) bool) {
		if len(s.bodies) == 0 {
			return
		}
		last := s.bodies[len(s.bodies)-1].object.ID()
		for i := 0; i < len(s.bodies) && s.bodies[i].object.ID() <= last; i++ {
			b := s.bodies[i]
			if pose, ok := b.drawn(s.netcode.FrameTime()); ok && !yield(b.object, pose) {
				return
			}
			// The game has waited for a request in its loop, and objects have come or gone.
			if i >= len(s.bodies) || s.bodies[i] != b {
				var found bool
				if i, found = s.search(b.object); !found {
					i--
				}
			}
		}
	}
}

// Time is the room time that an object's drawn pose stands for.
func (s *InputSync[S, I]) Time(o tandem.Object) time.Duration {
	if b := s.find(o); b != nil && b.following() {
		return b.receiver.Time()
	}
	return s.netcode.FrameTime()
}

// InStep, in the handler of an object's message, property change or despawn, runs f
// when the drawn object reaches the moment of that event: at the end of a Poll, or at
// once if there is nothing to wait for.
func (s *InputSync[S, I]) InStep(o tandem.Object, f func()) {
	b, moment := s.find(o), s.moment()
	if b != nil && s.rules.Delay == 0 {
		b.receiver.delay.detour.note(s.netcode, o)
	}
	if s.calls.waitsFor(o.ID()) || b != nil && !b.reached(moment) {
		s.calls.add(o.ID(), moment, f)
	} else {
		f()
	}
}

// Close stops following the room. What waits in InStep is dropped.
func (s *InputSync[S, I]) Close() {
	for _, remove := range s.removers {
		remove()
	}
	s.removers, s.bodies = nil, nil
}

// own returns the body of an object that this peer may drive.
func (s *InputSync[S, I]) own(o tandem.Object) (*syncedBody[S, I], error) {
	switch {
	case s.removers == nil:
		return nil, fault.New(fault.Closed, "the input sync of %q objects has been closed", s.kind)
	case !o.Exists() || o != s.room.Object(o.ID()):
		return nil, fault.New(fault.NotFound, "there is no object %d in this room", o.ID())
	case o.Kind() != s.kind:
		return nil, fault.New(fault.BadRequest, "object %d is a %q, but this is the input sync of %q objects", o.ID(), o.Kind(), s.kind)
	case !o.Mine():
		return nil, fault.New(fault.NotOwner, "object %d belongs to another peer; take it first", o.ID())
	}
	b := s.findOrAdd(o)
	if b.sender == nil {
		b.takeOver(s.netcode.FrameTime())
	}
	return b, nil
}
