package race

import (
	"math"
	"slices"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

// A window is the part of the world that a view shows.
type window struct{ left, right, bottom float64 }

func (w window) shows(from, to float64) bool { return to > w.left-2 && from < w.right+2 }

// groundAt is the height of the ground under x, if there is any.
func (c *course) groundAt(x float64) (height, slope float64, found bool) {
	for i := range c.strips {
		if c.strips[i].spans(x) {
			height, slope = c.strips[i].at(x)
			return height, slope, true
		}
	}
	return 0, 0, false
}

func (c *course) draw(canvas *kit.Canvas, w window, seconds float64) {
	for n := int(math.Floor(w.left/9)) - 1; float64(n)*9 < w.right+2; n++ {
		x := (float64(n) + 0.7*kit.Scatter(n)) * 9
		near := func(t thing) bool { return x > t.x-2 && x < t.x+t.width+2 }
		if y, _, found := c.groundAt(x); found && math.Abs(x-startLine) > 3 && !slices.ContainsFunc(c.things, near) {
			size := 0.8 + 0.5*kit.Scatter(n+50)
			canvas.Push()
			canvas.Translate(x, y)
			canvas.Scale(size, size)
			c.look.prop(canvas, c.look)
			canvas.Pop()
		}
	}
	c.drawGate(canvas, w, startLine, "START")
	c.drawGate(canvas, w, c.finish, "FINISH")
	for i := range c.things {
		if t := &c.things[i]; w.shows(t.x, t.x+t.width) {
			t.draw(canvas, c.look, seconds)
		}
	}
	for i := range c.strips {
		if s := &c.strips[i]; w.shows(s.from, s.to) {
			s.draw(canvas, c.look, w)
		}
	}
}

func (s *strip) draw(c *kit.Canvas, l *look, w window) {
	var top []motion.Vec2
	for x, end := max(s.from, math.Floor(w.left)-1), min(s.to, math.Ceil(w.right)+1); ; x += 0.5 {
		y, _ := s.at(min(x, end))
		if top = append(top, xy(min(x, end), y)); x >= end {
			break
		}
	}
	// band fills from the surface down by a depth, which on an island narrows to its ends.
	band := func(colour kit.Colour, depth, wave float64) {
		outline := slices.Clone(top)
		for _, p := range slices.Backward(top) {
			down := depth + wave*math.Sin(p.X*0.6+depth)
			if s.floats {
				down = min(down*0.45, 2.6+0.3*math.Sin(p.X*1.7)) * math.Sqrt(min(p.X-s.from+0.05, s.to-p.X+0.05, 3)/3)
			}
			outline = append(outline, xy(p.X, p.Y-down))
		}
		c.Polygon(colour, outline...)
	}
	band(l.earth.Mix(kit.Night, 0.5), 80, 0)
	if l.windows {
		band(l.earth, 0.9, 0)
		s.drawWindows(c, w)
	} else {
		band(l.earth.Mix(kit.Night, 0.32), 6, 0.6)
		band(l.earth.Mix(kit.Night, 0.16), 3.4, 0.4)
		band(l.earth, 1.5, 0.25)
	}
	for i := range top {
		top[i].Y -= 0.17
	}
	c.Line(l.crust, 0.38, top...)
}

func (s *strip) drawWindows(c *kit.Canvas, w window) {
	for x := s.from + 1; x < min(s.to-1.5, w.right); x += 2.4 {
		roof, _ := s.at(x)
		for y := math.Floor(roof/2.4)*2.4 - 2.8; x > w.left-2 && y > w.bottom-1.2; y -= 2.4 {
			pane := kit.Ink.Faded(0.35)
			if kit.Scatter(int(x*7)*131+int(math.Round(y*5))) < 0.35 {
				pane = kit.Gold.Faded(0.6)
			}
			c.Box(pane, x, y, 0.8, 1.1, 0.12)
		}
	}
}

func (c *course) drawGate(canvas *kit.Canvas, w window, x float64, text string) {
	if !w.shows(x-2, x+2) {
		return
	}
	y, _, _ := c.groundAt(x)
	canvas.Line(kit.Paper, 0.14, xy(x, y-0.1), xy(x, y+4.4))
	canvas.Box(kit.Ink, x-1.5, y+3.3, 3, 1.2, 0.15)
	for i := range 10 {
		canvas.Box(kit.Paper, x-1.5+0.3*float64(i), y+3.3+0.22*float64(i%2), 0.3, 0.22, 0)
	}
	canvas.Text(kit.Gold, kit.Font{Size: 0.6, Bold: true}, x, y+4.1, text)
}

func (t *thing) draw(c *kit.Canvas, l *look, seconds float64) {
	middle := t.x + t.width/2
	switch t.kind {
	case thorns:
		for i := range 5 {
			x := t.x + t.width*(float64(i)+0.5)/5
			c.Polygon(kit.Coral.Mix(kit.Ink, 0.3*float64(i%2)), xy(x-0.28, t.y-0.1), xy(x+0.28, t.y-0.1), xy(x+(x-middle)*0.25, t.y+0.85-0.25*float64(i%2)))
		}
	case arch:
		stone := l.earth.Mix(l.crust, 0.35)
		c.Box(stone.Mix(kit.Ink, 0.55), t.x+0.25, t.y-0.1, t.width-0.5, 1.2, 0)
		c.Box(stone, t.x, t.y+0.75, t.width, t.height-0.75, 0.35)
		c.Box(l.crust, t.x-0.15, t.y+t.height-0.45, t.width+0.3, 0.55, 0.27)
		for i := range 2 {
			y := t.y + 1.9 + 0.7*float64(i) + 0.1*math.Sin(seconds*6)
			c.Line(kit.Gold, 0.24, xy(middle-0.6, y+0.2), xy(middle, y-0.3), xy(middle+0.6, y+0.2))
		}
	case boost:
		c.Glow(kit.Sea.Faded(0.45), middle, t.y, 2.2)
		c.Box(kit.Sea, t.x, t.y-0.1, t.width, 0.24, 0.1)
		for i := range 3 {
			x := t.x + 0.5 + 0.9*float64(i)
			c.Line(kit.Sea.Mix(kit.Paper, 0.5+0.5*math.Sin(seconds*9-float64(i)*1.5)), 0.18, xy(x, t.y+0.35), xy(x+0.35, t.y+0.65), xy(x, t.y+0.95))
		}
	case spring:
		c.Box(kit.Sand, middle-0.3, t.y-0.1, 0.6, 0.5, 0.1)
		c.Ellipse(kit.Coral, middle, t.y+0.5, t.width/2, 0.33+0.04*math.Sin(seconds*7))
		for i := -1.0; i <= 1; i++ {
			c.Ellipse(kit.Paper, middle+0.65*i, t.y+0.63-0.1*i*i, 0.17, 0.09)
		}
	case updraft:
		for i := range int(t.width * 2) {
			rise := math.Mod(kit.Scatter(i+70)+seconds*0.7, 1)
			x, y := t.x+t.width*kit.Scatter(i), t.y+t.height*rise
			c.Line(kit.Paper.Faded(0.55*math.Sin(rise*math.Pi)), 0.09, xy(x, y), xy(x+0.12, y+0.7), xy(x, y+1.4))
		}
	}
}
