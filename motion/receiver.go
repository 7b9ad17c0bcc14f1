package motion

import (
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/prefetch"
)

// A Receiver shows one object from a [Sender]'s packets, for a game that has a
// transport of its own. What it shows depends only on the packets and when they came.
type Receiver struct {
	settings *settings
	gauge    *gauge
	path     path
	playhead playhead
	// timed is set once the delay has come from a measurement.
	timed bool
	// last is of the last frame, if there was one.
	last struct {
		exists bool
		cuts   uint8
		// cutAt is the time of the last frame that was a cut, if wasCut is set.
		wasCut    bool
		at, cutAt time.Duration
		carrier   tandem.ObjectID
		state
	}
	correction correction
	// mount is that of the last frame's carrier.
	mount *mount
}

const (
	// guessedLateness stands in until an update has been timed.
	guessedLateness = 50 * time.Millisecond
	// An update that is older than this when it comes is not brought all the way to the present.
	mostLateness = time.Second
	// dryGrace is a dry spell that is too brief to slow down for.
	dryGrace = 10 * time.Millisecond
	// The delay does not grow to cover a gap of more than so many periods, or this long.
	coveredPeriods, coveredGap = 3, 300 * time.Millisecond
)

// NewReceiver returns a Receiver for a sender of rate packets a second.
func NewReceiver(rate int, options Options) *Receiver {
	return &Receiver{settings: settingsAtRate(rate, options), gauge: new(gauge)}
}

// Receive takes a packet, with the time at which it arrived and the time that
// [Sender.Set] was given. The two ends' clocks have to agree only for Predict or a
// fixed Delay. A packet that is not newer than the last one is ignored.
func (r *Receiver) Receive(arrived, written time.Duration, packet []byte) error {
	return r.receive(arrived, written, packet, true)
}

// receive learns about the link only from a prompt packet: one that has come straight
// from its owner.
func (r *Receiver) receive(arrived, written time.Duration, packet []byte, prompt bool) error {
	o := r.settings
	if o.err != nil {
		return o.err
	}
	u, lastData := update{head: head{at: written}, outlook: outlook{overdue: o.period}}, ""
	if len(r.path) > 0 {
		lastData = r.path.newest().data
	}
	if err := u.unpack(packet, lastData); err != nil || len(r.path) > 0 && written <= r.path.newest().at {
		return err
	}
	if o.Predict {
		u.overdue += min(max(arrived-written, 0), mostLateness)
	} else if o.Tolerance == 0 {
		u.overdue = 0
	}

	if len(r.path) == 0 {
		r.playhead = playhead{arrived, r.wantedDelay()}
	}
	r.advance(arrived)
	if prompt && o.adaptive() {
		r.gauge.note(arrived, arrived-written+r.gapBefore(&u))
	}
	r.add(&u)
	return nil
}

// gapBefore is for how long before the update there is no other to show.
func (r *Receiver) gapBefore(u *update) time.Duration {
	o := r.settings
	if len(r.path) == 0 || r.path.newest().resting() || o.Tolerance > 0 {
		return o.period
	}
	return min(u.at-r.path.newest().at, max(coveredPeriods*o.period, coveredGap))
}

func (r *Receiver) wantedDelay() time.Duration {
	switch o := r.settings; {
	case !o.adaptive():
		return o.Delay
	case r.gauge.taken == 0:
		return o.period + guessedLateness
	}
	return r.gauge.wanted
}

// advance moves the playhead to now. While the path has run dry it plays slowly, which
// leaves less to guess.
func (r *Receiver) advance(now time.Duration) {
	p, o, wanted := &r.playhead, r.settings, r.wantedDelay()
	if now <= p.now {
		return
	}
	if len(r.path) > 0 {
		newest := r.path.newest()
		if dry := newest.at + wanted + dryGrace; now > dry && o.adaptive() && o.Tolerance == 0 && !newest.resting() {
			p.advance(dry, wanted)
			p.stretch(min(now, dry+o.Limit))
		}
	}
	p.advance(now, wanted)
}

// add extends the path. If what is being shown was a guess, it starts a correction.
func (r *Receiver) add(u *update) {
	now := r.playhead.now
	guessing := len(r.path) > 0 && r.playhead.shown() > r.path.newest().at
	// While nothing moves, the first measured delay can be taken at once.
	if !r.timed && r.gauge.taken > 0 {
		if r.timed = true; len(r.path) == 0 || guessing && r.path.newest().resting() {
			r.playhead.delay = r.wantedDelay()
		}
	}
	if !guessing || !r.last.exists {
		r.path.add(u, r.playhead.shown(), r.settings.period)
		return
	}
	var shown, known state
	r.locate(&shown)
	r.correction.apply(&shown, now)
	cuts, carrier := shown.from.cuts, shown.from.carrier
	r.path.add(u, r.playhead.shown(), r.settings.period)
	if r.locate(&known); known.from.cuts == cuts && known.from.carrier == carrier && cuts == r.last.cuts && carrier == r.last.carrier {
		r.correction.follow(now, &shown, &known, r.settings.Fade)
	}
}

func (r *Receiver) locate(s *state) (before, after *update) {
	at := r.playhead.shown()
	before, after = r.path.around(at)
	s.between(before, after, at, r.settings)
	return before, after
}

// At returns the pose to draw at now, which must not fall from call to call. ok is false
// until a packet has come, and while the pose is relative to a carrier that was never known.
func (r *Receiver) At(now time.Duration) (pose Pose, ok bool) {
	ok = r.show(&pose, now)
	return pose, ok
}

// Time is the moment that the last pose from At stands for, on the sender's clock.
func (r *Receiver) Time() time.Duration { return r.last.at - r.playhead.delay }

func (r *Receiver) show(pose *Pose, now time.Duration) bool {
	if len(r.path) == 0 {
		return false
	}
	r.advance(now)
	now = r.playhead.now
	var s state
	before, after := r.locate(&s)
	last := &r.last
	if cut := last.exists && s.from.cuts != last.cuts; cut || s.from.carrier != last.carrier {
		if !r.remount(&s, cut) {
			return false
		}
	} else if last.carrier != 0 {
		r.mount.find(last.carrier, r.settings)
	}
	r.correction.apply(&s, now)
	last.exists, last.cuts, last.at = true, s.from.cuts, now
	last.position, last.velocity, last.rotation = s.position, s.velocity, s.rotation
	r.mount.toWorld(&s)

	pose.Position, pose.Rotation, pose.Velocity = s.position, s.rotation, s.velocity
	pose.Carrier, pose.Teleport = last.carrier, last.wasCut && last.cutAt == now || r.mount != nil && r.mount.cut
	if s.from.dressed || before != nil && before.dressed || after != nil && after.dressed {
		pose.dress(before, after, s.from, r.playhead.shown())
	} else {
		pose.Animation, pose.Numbers, pose.Data = Animation{}, [4]float64{}, ""
	}
	return true
}

// remount follows a cut or a change of carrier. Peers see a carrier at different times,
// so a step on or off it leaves a difference, which is corrected like any other.
func (r *Receiver) remount(known *state, cut bool) bool {
	last, now := &r.last, r.playhead.now
	next := r.mount
	if id := known.from.carrier; id == 0 {
		next = nil
	} else if id != last.carrier {
		next = new(mount)
	}
	if next != nil && !next.find(known.from.carrier, r.settings) {
		return false
	}
	if cut || !last.exists {
		r.correction.drop()
		last.wasCut, last.cutAt = cut, now
	} else {
		r.carryOn(known, next)
	}
	r.mount, last.carrier = next, known.from.carrier
	return true
}

// carryOn starts the correction that leads from the last frame to known, on another mount.
func (r *Receiver) carryOn(known *state, next *mount) {
	last, now := &r.last, r.playhead.now
	shown := last.state
	shown.position = shown.position.plus(shown.velocity, min(now-last.at, r.settings.Limit).Seconds())
	if last.carrier != 0 {
		r.mount.find(last.carrier, r.settings)
	}
	r.mount.toWorld(&shown)
	next.fromWorld(&shown)
	r.correction.start(now, &shown, known, handOverFade)
}

// restart forgets the path. The next pose is a cut.
func (r *Receiver) restart() {
	r.path, r.timed = r.path[:0], false
	r.last.cuts = 1 << cutBits
}

// takeOver eases from a pose that this peer drew as the object's owner.
func (r *Receiver) takeOver(own *Pose, now time.Duration) {
	var first Pose
	if r.last.exists = false; r.show(&first, now) {
		shown := state{position: own.Position, rotation: own.Rotation}
		r.mount.fromWorld(&shown)
		r.correction.start(r.playhead.now, &shown, &r.last.state, handOverFade)
	}
}

// prefetch asks for what a frame is likely to read.
func (r *Receiver) prefetch() {
	if len(r.path) == 0 {
		return
	}
	prefetch.Value(&r.path.newest().outlook)
	for i := len(r.path) - 1; i >= max(len(r.path)-3, 0); i-- {
		if prefetch.Value(&r.path[i].head); r.settings.Predict {
			return
		}
		prefetch.Value(&r.path[i].trail[1])
	}
}
