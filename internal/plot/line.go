package plot

import (
	"fmt"
	"math"
	"strings"
)

// A Line joins points in their order.
type Line struct {
	Pen    Pen
	Points []Point
	// Dots shows each point.
	Dots bool
}

// A Point is a pair of values.
type Point struct{ X, Y float64 }

// Gap lifts the pen between two points of a line.
var Gap = Point{math.NaN(), math.NaN()}

func (p Point) isGap() bool { return math.IsNaN(p.X + p.Y) }

// mostPoints of a line are drawn, which bounds the size of the file.
const mostPoints = 2000

func (l Line) draw(c *canvas, v view) {
	points := make([]Point, len(l.Points))
	for i, p := range l.Points {
		points[i] = v.place(p)
	}
	spacing := 2.0 // pixels
	if l.Dots {
		spacing = 0.2
	}
	for points = thin(points, spacing); len(points) > mostPoints; points = thin(points, spacing) {
		spacing *= 1.5
	}
	var path, dots strings.Builder
	command := "M"
	for _, p := range points {
		if p.isGap() {
			command = "M"
			continue
		}
		fmt.Fprintf(&path, "%s%.1f %.1f", command, p.X, p.Y)
		fmt.Fprintf(&dots, "M%.1f %.1fh.01", p.X, p.Y)
		command = " "
	}
	c.printf(`<path d="%s" %s/>`, path.String(), l.Pen.attributes())
	if l.Dots {
		c.printf(`<path d="%s" %s/>`, dots.String(), Pen{l.Pen.Colour, l.Pen.Width + 3}.attributes())
	}
}

// thin drops, in place, each point that is within spacing of the one kept before it,
// and all but the first of the gaps between two that are kept.
func thin(points []Point, spacing float64) []Point {
	kept, last, lifted := points[:0], Gap, false
	for _, p := range points {
		switch {
		case p.isGap():
			lifted = len(kept) > 0
		case last.isGap() || math.Hypot(p.X-last.X, p.Y-last.Y) >= spacing:
			if lifted {
				kept = append(kept, Gap)
			}
			kept, last, lifted = append(kept, p), p, false
		}
	}
	return kept
}
