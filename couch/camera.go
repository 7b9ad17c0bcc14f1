package couch

import (
	"cmp"
	"math"
	"time"

	"github.com/tandem/tandem/motion"
)

// A Camera frames several points of a plane: a 2D world, or the ground of a 3D one.
// Lengths are in the world's units. The fields can change at any time.
type Camera struct {
	// Margin is the space to keep around the points. It should cover what a player moves in Lag.
	Margin float64
	// MinHeight and MaxHeight limit the zoom, by how much of the world the view shows.
	// MinHeight is 1 by default, and MaxHeight has no limit.
	MinHeight, MaxHeight float64
	// Bounds is the level, outside which nothing is shown unless MinHeight demands it. Zero is none.
	Bounds Rect
	// Lag is how far the view trails a steady movement: 200 ms by default. If negative, not at all.
	Lag time.Duration

	// shown trails wanted. In each, X and Y are the centre and Z is the height.
	shown, wanted motion.Vec3
	running       bool
}

// Cut makes the next frame jump to its place, as for a new level.
func (c *Camera) Cut() { c.running = false }

// Frame moves the camera on and returns what it shows, in a viewport whose width over its height is
// aspect. If the points do not all fit, the first stays in view. With none, the camera comes to rest.
func (c *Camera) Frame(elapsed time.Duration, aspect float64, points ...motion.Vec2) Rect {
	if !(aspect > 0) || math.IsInf(aspect, 0) {
		aspect = 1
	}
	wanted, found := c.fit(aspect, points)
	switch lag := cmp.Or(c.Lag, 200*time.Millisecond); {
	case !c.running || lag < 0:
		c.shown, c.wanted, c.running = wanted, wanted, found
	case elapsed > 0:
		// The exact answer for a target that moved steadily through the frame, whatever its length.
		lags := float64(elapsed) / float64(lag)
		trail := wanted.Sub(c.wanted).Scale(math.Expm1(-lags) / lags)
		c.shown, c.wanted = wanted.Add(trail).Add(c.shown.Sub(c.wanted).Scale(math.Exp(-lags))), wanted
	}
	view := c.confine(aspect, c.shown)
	half := motion.Vec2{X: view.Z * aspect / 2, Y: view.Z / 2}
	return Rect{view.Vec2().Sub(half), view.Vec2().Add(half)}
}

// fit is the view that the points call for.
func (c *Camera) fit(aspect float64, points []motion.Vec2) (view motion.Vec3, found bool) {
	var first motion.Vec2
	var box Rect
	for _, p := range points {
		if !finite(p) {
			continue
		}
		if !found {
			first, box, found = p, Rect{p, p}, true
		}
		box = Rect{motion.Vec2{X: min(box.Min.X, p.X), Y: min(box.Min.Y, p.Y)}, motion.Vec2{X: max(box.Max.X, p.X), Y: max(box.Max.Y, p.Y)}}
	}
	if !found {
		return c.wanted, false
	}
	size, centre := box.Size(), box.Centre()
	view.Z = c.limitHeight(aspect, max(size.Y+2*c.Margin, (size.X+2*c.Margin)/aspect))
	reachX, reachY := view.Z*aspect/2-c.Margin, view.Z/2-c.Margin
	view.X, view.Y = within(centre.X, first.X-reachX, first.X+reachX), within(centre.Y, first.Y-reachY, first.Y+reachY)
	return c.confine(aspect, view), true
}

func (c *Camera) limitHeight(aspect, height float64) float64 {
	if c.MaxHeight > 0 {
		height = min(height, c.MaxHeight)
	}
	if level := c.Bounds.Size(); c.Bounds != (Rect{}) {
		height = min(height, level.Y, level.X/aspect)
	}
	return max(height, cmp.Or(c.MinHeight, 1))
}

func (c *Camera) confine(aspect float64, view motion.Vec3) motion.Vec3 {
	view.Z = c.limitHeight(aspect, view.Z)
	if b := c.Bounds; b != (Rect{}) {
		view.X = within(view.X, b.Min.X+view.Z*aspect/2, b.Max.X-view.Z*aspect/2)
		view.Y = within(view.Y, b.Min.Y+view.Z/2, b.Max.Y-view.Z/2)
	}
	return view
}

// within is halfway between limits that have crossed.
func within(x, low, high float64) float64 {
	if low > high {
		return (low + high) / 2
	}
	return min(max(x, low), high)
}
