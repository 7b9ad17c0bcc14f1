package motion

import "time"

// An ownership is one spell of this peer as an object's owner, from its first pose on.
type ownership struct {
	sender Sender
	// pose is the last that was set, and at its time.
	pose Pose
	at   time.Duration
	// frame is the frame of the last Set, and interval the time since the one before.
	// sets counts those of that frame.
	frame, interval time.Duration
	sets            int
	// catchingUp is set in a frame whose first tick was put at the present, after a stall.
	catchingUp bool
	riding
}

const (
	// An object that is not set for this long, and for three of its usual intervals, has stopped.
	idleAfter = 100 * time.Millisecond
	// With Options.Tick, each pose closes this share of the gap to room time, up to mostTickGap.
	tickPull    = 0.01
	mostTickGap = 100 * time.Millisecond
)

func (e *tracked) set(pose *Pose) error {
	t := e.tracker
	if err := e.check(pose); err != nil {
		return err
	}
	now := t.netcode.FrameTime()
	own := e.claim(now)
	_ = e.sendIfWaiting() // as in tend
	before := own.frame
	if now > before {
		own.interval, own.sets, own.catchingUp = min(now-before, time.Second), 0, false
	}
	teleported := pose.Teleport || own.pose.Teleport && own.sets > 0
	own.at, own.cut = own.stamp(now), pose.Teleport
	own.pose, own.frame, e.touched, e.idlePolls = *pose, now, now, 0
	own.pose.Teleport, own.pose.Rotation = teleported, pose.Rotation.unit()
	own.sets++
	e.sendRiders()
	if e.waitForCarrier(before) {
		return nil
	}
	return e.send()
}

func (e *tracked) check(pose *Pose) error {
	o := e.tracker.settings
	if o.err != nil {
		return o.err
	}
	if err := pose.check(o.Precision); err != nil {
		return err
	}
	return e.checkCarrier(pose.Carrier)
}

// claim returns the object's ownership. The Trackers of one kind have one between them.
func (e *tracked) claim(now time.Duration) *ownership {
	if e.own != nil {
		return e.own
	}
	if setter := e.setter(); setter != nil {
		e.own, setter.own = setter.own, nil
	} else {
		e.own = &ownership{frame: now, interval: idleAfter}
		if u, ok := e.streamed(); ok {
			e.own.sender.latest.cuts = u.cuts
		}
	}
	e.own.sender.settings = e.tracker.settings
	return e.own
}

// setter is the object in the Tracker through which it was last set, or nil.
func (e *tracked) setter() *tracked {
	if e.own != nil {
		return e
	}
	for _, t := range e.tracker.scene.trackers {
		if twin := t.byID[e.object.ID()]; twin != nil && twin.own != nil {
			return twin
		}
	}
	return nil
}

// stamp is the time of a pose that is set in the frame at now.
func (own *ownership) stamp(now time.Duration) time.Duration {
	s := &own.sender
	tick, last := s.settings.Tick, s.latest.at
	gap := now - last - tick
	switch {
	case tick == 0:
		return max(now, last)
	case len(s.history) == 0 || gap >= mostTickGap+tick || s.sent.at > last:
		own.catchingUp = true
		return max(now, last)
	}
	// Only the ticks that follow tell that the first of a frame was an old one.
	at, latest := last+tick+time.Duration(float64(gap)*tickPull), now+mostAhead/2
	if own.catchingUp {
		latest = now
	}
	if at > latest {
		s.backdate(last + tick - latest)
		return latest
	}
	return max(at, last)
}

// send gives the last pose to the Sender.
func (e *tracked) send() error {
	own := e.own
	pose := own.pose
	pose.Teleport, pose.Carrier = own.cut, e.usableCarrier()
	own.waiting = false
	packet, err := own.sender.Set(own.at, pose)
	if packet == nil {
		return err
	}
	return e.tracker.netcode.Stream(e.object.ID(), packet, own.at, false)
}

// tend follows each Poll, and reports whether the object is still this peer's. It tells
// the others when the game has stopped setting a moving object, or never began, since
// each would carry it on to a place of its own. Errors have nobody to go to.
func (e *tracked) tend(now time.Duration) bool {
	if !e.mine || e.gone {
		return false
	}
	e.idlePolls++
	if e.own == nil {
		if e.idle(now) {
			e.haltInherited(now)
		}
		return true
	}
	_ = e.sendIfWaiting()
	if !e.idle(now) {
		return true
	}
	e.halt(now)
	e.rideOn(now)
	return true
}

// halt tells the others that the object has stayed where it was last set.
func (e *tracked) halt(now time.Duration) {
	if s := &e.own.sender; s.stopping || !s.sent.resting() {
		at := max(now, s.latest.at+time.Millisecond)
		if packet := s.halt(at); packet != nil {
			_ = e.tracker.netcode.Stream(e.object.ID(), packet, at, false) // as in tend
		}
	}
}

func (e *tracked) idle(now time.Duration) bool {
	patience := max(idleAfter, 3*e.tracker.settings.Tick)
	if e.own != nil {
		patience = max(patience, 3*e.own.interval)
	}
	return e.idlePolls > 1 && now-e.touched > patience
}

func (e *tracked) showOwn(pose *Pose, now time.Duration) bool {
	setter := e.setter()
	if setter == nil {
		return e.showInherited(pose, now)
	}
	*pose = setter.own.pose
	pose.Teleport = pose.Teleport && setter.own.frame == now
	return true
}
