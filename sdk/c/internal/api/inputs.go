package api

import (
	"errors"
	"maps"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/bridge"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/motion"
)

// Inputs is input sync whose steps are events. So all that can step is a chore of the loop.
type Inputs struct {
	mover
	body, input layout
	// sync is nil until the first poll.
	sync *motion.InputSync[cells, cells]
	// stepping is the body that the present event asks C to move.
	stepping *cells
	// driven has this peer's bodies as the last poll left them. Asking sync for one may step.
	driven map[tandem.Object]cells
	closed bool
}

func (*Inputs) kind() string { return "input sync" }

func (s *Inputs) close() {
	s.closed = true
	s.retire(func() {
		if s.sync != nil {
			s.sync.Close()
		}
	})
}

func SyncInputs(c *Client, kind string, r Rules) (Handle, error) {
	if c.room == nil {
		return 0, errNoRoom
	}
	s := &Inputs{mover: mover{client: c, room: c.room, objectKind: kind}, body: r.Body, input: r.Input, driven: map[tandem.Object]cells{}}
	body, badBody := s.body.structure("body")
	input, err := s.input.structure("input")
	if err = errors.Join(badBody, err, c.loop.checkRoom()); err != nil {
		return 0, err
	}
	rules := motion.Rules[cells, cells]{Step: s.step, Pose: s.body.pose, Tick: r.Tick, Heartbeat: r.Heartbeat, Delay: r.Delay, Fade: r.Fade}
	bridge.SetLayouts(&rules, body, input)
	if _, err := motion.NewInputSender(rules); err != nil {
		return 0, err
	}
	s.later(func() (err error) {
		s.sync, err = motion.SyncInputs(s.room, kind, rules)
		return err
	})
	return c.adopt(s)
}

func (s *Inputs) step(body *cells, input cells, at time.Duration) {
	if s.closed || !s.client.loop.inside {
		return
	}
	s.stepping = body
	s.client.emit(Event{Type: EventStep, Handle: s.handle, Body: s.body.unpack(body), Input: s.input.unpack(&input), Time: at})
	s.stepping = nil
}

func (s *Inputs) later(chore func() error) {
	s.client.loop.chores = append(s.client.loop.chores, func() {
		if s.closed {
			return
		}
		if err := chore(); err != nil {
			s.client.emit(Event{Type: EventRefused, Handle: s.handle}.with(err))
		}
	})
}

func InputsClose(s *Inputs) error { return s.client.disown(s) }

func InputsStepped(s *Inputs, body []float64) error {
	if s.stepping == nil {
		return badRequest("no step is asked for; call this on a TANDEM_EVENT_STEP with this handle")
	}
	packed, err := s.body.pack("body", body)
	if err == nil {
		*s.stepping = packed
	}
	return err
}

var errStepping = badRequest("a step is under way, and must change nothing but its body")

// drive checks now what it can, and has the next poll do the rest.
func (s *Inputs) drive(object uint64, l layout, name string, numbers []float64, do func(tandem.Object, cells) error) error {
	packed, err := l.pack(name, numbers)
	o := objectIn(s.room, object)
	switch err = errors.Join(err, s.client.loop.checkRoom()); {
	case err != nil:
		return err
	case s.stepping != nil:
		return errStepping
	case !o.Exists() || o.Kind() != s.objectKind:
		return fault.New(fault.NotFound, "there is no %q with the id %d", s.objectKind, object)
	case !o.Mine():
		return fault.New(fault.NotOwner, "object %d belongs to another peer; take it first", object)
	}
	s.later(func() error {
		defer s.remember(o)
		return do(o, packed)
	})
	return nil
}

func (s *Inputs) remember(o tandem.Object) {
	if _, known := s.driven[o]; !known {
		maps.DeleteFunc(s.driven, func(other tandem.Object, _ cells) bool { return !other.Mine() })
	}
	if body := s.sync.Body(o); body != nil {
		s.driven[o] = *body
	}
}

func InputsSet(s *Inputs, object uint64, input []float64) error {
	return s.drive(object, s.input, "input", input, func(o tandem.Object, input cells) error { return s.sync.Set(o, input) })
}

func InputsStep(s *Inputs, object uint64, input []float64) error {
	return s.drive(object, s.input, "input", input, func(o tandem.Object, input cells) error { return s.sync.Step(o, input) })
}

func InputsTeleport(s *Inputs, object uint64, body []float64) error {
	return s.drive(object, s.body, "body", body, func(o tandem.Object, body cells) error { return s.sync.Teleport(o, body) })
}

func InputsSetBody(s *Inputs, object uint64, body []float64) error {
	return s.drive(object, s.body, "body", body, func(o tandem.Object, body cells) error {
		if to := s.sync.Body(o); to != nil {
			*to = body
		}
		return nil
	})
}

func (s *Inputs) readable() error {
	if s.stepping != nil {
		return errStepping
	}
	return noneUnless(s.sync != nil)
}

func InputsGet(s *Inputs, object uint64) (Pose, error) {
	if err := s.readable(); err != nil {
		return Pose{}, err
	}
	return s.get(s.sync, object)
}

func InputsGetBody(s *Inputs, object uint64) (Numbers, error) {
	if err := s.readable(); err != nil {
		return Numbers{}, err
	}
	o := objectIn(s.room, object)
	if o.Mine() {
		if body, known := s.driven[o]; known {
			return Numbers{s.body.unpack(&body)}, nil
		}
	} else if body := s.sync.Body(o); body != nil {
		return Numbers{s.body.unpack(body)}, nil
	}
	return Numbers{}, errNone
}

func InputsInStep(s *Inputs, object uint64, number int64) error {
	if err := s.readable(); err != nil {
		return err
	}
	return s.inStep(s.sync, object, number)
}
