package race

import (
	"math"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

// A look is a course's colours and scenery.
type look struct {
	zenith, horizon, sun, hills kit.Colour
	crust, earth, dust          kit.Colour
	stars                       int
	// aurora, fireflies and windows are each one course's.
	aurora, fireflies, windows bool
	// skyline is the height, from 0 to 1, of distant land.
	skyline func(x float64) float64
	// prop draws something that stands on the ground, at the origin.
	prop func(c *kit.Canvas, l *look)
}

var (
	desert = look{
		zenith: kit.Dusk, horizon: kit.Peach, sun: kit.Hex(0xffe3a3), hills: kit.Hex(0x9a5572),
		crust: kit.Sand, earth: kit.Hex(0xc9824f), dust: kit.Sand, stars: 16, prop: cactus,
		skyline: func(x float64) float64 { return 0.5 + 0.3*math.Sin(x*1.3) + 0.2*math.Sin(x*2.9+1) },
	}
	arctic = look{
		zenith: kit.Ink, horizon: kit.Hex(0x4f86b5), sun: kit.Paper, hills: kit.Hex(0x263466),
		crust: kit.Paper, earth: kit.Hex(0x6fb1d9), dust: kit.Paper, stars: 60, aurora: true, prop: pine,
		skyline: func(x float64) float64 {
			return 2.4*math.Abs(x*0.75-math.Round(x*0.75)) + 0.7*math.Abs(x*2-math.Round(x*2))
		},
	}
	forest = look{
		zenith: kit.Hex(0x1d3b53), horizon: kit.Hex(0xe8d48f), sun: kit.Paper, hills: kit.Hex(0x24595a),
		crust: kit.Leaf, earth: kit.Hex(0x7a5347), dust: kit.Hex(0xd6f2b0), stars: 20, fireflies: true, prop: tree,
		skyline: func(x float64) float64 { return 0.5 + 0.3*math.Sin(x*1.7) + 0.3*math.Abs(math.Sin(x*math.Pi*2)) },
	}
	city = look{
		zenith: kit.Night, horizon: kit.Hex(0xe8799a), sun: kit.Hex(0xffe9d6), hills: kit.Hex(0x4b3a7a),
		crust: kit.Haze, earth: kit.Hex(0x35365f), dust: kit.Haze, stars: 40, windows: true, prop: lantern,
		skyline: func(x float64) float64 { return 1.3 * kit.Scatter(int(math.Floor(x*4))) },
	}
)

func xy(x, y float64) motion.Vec2 { return motion.Vec2{X: x, Y: y} }

// drawSky is all that lies behind the course, in a view's pixels.
func (l *look) drawSky(c *kit.Canvas, width, height float64, camera motion.Vec2, seconds float64) {
	c.Gradient(l.zenith, l.horizon, 0, 0, width, height*0.7)
	c.Box(l.horizon, 0, height*0.7-1, width, height*0.3+1, 0)
	for i := range int(float64(l.stars) * min(width*height/5e5, 1)) {
		y := kit.Scatter(i+100) * 0.45
		c.Disc(kit.Paper.Faded((0.9-1.8*y)*(0.7+0.3*math.Sin(seconds*2+float64(i)))), kit.Scatter(i)*width, y*height, 1+kit.Scatter(i+200))
	}
	sun := xy(width*0.68, height*0.38)
	if l.aurora {
		sun.Y = height * 0.2
		drawAurora(c, width, height, seconds)
	}
	c.Glow(l.sun.Faded(0.4), sun.X, sun.Y, sun.Y*0.95)
	c.Disc(l.sun, sun.X, sun.Y, sun.Y*0.2)
	for layer := 1.0; layer <= 3; layer++ {
		const step = 1.0 / 16
		unit, shift := height*(0.2+0.09*layer), camera.X*0.012*layer+7*layer
		base := height * (0.47 + 0.12*layer + 0.03*layer*math.Tanh(camera.Y/40))
		outline := []motion.Vec2{xy(width, height), xy(0, height)}
		for x := math.Floor(shift/step) * step; (x-step-shift)*unit < width; x += step {
			if l.windows {
				outline = append(outline, xy((x-shift)*unit, base-l.skyline(x-step)*height*0.17))
			}
			outline = append(outline, xy((x-shift)*unit, base-l.skyline(x)*height*0.17))
		}
		c.Polygon(l.horizon.Mix(l.hills, 0.1+0.28*layer), outline...)
	}
	for i := 0; l.fireflies && i < 22; i++ {
		x := kit.Scatter(i+300) - camera.X*0.012 + 0.02*math.Sin(seconds+float64(i))
		y := 0.3 + 0.65*kit.Scatter(i+400) + 0.02*math.Cos(seconds*1.3+float64(i))
		c.Glow(kit.Gold.Faded(0.6+0.4*math.Sin(seconds*3+float64(i))), (x-math.Floor(x))*width, y*height, 7)
	}
}

func drawAurora(c *kit.Canvas, width, height, seconds float64) {
	for band, colour := range []kit.Colour{kit.Leaf, kit.Sea} {
		var ribbon []motion.Vec2
		for x := -0.05; x < 1.1; x += 0.025 {
			b := float64(band)
			ribbon = append(ribbon, xy(x*width, height*(0.17+0.12*b+0.06*math.Sin(x*6+seconds*0.3+2*b)+0.02*math.Sin(x*13-seconds*0.5))))
		}
		for thickness := 0.02; thickness < 0.15; thickness += 0.025 {
			c.Line(colour.Faded(0.045), thickness*height, ribbon...)
		}
	}
}

func cactus(c *kit.Canvas, l *look) {
	green := kit.Moss.Mix(l.hills, 0.5)
	c.Line(green, 0.42, xy(0, -0.3), xy(0, 2))
	c.Line(green, 0.28, xy(-0.55, 1.5), xy(-0.55, 0.9), xy(0, 0.8))
	c.Line(green, 0.28, xy(0.55, 1.8), xy(0.55, 1.25), xy(0, 1.15))
}

func pine(c *kit.Canvas, l *look) {
	c.Line(kit.Night, 0.25, xy(0, -0.4), xy(0, 1))
	for tier := 0.0; tier < 3; tier++ {
		half, y := 1-0.24*tier, 0.5+0.7*tier
		c.Polygon(kit.Deep.Mix(l.crust, 0.13*tier), xy(-half, y), xy(half, y), xy(0, y+1.3))
	}
}

func tree(c *kit.Canvas, l *look) {
	c.Line(l.earth.Mix(kit.Ink, 0.25), 0.3, xy(0, -0.2), xy(0.1, 2.2))
	c.Ellipse(kit.Moss.Mix(kit.Ink, 0.15), -0.5, 2.3, 0.9, 0.7)
	c.Ellipse(kit.Moss, 0.4, 2.7, 1.1, 0.9)
	c.Ellipse(kit.Moss.Mix(l.crust, 0.5), 0.6, 3, 0.55, 0.38)
}

func lantern(c *kit.Canvas, _ *look) {
	c.Line(kit.Night, 0.11, xy(0, -0.2), xy(0, 2.5), xy(0.5, 2.5), xy(0.5, 2.2))
	c.Glow(kit.Gold.Faded(0.45), 0.5, 2, 1.3)
	c.Box(kit.Gold, 0.3, 1.72, 0.4, 0.52, 0.17)
}
