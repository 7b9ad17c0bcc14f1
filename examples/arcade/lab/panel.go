package lab

import (
	"fmt"
	"math"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

// A slider sets one of the link's figures.
type slider struct {
	name, unit        string
	least, most, step int
	of                func(*link) *int
}

var sliders = [...]slider{
	{"Rate", " a second", 2, 60, 1, func(l *link) *int { return &l.rate }},
	{"Delay", " ms", 0, 500, 10, func(l *link) *int { return &l.delay }},
	{"Jitter", " ms", 0, 200, 5, func(l *link) *int { return &l.jitter }},
	{"Loss", "%", 0, 50, 1, func(l *link) *int { return &l.loss }},
}

// The panel is the bench's part of the screen.
type panel struct {
	// tracks are the sliders' left ends as last drawn, and length is that of each.
	tracks [len(sliders)]motion.Vec2
	length float64
	// dragged is the slider in hand, from 1.
	dragged int
}

const sliderHeight = 38

func (p *panel) point(pointer kit.Pointer, l *link) {
	for i, track := range p.tracks {
		if d := pointer.At.Sub(track); pointer.Pressed && p.length > 0 && d.X > -9 && d.X < p.length+9 && d.Y > -24 && d.Y <= sliderHeight-24 {
			p.dragged = i + 1
		}
	}
	if !pointer.Down && !pointer.Pressed {
		p.dragged = 0
	}
	if p.dragged > 0 {
		s, share := sliders[p.dragged-1], min(max((pointer.At.X-p.tracks[p.dragged-1].X)/p.length, 0), 1)
		*s.of(l) = s.least + s.step*int(math.Round(share*float64(s.most-s.least)/float64(s.step)))
	}
}

func (p *panel) drawSliders(c *kit.Canvas, x, y, width float64, l *link) {
	p.length = max(width/2-20, 1)
	for i, s := range sliders {
		at, value := xy(x+8+(width/2+4)*float64(i%2), y+24+sliderHeight*float64(i/2)), *s.of(l)
		filled, knob := p.length*float64(value-s.least)/float64(s.most-s.least), 7.0
		if p.tracks[i] = at; p.dragged == i+1 {
			knob = 9
		}
		c.Text(kit.Haze, kit.Font{Size: 12, Align: kit.Left}, at.X, at.Y-16, s.name)
		c.Text(kit.Paper, kit.Font{Size: 12, Align: kit.Right, Bold: true}, at.X+p.length, at.Y-16, fmt.Sprint(value, s.unit))
		c.Line(kit.Dusk, 4, at, at.Add(xy(p.length, 0)))
		c.Line(kit.Gold, 4, at, at.Add(xy(filled, 0)))
		c.Disc(kit.Paper, at.X+filled, at.Y, knob)
	}
}
