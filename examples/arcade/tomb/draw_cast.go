package tomb

import (
	"math"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

var terracotta, oldGold, ruby = kit.Hex(0xd9794e), kit.Hex(0xd9932b), kit.Hex(0xff5c8a)

func (c scene) hero(h *hero, figure kit.Figure) {
	c.Push()
	defer c.Pop()
	c.Translate(h.Pos.X, h.Pos.Y)
	c.Glow(kit.Sand.Faded(0.16), 0, 0.5, 2.6)
	if h.Grounded {
		c.Ellipse(kit.Ink.Faded(0.35), 0, 0, 0.45, 0.08)
	}
	if h.Shielded > 0 {
		c.Fade(0.7 + 0.3*math.Sin(c.seconds*28))
	}
	// The sack on its back shows who is worth robbing.
	if h.Coins > 0 {
		size := min(0.13+0.04*math.Sqrt(float64(h.Coins)), 0.45)
		x := -figure.Facing * (0.25 + size*0.6)
		c.Disc(kit.Sand.Mix(kit.Clay, 0.45), x, 0.25+size*0.7, size)
		c.Ellipse(kit.Gold, x, 0.25+size*1.6, size*0.55, size*0.28)
	}
	c.Figure(figure)
	c.Rotate(-figure.Lean)
	brim := 0.88 * (1 + figure.Stretch)
	c.Box(kit.Sand, -0.27, brim, 0.54, 0.25, 0.12)
	c.Box(kit.Sand.Mix(kit.Clay, 0.35), -0.43, brim-0.02, 0.86, 0.09, 0.04)
}

func (c scene) jellyfish(at, velocity motion.Vec2, colour kit.Colour) {
	c.Push()
	defer c.Pop()
	c.Translate(at.X, at.Y+0.5)
	c.Glow(colour.Faded(0.55), 0, 0, 2)
	c.Rotate(-velocity.X / 22)
	pulse, pale := 0.08*math.Sin(c.seconds*7), colour.Mix(kit.Paper, 0.45)
	for i := range 4 {
		x, sway := 0.2*float64(i)-0.3, 0.09*math.Sin(c.seconds*8+float64(i)*1.7)
		c.Line(pale.Faded(0.85), 0.08, xy(x, 0), xy(x+sway, -0.3), xy(x-sway, -0.58), xy(x+sway, -0.85))
	}
	c.Scale(1+pulse, 1-pulse)
	var bell []motion.Vec2
	for i := range 11 {
		sin, cos := math.Sincos(math.Pi * float64(i) / 10)
		bell = append(bell, xy(0.52*cos, 0.6*sin))
	}
	c.Polygon(pale, bell...)
	c.Line(colour, 0.14, xy(-0.5, 0), xy(0.5, 0))
	c.Disc(kit.Ink, -0.16, 0.26, 0.065)
	c.Disc(kit.Ink, 0.16, 0.26, 0.065)
}

func (c scene) coin(at motion.Vec2, worth int) {
	if !c.shows(at, 1) {
		return
	}
	phase := c.seconds*3 + at.X*0.7
	x, y := at.X, at.Y+0.27+0.04*math.Sin(phase)
	if worth >= gemWorth {
		c.Glow(ruby.Faded(0.5), x, y, 1)
		c.Polygon(ruby, xy(x-0.34, y+0.1), xy(x-0.18, y+0.3), xy(x+0.18, y+0.3), xy(x+0.34, y+0.1), xy(x, y-0.3))
		c.Polygon(kit.Paper.Faded(0.55), xy(x-0.34, y+0.1), xy(x-0.18, y+0.3), xy(x+0.05, y+0.3), xy(x-0.08, y+0.1))
		return
	}
	radius, turn := 0.21+0.03*float64(worth), 0.3+0.7*math.Abs(math.Cos(phase))
	c.Ellipse(oldGold, x, y, radius*turn, radius)
	c.Ellipse(kit.Gold.Mix(kit.Paper, 0.25), x-0.015, y+0.015, radius*turn*0.72, radius*0.75)
}

func (c scene) thing(t *thing) {
	if !c.shows(t.Pos, 2) {
		return
	}
	c.Push()
	defer c.Pop()
	c.Translate(t.Pos.X, t.Pos.Y+0.28)
	if t.Live {
		c.Line(kit.Paper.Faded(0.2), 0.35, xy(0, 0), t.Vel.Scale(-0.05))
		c.Rotate(-2 * t.Pos.X)
	}
	switch t.Shape {
	case rock:
		c.Polygon(kit.Hex(0x8d93b5), xy(-0.33, -0.28), xy(-0.38, 0.05), xy(-0.14, 0.3), xy(0.22, 0.25), xy(0.38, -0.05), xy(0.28, -0.28))
		c.Polygon(kit.Haze, xy(-0.38, 0.05), xy(-0.14, 0.3), xy(0.22, 0.25), xy(-0.02, 0.04))
	case pot:
		c.Box(terracotta.Mix(kit.Ink, 0.25), -0.15, 0.2, 0.3, 0.25, 0)
		c.Ellipse(terracotta, 0, 0.04, 0.35, 0.32)
		c.Box(terracotta, -0.23, 0.4, 0.46, 0.1, 0.05)
		c.Line(kit.Sand, 0.05, xy(-0.28, 0.02), xy(-0.14, 0.13), xy(0, 0.02), xy(0.14, 0.13), xy(0.28, 0.02))
	case idol:
		c.Glow(kit.Gold.Faded(0.55+0.1*math.Sin(c.seconds*4)), 0, 0.2, 1.7)
		c.Polygon(oldGold, xy(-0.36, -0.28), xy(0.36, -0.28), xy(0.17, 0.25), xy(-0.17, 0.25))
		c.Polygon(kit.Gold, xy(-0.28, 0.3), xy(-0.26, 0.76), xy(0, 0.5), xy(0.26, 0.76), xy(0.28, 0.3), xy(0, 0.08))
		c.Disc(kit.Deep, -0.11, 0.37, 0.05)
		c.Disc(kit.Deep, 0.11, 0.37, 0.05)
	}
}

func (c scene) enemy(at motion.Vec2, bat bool, heading, spin float64) {
	if !c.shows(at, 1) {
		return
	}
	c.Push()
	defer c.Pop()
	c.Translate(at.X, at.Y+0.3)
	c.Rotate(spin)
	c.Scale(heading, 1)
	beat := math.Sin(c.seconds * 14)
	if bat {
		fur := kit.Hex(0x8f7be0)
		for _, side := range []float64{-1, 1} {
			c.Polygon(fur.Mix(kit.Ink, 0.25), xy(0, 0.1), xy(side*0.4, 0.25+0.15*beat), xy(side*0.75, 0.35*beat), xy(side*0.42, -0.05), xy(0, -0.15))
			c.Polygon(fur, xy(side*0.22, 0.05), xy(side*0.19, 0.38), xy(0, 0.15))
		}
		c.Disc(fur, 0, 0, 0.24)
		c.Disc(kit.Gold, -0.05, 0.03, 0.05)
		c.Disc(kit.Gold, 0.13, 0.03, 0.05)
		return
	}
	for i := range 3 {
		x := 0.24*float64(i) - 0.26
		c.Line(kit.Moss.Mix(kit.Ink, 0.3), 0.07, xy(x, 0), xy(x+0.09*beat*float64(1-2*(i%2)), -0.27))
	}
	c.Line(kit.Sand, 0.06, xy(0.45, 0), xy(0.6, 0.12), xy(0.58, 0.28))
	c.Disc(kit.Moss.Mix(kit.Ink, 0.2), 0.34, -0.02, 0.18)
	c.Ellipse(kit.Moss, -0.06, 0.06, 0.4, 0.26)
	c.Ellipse(kit.Leaf, -0.1, 0.16, 0.24, 0.1)
	c.Disc(kit.Coral, 0.4, 0.02, 0.055)
}
