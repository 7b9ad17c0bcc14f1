package lab

import (
	"fmt"
	"math"
	"time"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

var methodStyles = [methods]struct {
	name, trait string
	colour      kit.Colour
}{
	unsmoothed:   {"No smoothing", "late, and it jumps", kit.Coral},
	interpolated: {"Interpolated", "smooth, but later", kit.Sea},
	predicted:    {"Predicted", "on time, but a guess", kit.Leaf},
}

// draw fills the canvas to the right of left. heading is the ship's, smoothed.
func (p *panel) draw(c *kit.Canvas, left float64, b *bench, heading motion.Quat) {
	const gap = 6
	x, y, width := left+10, 30.0, c.Width-left-20
	c.Box(kit.Night, left, 0, c.Width-left, c.Height, 0)
	c.Text(kit.Paper, kit.Font{Size: 14, Align: kit.Left, Bold: true}, x, 16, "How others see you")
	c.Text(kit.Haze, kit.Font{Size: 11, Align: kit.Right}, x+width, 17, "white is your true ship")
	p.drawSliders(c, x, y, width, &b.link)
	y += 2*sliderHeight + 2
	if len(b.log) == 0 {
		return
	}
	room := c.Height - y - 4
	card := func(x, width, height float64, draw func(width, height float64)) {
		c.Push()
		c.Translate(x, y)
		c.Box(kit.Ink, 0, 0, width, height-gap, 8)
		c.Clip(0, 0, width, height-gap)
		draw(width, height-gap)
		c.Pop()
	}
	// The views share one scale, which fits the one that trails furthest.
	span := 22 + 1.3*max(b.log.mean(unsmoothed).offNow, b.log.mean(interpolated).offNow)
	for method := range methods {
		card(x, width, room*0.245, func(width, height float64) {
			b.log.drawView(c, width, height, method, heading, span, b.since)
			b.log.drawScore(c, width, height, method)
		})
		y += room * 0.245
	}
	card(x, width*0.58-gap, room*0.265, func(width, height float64) {
		b.log.drawPlot(c, width, height, "Error vs the ship now", func(s score) float64 { return s.offNow })
	})
	card(x+width*0.58, width*0.42, room*0.265, func(width, height float64) {
		b.log.drawPlot(c, width, height, "Jolt in a frame", func(s score) float64 { return s.jolt })
	})
}

// drawView looks down on the true ship as it flies to the right. A dot marks each place where the method has shown it.
func (l log) drawView(c *kit.Canvas, width, height float64, method int, heading motion.Quat, span float64, since time.Duration) {
	const distance = 80
	now, colour := &l[len(l)-1], methodStyles[method].colour
	// The camera lines up with the way that the ship has come, which is where the late ones are.
	nose := heading.Rotate(ahead)
	came := now.truth.Position.Sub(l.truthAt(max(now.views[interpolated].moment, since))).Add(nose.Scale(0.5))
	if axis := nose.Cross(came); axis.Len() > 1e-6 {
		heading = motion.AxisAngle(axis, math.Atan2(axis.Len(), nose.Dot(came))).Mul(heading)
	}
	turn := heading.Mul(motion.AxisAngle(up, -math.Pi/2)).Mul(motion.AxisAngle(xyz(1, 0, 0), 1.1))
	eye := now.truth.Position.Sub(turn.Rotate(ahead).Scale(distance))
	view := camera{c, eye, turn.Inverse(), xy(width*0.84, height*0.5), min(width/span, max(height-40, 10)/4.4) * distance}

	c.Push()
	defer c.Pop()
	c.Clip(0, 20, width, height-38)
	var path []motion.Vec3
	var dotted time.Duration
	for i := l.from(max(now.at-2*time.Second, since)); i < len(l); i++ {
		e := &l[i]
		path = append(path, e.truth.Position)
		if at := view.project(view.see(e.views[method].pose.Position)); e.live && at.X > 0 && e.views[method].moment > dotted+12*time.Millisecond {
			dotted = e.views[method].moment
			c.Disc(colour.Faded(0.8), at.X, at.Y, 2)
		}
	}
	view.wire(kit.Paper.Faded(0.3), 1, path...)
	truth, shown := now.truth, now.views[method].pose
	truth.Numbers, shown.Numbers = [4]float64{}, [4]float64{}
	view.drawShip(truth, kit.Paper, 0)
	if now.live {
		view.drawShip(shown, colour, 0)
	}
}

func (l log) drawScore(c *kit.Canvas, width, height float64, method int) {
	style, mean := methodStyles[method], l.mean(method)
	c.Text(style.colour, kit.Font{Size: 13, Align: kit.Left, Bold: true}, 9, 13, style.name)
	c.Text(kit.Haze, kit.Font{Size: 11, Align: kit.Left}, 118, 14, style.trait)
	then := fmt.Sprintf("%.2f m vs %.0f ms ago", mean.offThen, mean.age*1000)
	if method == predicted {
		then = "it aims at now"
	}
	c.Text(style.colour, kit.Font{Size: 12, Align: kit.Left, Bold: true}, 9, height-11, fmt.Sprintf("Error %.2f m vs now", mean.offNow))
	c.Text(kit.Haze, kit.Font{Size: 11, Align: kit.Right}, width-9, height-11, then)
}

// drawPlot has a line for each method, over the whole log.
func (l log) drawPlot(c *kit.Canvas, width, height float64, title string, measure func(score) float64) {
	var lines [methods][]motion.Vec2
	highest, now := 0.0, l[len(l)-1].at
	for i := range l {
		for method := 0; method < methods && l[i].live; method++ {
			value := measure(l[i].views[method].score)
			highest = max(highest, value)
			lines[method] = append(lines[method], xy(1-float64(now-l[i].at)/float64(logSpan), value))
		}
	}
	// The axis goes by doubles, so that it does not keep moving.
	top := math.Exp2(math.Ceil(math.Log2(max(highest, 1))))
	left, floor, tall := 36.0, height-8, height-38
	c.Text(kit.Paper, kit.Font{Size: 11, Align: kit.Left, Bold: true}, 9, 13, title)
	for _, share := range []float64{0, 0.5, 1} {
		c.Line(kit.Dusk.Faded(0.6), 1, xy(left, floor-share*tall), xy(width-6, floor-share*tall))
		c.Text(kit.Haze, kit.Font{Size: 10, Align: kit.Right}, left-4, floor-share*tall, fmt.Sprintf("%g m", share*top))
	}
	for method, line := range lines {
		for i, p := range line {
			line[i] = xy(left+p.X*(width-6-left), floor-p.Y/top*tall)
		}
		c.Line(methodStyles[method].colour.Faded(0.9), 1.3, line...)
	}
}
