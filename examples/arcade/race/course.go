package race

import (
	"math"

	"github.com/tandem/tandem/motion"
)

// startLine is where every course's clock starts.
const startLine = 6.0

// A course is a level. It never changes once it is laid out.
type course struct {
	name, hint string
	look       *look
	// grip scales the ground's drag: ice has little.
	grip   float64
	strips []strip
	things []thing
	// halfway is a flat place at which a sprint ends.
	halfway, finish float64
	// floors has, for each unit of length, the height below which a runner has fallen.
	floors []float64
}

func (c *course) floor(x float64) float64 { return c.floors[min(max(int(x), 0), len(c.floors)-1)] }

// A strip is unbroken ground. One that floats can be jumped through from below.
type strip struct {
	from, to float64
	curves   []curve
	floats   bool
}

// A curve is a cubic from x: its height, its slope, and two more coefficients.
type curve struct{ x, height, slope, square, cube float64 }

func (s *strip) spans(x float64) bool { return x >= s.from && x <= s.to }

// at is the ground at x, or at the nearer end.
func (s *strip) at(x float64) (height, slope float64) {
	x = min(max(x, s.from), s.to)
	i := len(s.curves) - 1
	for s.curves[i].x > x {
		i--
	}
	c := &s.curves[i]
	u := x - c.x
	return c.height + u*(c.slope+u*(c.square+u*c.cube)), c.slope + u*(2*c.square+3*u*c.cube)
}

// A thing acts on the runners whose feet are in its box.
type thing struct {
	kind                thingKind
	x, y, width, height float64
}

type thingKind int

const (
	thorns thingKind = iota // jump over them
	arch                    // slide under it
	boost
	spring
	updraft
)

func (t *thing) holds(p motion.Vec2) bool {
	return p.X >= t.x && p.X <= t.x+t.width && p.Y >= t.y-0.1 && p.Y <= t.y+t.height
}

// A pen lays a course out from left to right.
type pen struct {
	course
	x, y float64
}

func begin(c course) *pen {
	p := &pen{course: c, x: -40}
	return p.gap(0, 0).flat(50)
}

func (p *pen) curve(length, rise, square, cube float64) *pen {
	s := &p.strips[len(p.strips)-1]
	s.curves = append(s.curves, curve{p.x, p.y, 0, square, cube})
	p.x, p.y = p.x+length, p.y+rise
	s.to = p.x
	return p
}

func (p *pen) flat(length float64) *pen { return p.curve(length, 0, 0, 0) }

// hill is level at both ends.
func (p *pen) hill(length, rise float64) *pen {
	return p.curve(length, rise, 3*rise/(length*length), -2*rise/(length*length*length))
}

// ramp is steepest at its end, where a gap follows.
func (p *pen) ramp(length, rise float64) *pen { return p.curve(length, rise, rise/(length*length), 0) }

// gap leaps to new ground.
func (p *pen) gap(length, rise float64) *pen {
	p.x, p.y = p.x+length, p.y+rise
	p.strips = append(p.strips, strip{from: p.x, to: p.x})
	return p
}

// island is a gap after which the ground floats.
func (p *pen) island(length, rise float64) *pen {
	p.gap(length, rise).strips[len(p.strips)-1].floats = true
	return p
}

// put lays flat ground with a thing on it.
func (p *pen) put(kind thingKind) *pen {
	size := [...]motion.Vec2{thorns: {X: 1.8, Y: 0.7}, arch: {X: 3, Y: 5.5}, boost: {X: 3, Y: 0.4}, spring: {X: 2.4, Y: 0.5}}[kind]
	p.things = append(p.things, thing{kind, p.x, p.y, size.X, size.Y})
	return p.flat(size.X)
}

// wind blows up through the gap that comes next, to so far above here.
func (p *pen) wind(length, rise float64) *pen {
	p.things = append(p.things, thing{updraft, p.x + 1, p.y - 6, length - 2, rise + 6})
	return p
}

func (p *pen) half() *pen {
	p.halfway = p.x
	return p
}

func (p *pen) end() *course {
	p.finish = p.x
	p.flat(80)
	for x := 0.0; x < p.x; x++ {
		lowest := math.Inf(1)
		for i := range p.strips {
			if s := &p.strips[i]; x > s.from-20 && x < s.to+20 {
				height, _ := s.at(x)
				lowest = min(lowest, height)
			}
		}
		p.floors = append(p.floors, lowest-7)
	}
	return &p.course
}
