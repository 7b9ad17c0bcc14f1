package motion

import (
	"math"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
)

// A Pose is how an object stands and moves at one moment, in the world's
// coordinates. A game fills in what it has; the rest costs nothing.
type Pose struct {
	Position Vec3
	Rotation Quat
	// Velocity is in units a second. If a game gives none, or one that the object does
	// not keep to, it is worked out from the positions.
	Velocity  Vec3
	Animation Animation
	// Teleport says that the object did not travel to this place, so nobody blends
	// across the gap. Set it for one frame; a shown pose has it for one frame too.
	Teleport bool
	// Carrier is the object that this one rides on, if any. The pose travels relative
	// to it, so every peer sees the rider on the same spot of it.
	Carrier tandem.ObjectID
	// Numbers are the game's own, such as a throttle. They are blended.
	Numbers [4]float64
	// Data is the game's own too, at most 255 bytes of any kind. It is never blended.
	Data string
}

// An Animation is what a model is playing.
type Animation struct {
	// ID is the game's number for it, from 0 to 65,535.
	ID int
	// Time is how far it has played. For one that loops, let it run on.
	Time time.Duration
	// Speed is how fast Time advances: 1 is normal.
	Speed float64
}

// The limits of a pose.
const (
	mostData          = 255
	mostAnimationID   = math.MaxUint16
	mostAnimationTime = 1 << 40 * time.Millisecond
	mostSpeed         = 1000
	// mostSteps bounds a coordinate, in steps of the precision: a million
	// kilometres at the default.
	mostSteps = 1 << 40
)

// check says why a pose cannot be packed to a precision, if it cannot.
func (p *Pose) check(precision float64) error {
	most := mostSteps * precision
	within := func(most float64, numbers ...float64) bool {
		for _, n := range numbers {
			if !(math.Abs(n) <= most) {
				return false
			}
		}
		return true
	}
	a := p.Animation
	switch {
	case !within(most, p.Position.X, p.Position.Y, p.Position.Z):
		return fault.New(fault.BadValue, "the pose's position is %v, but must be finite and within %g", p.Position, most)
	case !within(most, p.Velocity.X, p.Velocity.Y, p.Velocity.Z):
		return fault.New(fault.BadValue, "the pose's velocity is %v, but must be finite and within %g", p.Velocity, most)
	case !within(mostSteps, p.Rotation.X, p.Rotation.Y, p.Rotation.Z, p.Rotation.W):
		return fault.New(fault.BadValue, "the pose's rotation is %v, which is no quaternion", p.Rotation)
	case !within(mostSteps*numberStep, p.Numbers[:]...):
		return fault.New(fault.BadValue, "the pose's numbers are %v, but must be finite and within %g", p.Numbers, mostSteps*numberStep)
	case a.ID < 0 || a.ID > mostAnimationID || a.Time.Abs() > mostAnimationTime || !within(mostSpeed, a.Speed):
		return fault.New(fault.BadValue, "the pose's animation is %+v, but needs an id from 0 to %d, a time within 34 years and a speed within %d", a, mostAnimationID, mostSpeed)
	case len(p.Data) > mostData:
		return fault.New(fault.TooLarge, "the pose has %d bytes of data, but may have %d", len(p.Data), mostData)
	}
	return nil
}

// numberStep is the precision of a pose's Numbers.
const numberStep = 0.001

// after is the animation once d has passed.
func (a Animation) after(d time.Duration) Animation {
	a.Time += time.Duration(float64(d) * a.Speed)
	return a
}
