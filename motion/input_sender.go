package motion

import (
	"cmp"
	"slices"
	"time"
	"unsafe"
)

const (
	// mostCatchUp bounds the ticks that one frame runs. The rest of a stall is skipped.
	mostCatchUp = 250 * time.Millisecond
	// mostEngineDrift is how many ticks an engine's count may stray from the clock.
	mostEngineDrift = 2
)

// An InputSender moves one body by its owner's input, and makes the packets from
// which an [InputReceiver] does the same. In a room, use [SyncInputs].
type InputSender[S, I any] struct {
	rules   *rulebook[S, I]
	encoder inputEncoder
	tween   tween
	started bool
	// tick is the next to be run.
	tick inputTick
	// state is the body as the last tick left it, and next is scratch.
	state, next []int64
	teleport    bool

	// Of the input's fields: newest is what the game last gave, applied what the last
	// tick had, and latched what the next will have.
	newest, applied, latched []int64
	input                    I

	// An engine's ticks are out of phase with the clock. lag is how far before now
	// the body is drawn, so as to be within the last tick; frame is the latest now.
	byEngine   bool
	lag, frame time.Duration
}

// NewInputSender fails if the rules are incomplete, or S or I cannot be sent.
func NewInputSender[S, I any](rules Rules[S, I]) (*InputSender[S, I], error) {
	book, err := rules.compile()
	if err != nil {
		return nil, err
	}
	return book.newSender(), nil
}

func (r *rulebook[S, I]) newSender() *InputSender[S, I] {
	return &InputSender[S, I]{
		rules: r, encoder: newInputEncoder(r.body, r.input, r.check, r.Tick, r.Heartbeat), tween: newTween(r.Tick, r.Fade),
		state: integersFor(r.body), next: integersFor(r.body),
		newest: integersFor(r.input), applied: integersFor(r.input), latched: integersFor(r.input),
	}
}

// Set runs the ticks that are due by now; call it every frame. A key that is pressed
// and let go between two ticks is held for one. The game may change the body between calls.
//
// If there is news, packet has it until the next call, and goes to the receivers with
// written. A body that does not fit its tags, or holds NaN, is put back as it was, with an error.
func (s *InputSender[S, I]) Set(now time.Duration, body *S, input I) (packet []byte, written time.Duration, err error) {
	if err := s.take(input); err != nil {
		return nil, 0, err
	}
	r := s.rules
	s.byEngine, s.lag = false, 0
	due := r.tickAt(now)
	if most := r.tickAt(mostCatchUp); !s.started || due-s.tick > most || s.tick-due > most+1 {
		// A body that something else has moved meanwhile has no time to make up.
		if r.body.Pack(unsafe.Pointer(body), s.next); s.started && due > s.tick && slices.Equal(s.next, s.state) {
			s.skipTo(due - most)
		} else {
			s.skipTo(due)
		}
	}
	for s.tick <= due {
		err = cmp.Or(err, s.run(body, true))
	}
	packet, written = s.encoder.take()
	return packet, written, err
}

// Step is Set for an engine that keeps the fixed tick: it runs exactly one. now is
// the time of the frame, and so the same for all the ticks of one frame.
func (s *InputSender[S, I]) Step(now time.Duration, body *S, input I) (packet []byte, written time.Duration, err error) {
	if err := s.take(input); err != nil {
		return nil, 0, err
	}
	due := s.rules.tickAt(now)
	s.beginFrame(now)
	if !s.started {
		s.skipTo(due)
	}
	s.byEngine = true
	// A tick that is far in the future waits for the next frame to be renumbered.
	err = s.run(body, s.rules.timeOf(s.tick-due) <= mostCatchUp)
	packet, written = s.encoder.take()
	return packet, written, err
}

// Teleport says that the game has put the body somewhere else, so nobody eases after it.
func (s *InputSender[S, I]) Teleport() { s.teleport = true }

// At is the pose to draw in this frame, between the last two ticks.
func (s *InputSender[S, I]) At(now time.Duration) (Pose, bool) {
	s.beginFrame(now)
	return s.tween.model(now, now-s.lag), s.started
}

// beginFrame looks back on the last frame, all of whose ticks the engine has now run.
func (s *InputSender[S, I]) beginFrame(now time.Duration) {
	if r := s.rules; s.byEngine && now != s.frame {
		end := r.timeOf(s.tick)
		s.lag = min(max(s.lag, s.frame-end), s.frame-end+r.Tick)
		if drift := s.rules.tickAt(s.frame) + 1 - s.tick; max(drift, -drift) > mostEngineDrift {
			s.skipTo(s.tick + drift)
			s.lag -= r.timeOf(drift)
		}
	}
	s.frame = now
}

// skipTo renumbers the next tick.
func (s *InputSender[S, I]) skipTo(tick inputTick) {
	if s.started {
		shift := s.rules.timeOf(tick - s.tick)
		s.tween.start += shift
		s.tween.slip.since += shift
	}
	s.tick = tick
	s.encoder.skipped(tick)
}

func (s *InputSender[S, I]) take(input I) error {
	s.input = input
	if err := s.rules.input.Check(unsafe.Pointer(&s.input)); err != nil {
		return err
	}
	s.rules.input.Pack(unsafe.Pointer(&s.input), s.newest)
	for i, v := range s.newest {
		if v != s.applied[i] {
			s.latched[i] = v
		}
	}
	return nil
}

func (s *InputSender[S, I]) run(body *S, maySend bool) error {
	r, at := s.rules, s.rules.timeOf(s.tick)
	err := s.round(body)
	if !s.started {
		s.tween.to = r.Pose(body)
	}
	if s.teleport || !slices.Equal(s.next, s.state) {
		s.tween.snap(at, r.Pose(body), s.teleport)
		s.encoder.corrected(s.teleport)
	}
	copy(s.state, s.next)
	s.started, s.teleport = true, false

	changed := !slices.Equal(s.latched, s.applied)
	copy(s.applied, s.latched)
	copy(s.latched, s.newest)
	r.input.Unpack(s.applied, unsafe.Pointer(&s.input))
	r.Step(body, s.input, at)
	err = cmp.Or(err, s.round(body))
	s.tween.next(at, r.Pose(body))

	s.encoder.ran(s.tick, s.state, s.applied, changed, !slices.Equal(s.next, s.state), maySend)
	s.state, s.next = s.next, s.state
	s.tick++
	return err
}

// round makes the body just what a receiver would have, and packs it into next.
func (s *InputSender[S, I]) round(body *S) error {
	layout, p := s.rules.body, unsafe.Pointer(body)
	err := layout.Check(p)
	if err == nil {
		layout.Pack(p, s.next)
	} else {
		copy(s.next, s.state)
	}
	layout.Unpack(s.next, p)
	return err
}
