package kit

import (
	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/motion"
)

// Split has draw fill a viewport for each player, and one if there is none. Together they take
// so much of the canvas, and each has the origin at its corner.
func (c *Canvas) Split(players int, width, height float64, draw func(i int, width, height float64)) {
	c.Box(Ink, 0, 0, width, height, 0)
	for i, view := range couch.Split(couch.Rect{Max: motion.Vec2{X: width, Y: height}}, players, 4) {
		size := view.Size()
		c.Push()
		c.Translate(view.Min.X, view.Min.Y)
		c.Clip(0, 0, size.X, size.Y)
		draw(i, size.X, size.Y)
		c.Pop()
	}
}
