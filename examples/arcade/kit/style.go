package kit

import (
	"fmt"
	"math"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
)

// A Colour is 0xRRGGBB, and an opacity from 0 to 1.
type Colour struct {
	RGB     uint32
	Opacity float64
}

// Hex is an opaque colour.
func Hex(rgb uint32) Colour { return Colour{rgb, 1} }

// Faded is the colour with a share of its opacity.
func (c Colour) Faded(share float64) Colour { return Colour{c.RGB, c.Opacity * min(max(share, 0), 1)} }

// Mix is a share of the way to another colour.
func (c Colour) Mix(other Colour, share float64) Colour {
	share = min(max(share, 0), 1)
	mixed := Colour{Opacity: c.Opacity + (other.Opacity-c.Opacity)*share}
	for shift := 0; shift < 24; shift += 8 {
		from, to := float64(c.RGB>>shift&0xff), float64(other.RGB>>shift&0xff)
		mixed.RGB |= uint32(math.Round(from+(to-from)*share)) << shift
	}
	return mixed
}

// The arcade's colours: flat, warm shapes at dusk.
var (
	Ink, Night, Dusk, Haze = Hex(0x14172b), Hex(0x232946), Hex(0x4a4e8c), Hex(0xb8c1ec)
	Paper, Sand, Gold      = Hex(0xfffaf0), Hex(0xf2d8a7), Hex(0xffc94d)
	Peach, Coral, Clay     = Hex(0xffb38a), Hex(0xff6b6b), Hex(0xa8694f)
	Leaf, Moss, Sea, Deep  = Hex(0x7bd389), Hex(0x3f9b6d), Hex(0x4cc3d9), Hex(0x1f7a9e)
)

var playerColours = [...]Colour{Coral, Hex(0x4d9dff), Gold, Hex(0x5fd68b), Hex(0xc78bff), Hex(0xff9447), Hex(0x4fe0d9), Hex(0xff8fc7)}

// Tint is the number of a player's colour, if it has been given one.
var Tint = tandem.PlayerProperty[int]("tint")

// ColourOf is the same on every screen.
func ColourOf(player tandem.Player) Colour {
	tint, chosen := Tint.Lookup(player)
	if !chosen {
		tint = int(player.ID())
	}
	return playerColours[uint(tint)%uint(len(playerColours))]
}

// A Figure is how a player's character stands. It is one unit tall, with its feet at the origin and Y up.
type Figure struct {
	Colour Colour
	// Facing is from -1, left, to 1.
	Facing float64
	// Stride is the phase of its steps in radians, and Pace their size from 0 to 1.
	Stride, Pace float64
	// Stretch is above 0 as it leaps, and below as it lands or ducks; at most about 0.4 either way.
	Stretch float64
	// Lean is in radians, towards +X.
	Lean float64
	// Reaching has its arms up.
	Reaching bool
}

// Figure draws the character that all the games have.
func (c *Canvas) Figure(f Figure) {
	shade, step := f.Colour.Mix(Ink, 0.35), math.Sin(f.Stride)*f.Pace
	c.Push()
	defer c.Pop()
	c.Rotate(-f.Lean)
	c.Scale(1-f.Stretch*0.6, 1+f.Stretch)
	for _, side := range []float64{-1, 1} {
		c.Ellipse(shade, side*(0.15+0.14*step), 0.08+0.1*max(side*math.Cos(f.Stride), 0)*f.Pace, 0.15, 0.09)
		hand := motion.Vec2{X: side * (0.42 - 0.06*step), Y: 0.38}
		if f.Reaching {
			hand = motion.Vec2{X: side * 0.36, Y: 1.02}
		}
		c.Line(shade, 0.13, motion.Vec2{X: side * 0.3, Y: 0.55}, hand)
	}
	c.Box(f.Colour, -0.35, 0.12, 0.7, 0.88, 0.33)
	c.Ellipse(f.Colour.Mix(Paper, 0.35), f.Facing*0.08, 0.36, 0.2, 0.16)
	for _, side := range []float64{-1, 1} {
		x := f.Facing*0.12 + side*0.125
		c.Ellipse(Paper, x, 0.7, 0.095, 0.115)
		c.Disc(Ink, x+f.Facing*0.03, 0.69, 0.052)
	}
}

// Label draws text with a shadow, so that it reads on any ground.
func (c *Canvas) Label(colour Colour, font Font, x, y float64, text string) {
	c.Text(Ink.Faded(0.55*colour.Opacity), font, x+font.Size/16, y, text)
	c.Text(colour, font, x, y, text)
}

// Banner draws a heading and a line under it, across the middle of the screen.
func (c *Canvas) Banner(heading, line string) {
	y := c.Height * 0.3
	c.Box(Ink.Faded(0.55), 0, y-52, c.Width, 116, 0)
	c.Text(Paper, Font{Size: min(48, c.Width/14), Bold: true}, c.Width/2, y-8, heading)
	c.Text(Haze, Font{Size: min(18, c.Width/32)}, c.Width/2, y+38, line)
}

// Clock writes a time that is running out, as 1:05.
func Clock(remaining time.Duration) string {
	seconds := int((remaining + time.Second - 1) / time.Second)
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}
