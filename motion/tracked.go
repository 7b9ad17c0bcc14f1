package motion

import (
	"slices"
	"time"

	"github.com/tandem/tandem"
)

// tracked is what a Tracker keeps of one object.
type tracked struct {
	object tandem.Object
	// hidden is out of sight, and gone is despawned.
	mine, hidden, gone bool
	// followed is set once owner and the above are those of the object.
	followed bool
	receiver Receiver

	tracker *Tracker
	owner   tandem.PeerID
	// written is the time of the last value that the receiver was given.
	written time.Duration
	// own is set once this peer has given a pose, as the present owner.
	own *ownership
}

// An ownership is one spell of this peer as an object's owner.
type ownership struct {
	sender Sender
	pose   Pose
	// frame is the frame of the last Set, and interval the time since the one before.
	frame, interval time.Duration
	idlePolls       int
	// riders were set in ridersFrame, from this object's pose as it was then.
	riders      []*tracked
	ridersFrame time.Duration
}

const (
	// A clock that is further ahead than this is wrong, and its poses count from their arrival.
	mostAhead = 250 * time.Millisecond
	// An object that is not set for this long, and for three of its usual intervals, has stopped.
	idleAfter = 100 * time.Millisecond
	// With Options.Tick, each pose closes this share of the gap to room time, up to mostTickGap.
	tickPull    = 0.01
	mostTickGap = 100 * time.Millisecond
)

// follow catches up with a change of owner or of sight.
func (e *tracked) follow() {
	owner, hidden := e.object.Owner().ID(), !e.object.InSight()
	if e.followed && owner == e.owner && hidden == e.hidden {
		return
	}
	t, own := e.tracker, e.own
	wasMine, wasHidden := e.mine, e.hidden
	e.followed, e.owner, e.hidden, e.mine = true, owner, hidden, e.object.Mine()
	if e.mine && wasMine {
		return
	}
	if e.own, e.receiver.gauge = nil, t.scene.gaugeOf(owner); wasMine || wasHidden {
		e.receiver.restart()
	}
	// A value that comes with the change has been under way for an unknown time.
	if packet, ok := t.stream.Get(e.object); ok && !e.mine {
		e.receive(packet, false)
	}
	if own != nil {
		e.receiver.takeOver(&own.pose, t.netcode.FrameTime())
	}
}

// forget has the next follow start afresh.
func (e *tracked) forget() {
	e.followed, e.mine, e.own = false, false, nil
	e.receiver.restart()
}

func (e *tracked) receive(packet []byte, prompt bool) {
	if e == nil || e.mine {
		return
	}
	r, t := &e.receiver, e.tracker
	written, arrived := e.object.StreamTime(), min(e.object.StreamArrival(), t.netcode.FrameTime())
	if len(r.path) > 0 && written == e.written && (!prompt || e.holds(packet)) {
		return
	}
	if e.written = written; written > arrived+mostAhead {
		written = arrived
	}
	// The room has put the values in order, whatever their owners' clocks say.
	if len(r.path) > 0 {
		written = max(written, r.path.newest().at+time.Microsecond)
	}
	if err := r.receive(arrived, written, packet, prompt && arrived-written < mostDelay); err != nil && t.settings.err == nil {
		t.netcode.BadValue(t.kind, err)
	}
}

// holds reports whether the receiver's newest update is this packet's.
func (e *tracked) holds(packet []byte) bool {
	newest := e.receiver.path.newest()
	u := update{head: head{at: newest.at}, outlook: outlook{overdue: newest.overdue}}
	return u.unpack(packet, newest.data) == nil && u == *newest
}

func (e *tracked) show(pose *Pose, now time.Duration) bool {
	switch {
	case !e.mine:
		return !e.hidden && e.receiver.show(pose, now)
	case e.own != nil:
		*pose = e.own.pose
		pose.Teleport = pose.Teleport && e.own.frame == now
		return true
	}
	u, ok := e.inherited()
	var m mount
	if !ok || !m.find(u.carrier, e.tracker.settings) {
		return false
	}
	s := state{position: u.position, velocity: u.velocity, rotation: u.rotation}
	m.toWorld(&s)
	*pose = Pose{Position: s.position, Rotation: s.rotation, Velocity: s.velocity, Carrier: u.carrier}
	pose.dress(&u, nil, &u, now)
	return true
}

// inherited is the stream's value, for an owner who has yet to set one.
func (e *tracked) inherited() (u update, ok bool) {
	packet, ok := e.tracker.stream.Get(e.object)
	u.at = e.object.StreamTime()
	return u, ok && u.unpack(packet, "") == nil
}

// shownTime may be called on nil.
func (e *tracked) shownTime(now time.Duration) time.Duration {
	if e == nil || e.mine || e.hidden || len(e.receiver.path) == 0 {
		return now
	}
	r := &e.receiver
	r.advance(now)
	return r.playhead.shown()
}

func (e *tracked) set(pose *Pose) error {
	t, own := e.tracker, e.own
	now := t.netcode.FrameTime()
	at := now
	if own == nil {
		own = &ownership{sender: Sender{settings: t.settings}, interval: idleAfter}
		if u, ok := e.inherited(); ok {
			own.sender.latest.cuts = u.cuts
		}
	} else if last := own.sender.latest.at; t.settings.Tick == 0 {
		at = max(now, last)
	} else if gap := now - last - t.settings.Tick; gap < mostTickGap+t.settings.Tick {
		at = min(last+t.settings.Tick+time.Duration(float64(gap)*tickPull), now+mostAhead/2)
		at = max(at, last)
	}
	if err := e.send(own, at, pose); err != nil {
		return err
	}
	if e.own == nil {
		if e.own = own; !slices.Contains(t.owned, e) {
			t.owned = append(t.owned, e)
		}
	} else if now > own.frame {
		own.interval = min(now-own.frame, time.Second)
	}
	teleported := pose.Teleport || own.pose.Teleport && own.frame == now
	own.pose, own.frame, own.idlePolls = *pose, now, 0
	own.pose.Teleport, own.pose.Rotation = teleported, pose.Rotation.unit()
	e.carry(now)
	return nil
}

func (e *tracked) send(own *ownership, at time.Duration, pose *Pose) error {
	packet, err := own.sender.Set(at, *pose)
	if packet == nil {
		return err
	}
	return e.tracker.netcode.Stream(e.object.ID(), packet, at, false)
}

// carry lets a game set a rider and its carrier in either order: a rider that was set
// first is set again.
func (e *tracked) carry(now time.Duration) {
	own := e.own
	if own.ridersFrame == now {
		for _, rider := range own.riders {
			if rider.own != nil && rider.own.pose.Carrier == e.object.ID() {
				again := rider.own.pose
				again.Teleport = false
				_ = rider.send(rider.own, rider.own.sender.latest.at, &again) // it was sent a moment ago
			}
		}
	}
	own.riders = own.riders[:0]
	if own.pose.Carrier == 0 {
		return
	}
	if carrier := e.tracker.scene.find(own.pose.Carrier, e.tracker); carrier != nil && carrier.own != nil && carrier.own.frame != now {
		c := carrier.own
		if c.ridersFrame != now {
			c.riders, c.ridersFrame = c.riders[:0], now
		}
		if !slices.Contains(c.riders, e) {
			c.riders = append(c.riders, e)
		}
	}
}

// haltIfIdle tells the others when the game has stopped setting a moving object, which they
// would carry on. It reports whether the object is still this peer's.
func (e *tracked) haltIfIdle(now time.Duration) bool {
	own := e.own
	if own == nil || e.gone {
		return false
	}
	own.idlePolls++
	if s := &own.sender; own.idlePolls > 1 && now-own.frame > max(idleAfter, 3*own.interval, 3*s.settings.Tick) && now > s.latest.at && !s.sent.resting() {
		if packet := s.halt(now); packet != nil {
			_ = e.tracker.netcode.Stream(e.object.ID(), packet, now, false) // a lost object is nobody's to halt
		}
	}
	return true
}
