package motion

import (
	"time"

	"github.com/tandem/tandem"
)

// An update is what one packet says: the owner's newest pose, how that goes on, and
// the way there since the last packet. With a carrier, all of it is relative to that.
type update struct {
	outlook
	head
	trail [mostTrail]Vec3
	outfit
}

// A head is the part of an update that every frame reads.
type head struct {
	at time.Duration
	// The trail has so many points, one at each step before at, the latest first.
	step   time.Duration
	points int
	// cuts counts the teleports, so that any later packet tells of one.
	cuts    uint8
	course  course
	dressed bool // has any of outfit
	carrier tandem.ObjectID

	rotation Quat
	position Vec3
}

// An outlook is how an update goes on.
type outlook struct {
	velocity, acceleration Vec3
	// spin is an axis, as long as the radians a second.
	spin Vec3
	// overdue is how long after at the next update should have come.
	overdue time.Duration
}

const mostTrail = 7

// An outfit is the parts of a pose that are not movement.
type outfit struct {
	animation Animation
	numbers   [4]float64
	data      string
	// cues are the latest changes of animation, the oldest first.
	cueCount int
	cues     [mostCues]cue
}

const mostCues = 3

// A cue is an animation from the moment at which it began.
type cue struct {
	at time.Duration
	Animation
}

func (u *update) resting() bool {
	return u.velocity == Vec3{} && u.acceleration == Vec3{} && u.spin == Vec3{}
}

// point is the position so many steps before the update's own.
func (u *update) point(back int) Vec3 {
	if back == 0 {
		return u.position
	}
	return u.trail[back-1]
}

func (u *update) pointTime(back int) time.Duration { return u.at - time.Duration(back)*u.step }

// continues reports whether the object travelled from the earlier update to this one
// in one frame of reference.
func (u *update) continues(earlier *update) bool {
	return u.cuts == earlier.cuts && u.carrier == earlier.carrier
}
