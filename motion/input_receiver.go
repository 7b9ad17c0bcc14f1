package motion

import (
	"slices"
	"time"
	"unsafe"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/wire"
)

// mostInputTime keeps sums of times from overflowing. It is 73 years.
const mostInputTime time.Duration = 1 << 61

// An InputReceiver shows a body from the packets of an [InputSender], by running the
// same steps a little later. In a room, use [SyncInputs].
type InputReceiver[S, I any] struct {
	player inputPlayer[S, I]
	delay  inputDelay
	// now is how far the clock has been followed, if running is set.
	now, shown time.Duration
	running    bool
	// joinedLate is set if the first packet was sent before this peer looked.
	joinedLate bool

	// news is the packet being read, newest first. The rest is scratch for it.
	news         []inputMark[S, I]
	state, input []int64
}

// NewInputReceiver fails if the rules are incomplete, or S or I cannot be sent.
func NewInputReceiver[S, I any](rules Rules[S, I]) (*InputReceiver[S, I], error) {
	book, err := rules.compile()
	if err != nil {
		return nil, err
	}
	return book.newReceiver(), nil
}

func (r *rulebook[S, I]) newReceiver() *InputReceiver[S, I] {
	return &InputReceiver[S, I]{
		player: inputPlayer[S, I]{rules: r, tween: newTween(r.Tick, r.Fade)},
		delay:  inputDelay{target: presumedTravel + presumedResend},
		state:  integersFor(r.body), input: integersFor(r.input),
	}
}

// Receive takes a packet, with its arrival on the clock that At is given and the time
// that the sender gave with it. One that is repeated or overtaken is ignored. After
// an error, nothing has changed.
func (r *InputReceiver[S, I]) Receive(arrived, written time.Duration, packet []byte) error {
	if err := r.read(written, packet); err != nil {
		return err
	}
	if marks := r.player.marks; len(marks) == 0 || r.news[0].tick > marks[len(marks)-1].tick {
		r.learn(arrived, true)
	}
	return nil
}

func (r *InputReceiver[S, I]) read(written time.Duration, packet []byte) error {
	rules := r.player.rules
	switch {
	case len(packet) < inputHeaderBytes || len(packet) > mostInputPacket:
		return fault.New(fault.BadValue, "an input packet has from %d to %d bytes, but this has %d", inputHeaderBytes, mostInputPacket, len(packet))
	case packet[0]>>4 != inputVersion:
		return fault.New(fault.BadValue, "the packet starts with %#02x, so it is not input sync of version %d; have every peer sync this kind in the same way", packet[0], inputVersion)
	case packet[1] != rules.check:
		return fault.New(fault.BadValue, "the sender's Tick, or its fields of %s or %s, differ from this peer's; give every peer the same rules", rules.body.Name, rules.input.Name)
	case written.Abs() > mostInputTime:
		return fault.New(fault.BadValue, "the input packet's time is %v, which no clock shows", written)
	}
	reader := wire.NewReader(packet[inputHeaderBytes:])
	r.news = append(r.news[:0], inputMark[S, I]{tick: rules.tickAt(written + rules.Tick/2), hasBody: true, cuts: packet[0] & cutsMask})
	readFields(&reader, rules.body, r.state)
	rules.body.Unpack(r.state, unsafe.Pointer(&r.news[0].body))
	for {
		mark := &r.news[len(r.news)-1]
		readFields(&reader, rules.input, r.input)
		rules.input.Unpack(r.input, unsafe.Pointer(&mark.input))
		if reader.Err() != nil || reader.Len() == 0 {
			break
		}
		gap := reader.UintUpTo(mostInputGap)
		if gap == 0 || len(r.news) > mostEarlierChanges {
			reader.Fail()
		}
		r.news = append(r.news, inputMark[S, I]{tick: mark.tick - inputTick(gap)})
	}
	if reader.Err() != nil {
		return fault.New(fault.BadValue, "the input packet is cut short or malformed")
	}
	return nil
}

// learn takes in the packet that was read, in place of all that was known from its
// tick on. timed says that its arrival tells of the link.
func (r *InputReceiver[S, I]) learn(arrived time.Duration, timed bool) {
	p := &r.player
	if timed && r.running {
		r.play(arrived) // so that a correction starts now, whatever the frame rate
	}
	p.forgetFrom(r.news[0].tick)
	for i := range slices.Backward(r.news) {
		if mark := &r.news[i]; p.add(mark) && timed {
			r.delay.observe(arrived - p.rules.timeOf(mark.tick))
		}
	}
}

// At is the pose to draw in the frame at now. ok is false until a packet has come.
func (r *InputReceiver[S, I]) At(now time.Duration) (pose Pose, ok bool) {
	p := &r.player
	if len(p.marks) == 0 {
		return Pose{}, false
	}
	r.play(now)
	r.shown = p.shown
	return p.tween.model(now, p.shown), true
}

func (r *InputReceiver[S, I]) play(now time.Duration) {
	if fixed := r.player.rules.Delay; fixed != 0 {
		r.delay.target = fixed
	}
	if !r.running {
		r.delay.current, r.now, r.running = r.delay.target, now, true
		r.startInMidRun()
	}
	r.delay.follow(now, max(now-r.now, 0))
	r.now = max(r.now, now)
	r.player.playTo(r.now - r.delay.current)
}

// startInMidRun starts a moving body at its first packet at the earliest, and lets the
// delay grow from there. With the full delay it would stand until playback got to that packet.
func (r *InputReceiver[S, I]) startInMidRun() {
	p := &r.player
	if !r.joinedLate || p.rules.Delay != 0 {
		return
	}
	first := p.rules.timeOf(p.marks[0].tick)
	if p.replay(first); p.tween.from.Position != p.tween.to.Position {
		r.delay.current = min(r.delay.current, max(r.now-first, 0))
	}
}

// Time is the time, on the sender's clock, that the last At stood for.
func (r *InputReceiver[S, I]) Time() time.Duration { return r.shown }

// Body is the body at the start of the tick that is being shown.
func (r *InputReceiver[S, I]) Body() S { return r.player.body }
