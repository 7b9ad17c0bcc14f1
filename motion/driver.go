package motion

import (
	"cmp"
	"time"
)

// A Driver moves an [Avatar]'s body: by a pad, a bot, a ghost or the network.
type Driver[S any] interface {
	// Drive brings the body up to now, and returns the pose to draw. ok is false if it
	// has none yet. teleport says that the game has just put the body somewhere else.
	Drive(now time.Duration, body *S, teleport bool) (pose Pose, ok bool, err error)
}

// An Avatar is a player whose game code does not care who drives it. The zero Avatar
// has no driver, and so no pose.
type Avatar[S any] struct {
	// Body is kept up to date by the driver. The game may change it between frames,
	// which lasts if the driver is a local one.
	Body S
	// Fade is how long the model takes to reach a new driver's pose; 200 ms if zero.
	Fade time.Duration

	driver Driver[S]
	// changed is set until a new driver has given a pose.
	changed, teleport bool
	// pose is what was drawn at now, if drawn is set.
	pose  Pose
	now   time.Duration
	drawn bool
	slip  slip
}

// SetDriver hands the body to a driver, from the next Update. With nil, it stands still.
func (a *Avatar[S]) SetDriver(driver Driver[S]) { a.driver, a.changed = driver, true }

// Teleport replaces the body, as for a retry. The model cuts to the next pose, even
// that of a new driver.
func (a *Avatar[S]) Teleport(body S) { a.Body, a.teleport = body, true }

// Update has the driver move the body, and returns the pose to draw; call it once a
// frame. In a room, now is room time. ok is false until some driver has given a pose.
func (a *Avatar[S]) Update(now time.Duration) (pose Pose, ok bool, err error) {
	if a.driver != nil {
		pose, ok, err = a.driver.Drive(now, &a.Body, a.teleport)
	}
	if !ok {
		a.pose.Velocity, a.pose.Teleport = Vec3{}, false
		return a.pose, a.drawn, err
	}
	length := cmp.Or(a.Fade, defaultSlipFade)
	pose.Teleport = pose.Teleport || a.teleport && a.changed
	switch {
	case pose.Teleport:
		a.slip = slip{}
	case a.changed && a.drawn:
		// The model keeps its pace through the frame of the change.
		a.pose.Position = a.pose.Position.plus(a.pose.Velocity, min(now-a.now, mostCatchUp).Seconds())
		a.slip = slip{}
		a.slip.add(now, length, &a.pose, &pose)
	}
	a.slip.apply(now, length, &pose)
	a.pose, a.now, a.drawn, a.changed, a.teleport = pose, now, true, false, false
	return pose, true, err
}
