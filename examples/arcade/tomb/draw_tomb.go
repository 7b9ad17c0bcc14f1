package tomb

import (
	"math"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

var firelight = kit.Hex(0xff9d45)

// backWall is a far hall of pillars and carvings, which slides by more slowly than the floors.
func (c scene) backWall(p *plan) {
	size, dark := c.view.Size(), kit.Ink.Mix(p.masonry, 0.1)
	c.Gradient(dark.Mix(kit.Hex(0x090a16), 0.5), dark.Mix(kit.Night, 0.4), c.view.Min.X, c.view.Min.Y, size.X, size.Y)
	drift := c.view.Centre().Sub(xy(levelWidth/2.0, levelHeight/2)).Scale(0.3)
	pillar, carving := dark.Mix(p.masonry, 0.09), p.masonry.Faded(0.1)
	for i := floor((c.view.Min.X - drift.X) / 6); float64(i)*6+drift.X < c.view.Max.X+1; i++ {
		x := float64(i)*6 + drift.X
		c.Box(pillar, x-0.7, c.view.Min.Y, 1.4, size.Y, 0)
		c.Box(kit.Ink.Faded(0.25), x+0.3, c.view.Min.Y, 0.4, size.Y, 0)
		for j := floor((c.view.Min.Y - drift.Y) / 5); float64(j)*5+drift.Y < c.view.Max.Y; j++ {
			y := float64(j)*5 + drift.Y
			c.Box(pillar, x-0.95, y, 1.9, 0.4, 0)
			c.carving(carving, xy(x+3, y+2.5), kit.Scatter(i*31+j))
		}
	}
}

// carving is an eye, an ankh or a pyramid.
func (c scene) carving(colour kit.Colour, at motion.Vec2, which float64) {
	line := func(points ...motion.Vec2) {
		for i := range points {
			points[i] = points[i].Add(at)
		}
		c.Line(colour, 0.12, points...)
	}
	switch {
	case which < 0.33:
		line(xy(-0.9, 0), xy(-0.3, 0.4), xy(0.3, 0.4), xy(0.9, 0), xy(0.3, -0.4), xy(-0.3, -0.4), xy(-0.9, 0))
		c.Disc(colour, at.X, at.Y, 0.22)
	case which < 0.66:
		line(xy(-0.45, 0), xy(0.45, 0), xy(0, 0), xy(0, -0.9))
		c.Arc(colour, 0.12, at.X, at.Y+0.42, 0.3, 0, 2*math.Pi)
	default:
		line(xy(-0.8, -0.6), xy(0, 0.6), xy(0.8, -0.6), xy(-0.8, -0.6))
	}
}

// masonry draws each row's runs of like tiles in one piece, which keeps a frame small.
func (c scene) masonry(p *plan) {
	rock := p.masonry.Mix(kit.Ink, 0.55)
	for _, side := range [][4]float64{{-60, -60, 60.02, 150}, {levelWidth - 0.02, -60, 60, 150}, {-1, -60, 43, 60.02}, {-1, levelHeight - 0.02, 43, 60}} {
		c.Box(rock.Mix(kit.Ink, 0.6), side[0], side[1], side[2], side[3], 0)
	}
	left, right := max(floor(c.view.Min.X)-1, 0), min(floor(c.view.Max.X)+2, levelWidth)
	for y := max(floor(c.view.Min.Y), 0); y < min(floor(c.view.Max.Y)+2, levelHeight); y++ {
		runs := func(is func(x int) bool, draw func(x, y, width float64)) {
			for x := left; x < right; x++ {
				from := x
				for x < right && is(x) {
					x++
				}
				if x > from {
					draw(float64(from), float64(y), float64(x-from))
				}
			}
		}
		runs(func(x int) bool { return p.at(x, y) == stone && p.at(x, y-1) != stone }, func(x, y, width float64) {
			c.Gradient(kit.Ink.Faded(0), kit.Ink.Faded(0.55), x, y-0.7, width, 0.7)
		})
		runs(func(x int) bool { return p.at(x, y) == stone }, func(x, y, width float64) { c.Box(rock, x, y-0.02, width, 1.04, 0) })
		for x := left - left%2 - y%2; x < right; x += 2 {
			from, to := float64(x), float64(x+2)
			if x < 0 || p.at(x, y) != stone {
				from++
			}
			if x+1 >= levelWidth || p.at(x+1, y) != stone {
				to--
			}
			if to > from {
				c.Box(p.masonry.Mix(kit.Ink, 0.28+0.16*kit.Scatter(x*57+y)), from+0.05, float64(y)+0.05, to-from-0.1, 0.9, 0.1)
			}
		}
		runs(func(x int) bool { return p.at(x, y) == stone && p.at(x, y+1) != stone }, func(x, y, width float64) {
			c.Box(p.masonry.Mix(kit.Sand, 0.45), x-0.04, y+0.82, width+0.08, 0.18, 0.07)
		})
		runs(func(x int) bool { return p.at(x, y) == ledge }, func(x, y, width float64) {
			for _, end := range []float64{x + 0.5, x + width - 0.5} {
				c.Polygon(kit.Clay.Mix(kit.Ink, 0.5), xy(end-0.22, y+0.8), xy(end+0.22, y+0.8), xy(end, y+0.4))
			}
			c.Box(kit.Clay, x, y+0.74, width, 0.26, 0.08)
			c.Box(kit.Clay.Mix(kit.Sand, 0.55), x, y+0.91, width, 0.09, 0.04)
		})
	}
}

func (c scene) torches(p *plan) {
	for i, at := range p.torches {
		if !c.shows(at, 4) {
			continue
		}
		flicker := 0.6*math.Sin(c.seconds*9+float64(i)*2) + 0.4*math.Sin(c.seconds*23+float64(i))
		x, y := at.X, at.Y+0.75
		c.Glow(firelight.Faded(0.36+0.03*flicker), x, y, 4.2+0.15*flicker)
		c.Polygon(kit.Hex(0x4b2f2a), xy(x-0.17, y), xy(x+0.17, y), xy(x+0.05, y-0.7), xy(x-0.05, y-0.7))
		c.Polygon(firelight, xy(x-0.1, y), xy(x-0.21, y+0.22), xy(x+0.07*flicker, y+0.72+0.08*flicker), xy(x+0.21, y+0.22), xy(x+0.1, y))
		c.Ellipse(kit.Hex(0xfff0b0), x, y+0.2, 0.09, 0.17)
	}
}

// door is a gateway to the dusk outside, behind a slab that rises.
func (c scene) door(at motion.Vec2, open float64) {
	x, y := at.X, at.Y
	c.Glow(kit.Paper.Faded(0.4*open), x, y+1, 4)
	c.Box(kit.Sand.Mix(kit.Clay, 0.5), x-1.15, y, 2.3, 2.5, 0)
	c.Gradient(kit.Hex(0xffe9b0), kit.Hex(0xe8889a), x-0.85, y, 1.7, 2.2)
	c.Disc(kit.Paper, x+0.25, y+0.85, 0.3)
	c.Polygon(kit.Peach.Mix(kit.Clay, 0.4), xy(x-0.85, y), xy(x-0.85, y+0.4), xy(x-0.35, y+0.85), xy(x+0.6, y))
	if open < 1 {
		c.Box(kit.Dusk.Mix(kit.Clay, 0.35), x-0.86, y+2.2*open, 1.72, 2.2*(1-open), 0)
		c.carving(kit.Gold.Faded(0.7-3*open), xy(x, y+1.25+2.2*open), 0.5)
	}
	c.Box(kit.Sand, x-1.35, y+2.2, 2.7, 0.55, 0.1)
	c.Text(kit.Clay.Mix(kit.Ink, 0.4), kit.Font{Size: 0.42, Bold: true}, x, y+2.47, "EXIT")
}

func (c scene) flood(water float64) {
	if water <= 1 || water < c.view.Min.Y-1 {
		return
	}
	var surface []motion.Vec2
	left, right := max(c.view.Min.X-1, 1), min(c.view.Max.X+1, levelWidth-1)
	for i := range 49 {
		x := left + (right-left)*float64(i)/48
		surface = append(surface, xy(x, water+min(water-1, 1)*(0.11*math.Sin(x*1.1+c.seconds*3)+0.06*math.Sin(x*2.3-c.seconds*2))))
	}
	c.Polygon(kit.Deep.Faded(0.45), append(surface, xy(right, 1), xy(left, 1))...)
	c.Gradient(kit.Sea.Faded(0), kit.Sea.Faded(0.25), left, max(water-2.5, 1), right-left, min(water-1, 2.5))
	c.Line(kit.Sea.Mix(kit.Paper, 0.6), 0.1, surface...)
	for i := range 40 {
		at := xy(1+(levelWidth-2)*kit.Scatter(i)+0.15*math.Sin(c.seconds*3+float64(i)), 1+math.Mod(c.seconds*1.5+levelHeight*kit.Scatter(i+99), levelHeight))
		if at.Y < water-0.2 && c.shows(at, 0) {
			c.Disc(kit.Paper.Faded(0.25), at.X, at.Y, 0.06+0.08*kit.Scatter(i+7))
		}
	}
}
