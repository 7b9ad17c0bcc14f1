package motion

import (
	"slices"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
)

// riding is the owner's side of carriers.
type riding struct {
	// waiting is set while the last pose waits for its carrier's, and cut is its Teleport.
	waiting, cut bool
	// riders may be waiting for this object's next pose.
	riders []*tracked
}

// checkCarrier refuses a carrier that could never have a pose. One that has merely
// vanished, or is out of sight, is no fault of the game's.
func (e *tracked) checkCarrier(id tandem.ObjectID) error {
	t := e.tracker
	switch {
	case id == e.object.ID():
		return fault.New(fault.BadRequest, "object %d cannot be its own carrier", id)
	case id == 0 || t.scene.find(id, t) != nil || !t.room.Object(id).Exists():
		return nil
	}
	if _, known := t.settings.carrier(id); !known {
		return fault.New(fault.NotFound, "the carrier, object %d, has no pose here; track its kind, or give Options.Carriers", id)
	}
	return nil
}

// usableCarrier is the last pose's carrier, or zero if the pose has to travel in the world.
func (e *tracked) usableCarrier() tandem.ObjectID {
	id := e.own.pose.Carrier
	var m mount
	if id == 0 || !m.find(id, e.tracker.settings) || e.closesARing(id) {
		return 0
	}
	return id
}

// closesARing reports whether the object would come to carry itself, or be too deep.
// Where owners have made a ring at one moment, its oldest object gets off.
func (e *tracked) closesARing(id tandem.ObjectID) bool {
	self := e.object.ID()
	boarding, oldest := e.own.sender.latest.carrier != id, self
	for range mostDepth + 1 {
		if id == self {
			return boarding || oldest == self
		}
		under := e.tracker.scene.find(id, e.tracker)
		if under == nil {
			return false
		}
		oldest, id = min(oldest, id), under.carrier()
	}
	return true
}

// carrier is the one that the object's newest update names.
func (e *tracked) carrier() tandem.ObjectID {
	if setter := e.setter(); setter != nil {
		return setter.own.sender.latest.carrier
	}
	if e.mine || len(e.receiver.path) == 0 {
		return 0
	}
	return e.receiver.path.newest().carrier
}

// waitForCarrier lets a game set a rider and its carrier in either order. It holds the
// rider's pose back if the carrier, which was set with it before, has yet to be.
func (e *tracked) waitForCarrier(before time.Duration) bool {
	own := e.own
	if own.pose.Carrier == 0 {
		return false
	}
	carrier := e.tracker.scene.find(own.pose.Carrier, e.tracker)
	if carrier != nil {
		carrier = carrier.setter()
	}
	if carrier == nil {
		return false
	}
	c := carrier.own
	if own.waiting = c.frame == before || len(own.sender.history) == 0; c.frame == own.frame {
		own.waiting = c.sets < own.sets
	}
	if own.waiting && !slices.Contains(c.riders, e) {
		c.riders = append(c.riders, e)
	}
	return own.waiting
}

func (e *tracked) sendIfWaiting() error {
	if e.own == nil || !e.own.waiting {
		return nil
	}
	return e.send()
}

func (e *tracked) sendRiders() {
	for _, rider := range e.own.riders {
		_ = rider.sendIfWaiting() // its pose has been checked
	}
	e.own.riders = slices.Delete(e.own.riders, 0, len(e.own.riders))
}

// rideOn moves a rider that is no longer set with its carrier, as the others do. If that
// is despawned, the rider is left in the world, where a late joiner can find it.
func (e *tracked) rideOn(now time.Duration) {
	own := e.own
	u := &own.sender.latest
	var m mount
	switch {
	case u.carrier == 0:
	case m.find(u.carrier, e.tracker.settings):
		s := state{position: u.position, rotation: u.rotation}
		m.toWorld(&s)
		own.pose.Position, own.pose.Rotation, own.pose.Velocity = s.position, s.rotation, s.velocity
	case !e.tracker.room.Object(u.carrier).Exists():
		own.pose.Carrier, own.pose.Velocity, own.pose.Animation = 0, Vec3{}, u.animation.after(now-u.at)
		own.at, own.cut = max(now, u.at), false
		_ = e.send() // as in tend
	}
}
