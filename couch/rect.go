package couch

import (
	"math"

	"github.com/tandem/tandem/motion"
)

// A Rect is a part of the world or of the screen.
type Rect struct{ Min, Max motion.Vec2 }

// Size is the width and the height.
func (r Rect) Size() motion.Vec2 { return r.Max.Sub(r.Min) }

// Centre is the middle.
func (r Rect) Centre() motion.Vec2 { return r.Min.Add(r.Max).Scale(0.5) }

// Contains reports whether a point is inside or on the edge.
func (r Rect) Contains(p motion.Vec2) bool {
	return p.X >= r.Min.X && p.X <= r.Max.X && p.Y >= r.Min.Y && p.Y <= r.Max.Y
}

func finite(p motion.Vec2) bool { return p.Len() < math.Inf(1) }
