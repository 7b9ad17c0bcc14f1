package plot

import (
	"fmt"
	"slices"
)

// A Panel is one chart.
type Panel struct {
	Title, XLabel, YLabel string
	Scale                 Scale
	// Later lines are drawn over earlier ones.
	Lines []Line
	// Marks are places to put a ring around.
	Marks []Point
}

// A Scale is how a panel's values become distances.
type Scale int

const (
	// Map has one scale for both axes, so shapes are true.
	Map Scale = iota
	// LogY gives each power of ten the same height. Every Y must be above 0.
	LogY
)

// The room around a panel's frame and between its ticks, in pixels.
const (
	titleHeight, footHeight = 28, 42
	leastGutter             = 52
	xTickGap, yTickGap      = 55, 30
)

// A view places a panel's values on the page.
type view struct {
	box
	x, y axis
}

func (v view) place(p Point) Point {
	return Point{v.left + v.width*v.x.share(p.X), v.top + v.height*(1-v.y.share(p.Y))}
}

// view fits the panel's points into the area, with a gutter for the labels on the left.
func (p Panel) view(area box, gutter float64) view {
	v := view{
		box{area.left + gutter, area.top + titleHeight, area.width - gutter, area.height - titleHeight - footHeight},
		emptyAxis(false), emptyAxis(p.Scale == LogY),
	}
	for _, line := range append(slices.Clip(p.Lines), Line{Points: p.Marks}) {
		for _, point := range line.Points {
			if !point.isGap() {
				v.x.include(point.X)
				v.y.include(point.Y)
			}
		}
	}
	v.x.settle()
	v.y.settle()
	if p.Scale == Map {
		const padding = 1.12
		perPixel := padding * max(v.x.span()/v.width, v.y.span()/v.height)
		v.x.stretch(perPixel * v.width)
		v.y.stretch(perPixel * v.height)
	}
	return v
}

func (p Panel) draw(c *canvas, area box) {
	v := p.view(area, leastGutter)
	v = p.view(area, max(leastGutter, 26+widestLabel(v.y.ticks(v.height/yTickGap))))
	bottom := v.top + v.height
	faint := func(anchor string) string { return fmt.Sprintf(`text-anchor="%s" fill="%s"`, anchor, faintInk) }
	grid := ""
	for _, t := range v.x.ticks(v.width / max(xTickGap, 24+widestLabel(v.x.ticks(v.width/xTickGap)))) {
		x := v.left + v.width*v.x.share(t.value)
		grid += fmt.Sprintf("M%.1f %.0fV%.0f", x, v.top, bottom)
		c.text(x, bottom+16, faint("middle"), t.label)
	}
	for _, t := range v.y.ticks(v.height / yTickGap) {
		y := v.top + v.height*(1-v.y.share(t.value))
		grid += fmt.Sprintf("M%.0f %.1fh%.0f", v.left, y, v.width)
		c.text(v.left-6, y+4, faint("end"), t.label)
	}
	c.printf(`<path d="%s" stroke="%s"/>`, grid, gridInk)
	c.printf(`<rect x="%.0f" y="%.0f" width="%.0f" height="%.0f" fill="none" stroke="#afb8c1"/>`, v.left, v.top, v.width, v.height)
	c.text(v.left, v.top-9, `font-weight="600"`, p.Title)
	c.text(v.left+v.width/2, bottom+33, faint("middle"), p.XLabel)
	c.text(-(v.top + v.height/2), area.left+10, faint("middle")+` transform="rotate(-90)"`, p.YLabel)
	for _, line := range p.Lines {
		line.draw(c, v)
	}
	for _, mark := range p.Marks {
		at := v.place(mark)
		// A halo sets the ring off from dense lines.
		for _, pen := range []Pen{{"#fff", 3.5}, {ink, 1.3}} {
			c.printf(`<circle cx="%.1f" cy="%.1f" r="9" %s/>`, at.X, at.Y, pen.attributes())
		}
	}
}
