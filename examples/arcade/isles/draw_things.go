package isles

import (
	"math"

	"github.com/tandem/tandem/examples/arcade/kit"
)

var timber, plank = kit.Hex(0x6e4436), kit.Hex(0xd2a070)

func xy(x, y float64) vec2 { return vec2{X: x, Y: y} }

func drawShadow(c *kit.Canvas, y, radius float64) {
	c.Ellipse(kit.Ink.Faded(0.2), 0, y, radius, radius*0.45)
}

func drawPlanks(c *kit.Canvas, corner vec2, width, height float64) {
	c.Box(timber, corner.X, corner.Y-0.25, width, height, 0.1)
	c.Box(plank, corner.X, corner.Y, width, height, 0.1)
	for y := 0.48; y < height-0.1; y += 0.48 {
		c.Box(timber.Faded(0.25), corner.X, corner.Y+y, width, 0.04, 0)
	}
}

func drawOrb(c *kit.Canvas, x, y, radius float64) {
	c.Glow(kit.Gold.Faded(0.7), x, y, radius*2.8)
	c.Disc(kit.Hex(0xe8902e), x, y, radius)
	c.Disc(kit.Gold, x-radius*0.08, y+radius*0.08, radius*0.82)
	c.Disc(kit.Paper, x-radius*0.3, y+radius*0.3, radius*0.28)
}

func drawRock(c *kit.Canvas, r rock, look look) {
	c.Ellipse(kit.Ink.Faded(0.18), 0.15, -0.12, r.radius+0.15, r.radius*tilt+0.08)
	c.Ellipse(look.rock.Mix(kit.Ink, 0.2), 0, 0, r.radius, r.radius*tilt)
	c.Box(look.rock.Mix(kit.Ink, 0.2), -r.radius, 0, 2*r.radius, 0.4, 0)
	c.Ellipse(look.rock, 0, 0.35, r.radius, r.radius*tilt)
	c.Box(look.rock, -r.radius, 0.35, 2*r.radius, r.height-0.35, 0)
	c.Ellipse(look.ground.Mix(kit.Ink, 0.18), 0, r.height-0.14, r.radius+0.05, r.radius*tilt)
	c.Ellipse(look.ground.Mix(kit.Paper, 0.22), 0, r.height, r.radius+0.05, r.radius*tilt)
}

func drawOak(c *kit.Canvas, leaf kit.Colour, sway float64) {
	c.Box(timber, -0.17, -0.05, 0.34, 1.4, 0.12)
	c.Disc(leaf.Mix(kit.Ink, 0.2), sway-0.5, 1.65, 0.7)
	c.Disc(leaf.Mix(kit.Ink, 0.2), sway+0.5, 1.65, 0.7)
	c.Disc(leaf, sway*1.5, 2.15, 0.9)
	c.Disc(leaf.Mix(kit.Gold, 0.3), sway*2-0.25, 2.45, 0.42)
}

func drawPalm(c *kit.Canvas, leaf kit.Colour, sway float64) {
	top := xy(0.35+2*sway, 2.4)
	c.Line(kit.Clay, 0.26, xy(0, 0.05), xy(0.05, 1.2), top)
	for i := range 6 {
		angle := float64(i)*0.72 - 0.25
		tip := polar(angle, 1.35).Add(xy(0, -0.35))
		c.Polygon(leaf.Mix(kit.Ink, 0.2*float64(i%2)), top, top.Add(polar(angle+0.35, 0.8)), top.Add(tip), top.Add(polar(angle-0.35, 0.8)))
	}
	c.Disc(timber, top.X, top.Y-0.1, 0.17)
}

func drawToadstool(c *kit.Canvas, leaf kit.Colour, sway float64) {
	c.Glow(leaf.Faded(0.35), 0, 1.4, 2)
	c.Box(kit.Sand, -0.22, -0.05, 0.44, 1.6, 0.2)
	c.Ellipse(leaf.Mix(kit.Ink, 0.35), sway, 1.5, 1.05, 0.35)
	c.Ellipse(leaf, sway, 1.85, 1.05, 0.58)
	c.Ellipse(kit.Sand, sway-0.4, 2, 0.2, 0.13)
	c.Ellipse(kit.Sand, sway+0.4, 1.8, 0.15, 0.1)
}

func drawPine(c *kit.Canvas, leaf kit.Colour, sway float64) {
	c.Box(timber, -0.14, -0.05, 0.28, 0.7, 0.08)
	for _, tier := range []float64{0, 1, 2} {
		y, half := 0.5+0.65*tier, 1-0.22*tier
		c.Polygon(leaf.Mix(kit.Ink, 0.2-0.1*tier), xy(-half, y), xy(half, y), xy(sway*tier, y+1.3))
	}
	c.Polygon(kit.Paper, xy(-0.25, 2.55), xy(0.27, 2.55), xy(2*sway, 3.12))
}

func drawBush(c *kit.Canvas, look look) {
	colour := look.leaf.Mix(look.ground, 0.3)
	drawShadow(c, 0.1, 1.25)
	c.Disc(colour, 0, 0.7, 0.66)
	c.Ellipse(colour.Mix(kit.Ink, 0.1), -0.6, 0.4, 0.58, 0.48)
	c.Ellipse(colour.Mix(kit.Ink, 0.16), 0.55, 0.36, 0.62, 0.46)
	c.Disc(look.flower, -0.15, 0.95, 0.08)
	c.Disc(look.flower, 0.6, 0.5, 0.08)
}

func drawThorns(c *kit.Canvas) {
	c.Ellipse(kit.Hex(0x3a2140), 0, 0, 0.85, 0.85*tilt)
	for i, p := range []vec2{xy(-0.25, 0.25), xy(0.3, 0.22), xy(-0.55, -0.05), xy(0.02, -0.05), xy(0.55, -0.1), xy(-0.25, -0.38), xy(0.25, -0.4)} {
		c.Polygon(kit.Hex(0xb03a6e).Mix(kit.Coral, float64(i%2)*0.5), p.Add(xy(-0.15, 0)), p.Add(xy(0.15, 0)), p.Add(xy(p.X*0.3, 0.6)))
	}
}

// drawCrab shows only the eyes of one that is buried for some seconds more.
func drawCrab(c *kit.Canvas, now, buried float64) {
	shell, snap := kit.Hex(0xe8483f), 0.07*math.Sin(now*14)
	drawShadow(c, 0, 0.55)
	if buried > 0 {
		c.Translate(0, -0.5)
		c.Fade(1.5 - min(buried, 1))
	}
	for _, side := range []float64{-1, 1} {
		if buried <= 0 {
			c.Line(shell.Mix(kit.Ink, 0.3), 0.08, xy(side*0.55+snap, 0), xy(side*0.35, 0.25), xy(side*0.58, 0.5))
			c.Disc(shell, side*0.58, 0.58+side*snap, 0.17)
			c.Ellipse(shell, side*0.08, 0.3, 0.35, 0.25)
		}
		c.Disc(kit.Paper, side*0.15, 0.6, 0.1)
		c.Disc(kit.Ink, side*0.15, 0.6, 0.05)
	}
}

// drawDuck draws a mount, which faces right.
func drawDuck(c *kit.Canvas, saddleCloth kit.Colour, stride float64, swims bool) {
	beak := kit.Hex(0xff9447)
	if swims {
		c.Ellipse(kit.Paper.Faded(0.35), -0.15, 0.22, 1.15+0.08*stride, 0.4)
	} else {
		c.Ellipse(beak, 0.3*stride, 0.06, 0.26, 0.09)
		c.Ellipse(beak.Mix(kit.Ink, 0.2), -0.3*stride, 0.06, 0.26, 0.09)
	}
	c.Rotate(0.05 * stride)
	c.Polygon(kit.Paper, xy(-0.4, 0.3), xy(-1.1, 1), xy(-0.3, 0.85))
	c.Ellipse(kit.Paper, 0, 0.55, 0.8, 0.42)
	c.Line(kit.Paper, 0.34, xy(0.55, 0.65), xy(0.72, 1.25))
	c.Ellipse(beak, 1.1, 1.3, 0.24, 0.1)
	c.Disc(kit.Paper, 0.76, 1.36, 0.29)
	c.Disc(kit.Ink, 0.85, 1.43, 0.05)
	c.Ellipse(kit.Haze, -0.15, 0.47, 0.42, 0.2)
	c.Box(saddleCloth, -0.36, 0.66, 0.68, 0.33, 0.12)
}
