package kit

import "github.com/tandem/tandem/motion"

// A Canvas notes what a frame draws, for a page to paint in one call. Its origin is the top left
// corner, and Y goes down until a transform says otherwise.
type Canvas struct {
	// Width and Height are in CSS pixels.
	Width, Height float64
	// Ops is each op's number and then its arguments. Texts are those that ops name by index.
	Ops   []float32
	Texts []string
}

// The ops, as paint.js knows them. A colour is two numbers: 0xRRGGBB and the opacity.
const (
	opPush = iota
	opPop
	opTranslate // x y
	opScale     // x y
	opRotate    // radians
	opClip      // x y width height
	opFade      // opacity
	opBox       // colour x y width height radius
	opGradient  // colour colour x y width height
	opEllipse   // colour x y radiusX radiusY
	opArc       // colour thickness x y radius from to
	opPolygon   // colour count points
	opLine      // colour thickness count points
	opText      // colour size align bold x y index
	opGlow      // colour x y radius
)

// Reset starts a frame.
func (c *Canvas) Reset(width, height float64) {
	c.Width, c.Height, c.Ops, c.Texts = width, height, c.Ops[:0], c.Texts[:0]
}

func (c *Canvas) add(numbers ...float64) {
	for _, n := range numbers {
		c.Ops = append(c.Ops, float32(n))
	}
}

func (c *Canvas) paint(op float64, colour Colour, numbers ...float64) {
	c.add(op, float64(colour.RGB), colour.Opacity)
	c.add(numbers...)
}

// Push keeps the transform, the clip and the opacity, until Pop brings them back.
func (c *Canvas) Push() { c.add(opPush) }

// Pop undoes all since the last Push.
func (c *Canvas) Pop() { c.add(opPop) }

// Translate moves the origin.
func (c *Canvas) Translate(x, y float64) { c.add(opTranslate, x, y) }

// Scale stretches the axes. Text stays upright under a negative Y.
func (c *Canvas) Scale(x, y float64) { c.add(opScale, x, y) }

// Rotate turns the X axis towards the Y axis.
func (c *Canvas) Rotate(radians float64) { c.add(opRotate, radians) }

// Clip keeps what follows inside a box.
func (c *Canvas) Clip(x, y, width, height float64) { c.add(opClip, x, y, width, height) }

// Fade multiplies the opacity of what follows.
func (c *Canvas) Fade(opacity float64) { c.add(opFade, opacity) }

// Box fills a rectangle whose corners have a radius.
func (c *Canvas) Box(colour Colour, x, y, width, height, radius float64) {
	c.paint(opBox, colour, x, y, width, height, radius)
}

// Gradient fills a rectangle that goes from one colour at y to another at y + height.
func (c *Canvas) Gradient(from, to Colour, x, y, width, height float64) {
	c.paint(opGradient, from, float64(to.RGB), to.Opacity, x, y, width, height)
}

// Disc fills a circle.
func (c *Canvas) Disc(colour Colour, x, y, radius float64) { c.Ellipse(colour, x, y, radius, radius) }

// Ellipse fills one.
func (c *Canvas) Ellipse(colour Colour, x, y, radiusX, radiusY float64) {
	c.paint(opEllipse, colour, x, y, radiusX, radiusY)
}

// Glow fills a circle that fades to nothing at its rim.
func (c *Canvas) Glow(colour Colour, x, y, radius float64) { c.paint(opGlow, colour, x, y, radius) }

// Arc strokes a circle from one angle to a greater one.
func (c *Canvas) Arc(colour Colour, thickness, x, y, radius, from, to float64) {
	c.paint(opArc, colour, thickness, x, y, radius, from, to)
}

// Polygon fills one.
func (c *Canvas) Polygon(colour Colour, points ...motion.Vec2) {
	c.paint(opPolygon, colour)
	c.points(points)
}

// Line strokes through the points, with round ends.
func (c *Canvas) Line(colour Colour, thickness float64, points ...motion.Vec2) {
	c.paint(opLine, colour, thickness)
	c.points(points)
}

func (c *Canvas) points(points []motion.Vec2) {
	c.add(float64(len(points)))
	for _, p := range points {
		c.add(p.X, p.Y)
	}
}

// A Font says how text is set. Size is in the present units.
type Font struct {
	Size  float64
	Align Align
	Bold  bool
}

// An Align says which part of a text is at its x. Its middle is always at its y.
type Align int

// The aligns.
const (
	Centre Align = iota
	Left
	Right
)

// Text draws one line.
func (c *Canvas) Text(colour Colour, font Font, x, y float64, text string) {
	bold := 0.0
	if font.Bold {
		bold = 1
	}
	c.paint(opText, colour, font.Size, float64(font.Align), bold, x, y, float64(len(c.Texts)))
	c.Texts = append(c.Texts, text)
}
