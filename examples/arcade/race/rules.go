package race

import (
	"math"
	"time"

	"github.com/tandem/tandem/motion"
)

// A runner is one unit tall, and all of this is in units and seconds.
const (
	tick = time.Second / 60
	dt   = 1.0 / 60

	gravity, diveGravity  = 32.0, 64.0
	runSpeed, crawlSpeed  = 9.5, 3.5
	topSpeed              = 30.0
	drive, brake, airPush = 30.0, 45.0, 18.0
	// Feet take most of a slope's pull, and a slide none. So slide down a hill, and run up the next.
	footPull                  = 0.3
	footDrag, slideDrag       = 3.0, 1.2
	jumpSpeed, springSpeed    = 12.0, 23.0
	boostSpeed                = 22.0
	updraftSpeed, updraftLift = 13.0, 95.0
	// A foot that is less than ledgeGrace below a ledge gets onto it.
	ledgeGrace = 0.6

	// In ticks: how late and how early a jump may be pressed, and the pause after the finish.
	coyoteTicks, bufferTicks, bowTicks = 6, 7, 100
)

// keys are all that travels while a runner runs.
type keys struct{ Left, Right, Jump, Slide, Retry bool }

// A runner is a player's body. It holds its course and its clock, so a step needs nothing else
// and a slow machine's time is as good as a fast one's.
type runner struct {
	Pos, Vel motion.Vec2 `net:"min=-1000,max=1000"`
	Course   uint8
	// Strip is the ground under its feet, from 1, or 0 in the air.
	Strip uint8
	// Ticks have passed since the start line. Spare is the share of the last that came after the finish.
	Ticks               int32
	Spare               float64 `net:"min=0,max=1"`
	Finished            bool
	Coyote, Buffer, Bow uint8
	JumpHeld, RetryHeld bool
	Rising, Sliding     bool
	FacingLeft          bool
	// Snagged is set while something holds it back, and Cut for the tick of a retry.
	Snagged, Cut bool
}

func atStart(course uint8) runner {
	return runner{Pos: motion.Vec2{X: startLine - 3}, Course: course, Strip: 1}
}

func (r *runner) course() *course { return courses[int(r.Course)%len(courses)] }

// time is the run's so far.
func (r *runner) time() time.Duration {
	return time.Duration((float64(r.Ticks) - r.Spare) * float64(tick)).Round(time.Millisecond)
}

// pose has the clock too, so that the ghost is drawn at the same moment between two ticks.
func (r *runner) pose() motion.Pose {
	return motion.Pose{Position: r.Pos.Vec3(), Velocity: r.Vel.Vec3(), Teleport: r.Cut, Numbers: [4]float64{float64(r.Ticks)}}
}

// step is one tick, on every peer alike.
func (r *runner) step(k keys, _ time.Duration) {
	c, from := r.course(), r.Pos.X
	if k.Retry && !r.RetryHeld || r.Bow > bowTicks || !r.Finished && r.Pos.Y < c.floor(from) {
		*r = atStart(r.Course)
		r.Cut, r.RetryHeld, r.JumpHeld = true, k.Retry, k.Jump
		return
	}
	r.Cut, r.RetryHeld = false, k.Retry
	if r.Finished {
		k, r.Bow = keys{Left: r.Vel.X > 1}, r.Bow+1
	} else if k.Left != k.Right {
		r.FacingLeft = k.Left
	}
	r.Sliding = k.Slide
	r.jump(k.Jump)
	if r.Strip > 0 && int(r.Strip) <= len(c.strips) {
		r.run(c, k)
	} else {
		r.fly(c, k)
	}
	r.touch(c)
	if !r.Finished && (r.Ticks > 0 || r.Pos.X > startLine) {
		r.Ticks++
		if r.Pos.X >= c.finish {
			r.Finished, r.Spare = true, min((r.Pos.X-c.finish)/max(r.Pos.X-from, 0.001), 1)
		}
	}
}

func (r *runner) jump(held bool) {
	r.Coyote, r.Buffer = max(r.Coyote, 1)-1, max(r.Buffer, 1)-1
	if r.Strip > 0 {
		r.Coyote = coyoteTicks
	}
	if held && !r.JumpHeld {
		r.Buffer = bufferTicks
	}
	r.JumpHeld = held
	if r.Buffer > 0 && r.Coyote > 0 {
		r.Vel.Y = 0.6*max(r.Vel.Y, 0) + max(jumpSpeed, 0.4*r.Vel.Y+4)
		r.Strip, r.Buffer, r.Coyote, r.Rising = 0, 0, 0, true
	}
}

func (k keys) way() float64 {
	switch {
	case k.Left == k.Right:
		return 0
	case k.Left:
		return -1
	}
	return 1
}

// towards moves a speed by at most so much in a second.
func towards(speed, goal, rate float64) float64 {
	return speed + min(max(goal-speed, -rate*dt), rate*dt)
}

func along(slope float64) motion.Vec2 {
	return motion.Vec2{X: 1, Y: slope}.Scale(1 / math.Sqrt(1+slope*slope))
}

// run follows the ground, until that ends or curves away faster than the runner would fall.
func (r *runner) run(c *course, k keys) {
	ground := &c.strips[r.Strip-1]
	height, slope := ground.at(r.Pos.X)
	tangent, way := along(slope), k.way()
	speed, pull, cling := r.Vel.Dot(tangent), gravity*tangent.Y*dt, 2*gravity
	switch {
	case k.Slide && (way == 0 || speed*way > crawlSpeed):
		speed, cling = towards(speed-pull, 0, slideDrag*c.grip), 8*gravity
	case k.Slide:
		speed, cling = towards(speed, way*crawlSpeed, drive), 8*gravity
	case speed*way > runSpeed:
		speed = towards(speed-footPull*pull, way*runSpeed, footDrag*c.grip)
	case speed*way < 0:
		speed = towards(speed, 0, brake)
	default:
		speed = towards(speed-footPull*pull*math.Abs(way), way*runSpeed, drive)
	}
	speed = min(max(speed, -topSpeed), topSpeed)
	r.Vel = tangent.Scale(speed)
	r.Pos.Y = height
	r.move(c)
	height, slope = ground.at(r.Pos.X)
	if !ground.spans(r.Pos.X) || r.Pos.Y-cling*dt*dt/2 > height {
		r.Strip = 0
	} else if r.Vel.X != 0 {
		r.Pos.Y, r.Vel = height, along(slope).Scale(speed)
	} else {
		r.Pos.Y, r.Vel.Y = height, 0
	}
}

// fly falls, and keeps on landing the part of the speed that lies along the ground.
func (r *runner) fly(c *course, k keys) {
	if way := k.way(); way != 0 && r.Vel.X*way < runSpeed {
		r.Vel.X = towards(r.Vel.X, way*runSpeed, airPush)
	}
	pull := gravity
	if r.Rising = r.Rising && r.Vel.Y > 0; k.Slide || r.Rising && !k.Jump {
		pull = diveGravity
	}
	r.Vel.Y, r.Strip = max(r.Vel.Y-pull*dt, -topSpeed), 0
	from := r.Pos
	r.move(c)
	for i := range c.strips {
		ground := &c.strips[i]
		if !ground.spans(r.Pos.X) {
			continue
		}
		height, slope := ground.at(r.Pos.X)
		if r.Pos.Y > height || ground.floats && (from.Y < height-ledgeGrace || r.Vel.Y > slope*r.Vel.X) {
			continue
		}
		r.Pos.Y = height
		if r.Vel.Y <= slope*r.Vel.X {
			tangent := along(slope)
			r.Strip, r.Rising, r.Vel = uint8(i+1), false, tangent.Scale(min(max(r.Vel.Dot(tangent), -topSpeed), topSpeed))
		}
	}
}

// move stops at walls: the ends of the course, and the sides of solid ground.
func (r *runner) move(c *course) {
	to := r.Pos.Add(r.Vel.Scale(dt))
	blocked := to.X < 0 || to.X > c.finish+30
	for i := range c.strips {
		if ground := &c.strips[i]; !ground.floats && ground.spans(to.X) && !ground.spans(r.Pos.X) {
			height, _ := ground.at(to.X)
			blocked = blocked || max(to.Y, r.Pos.Y) < height-ledgeGrace
		}
	}
	if blocked {
		to.X, r.Vel.X = r.Pos.X, 0
	}
	r.Pos = to
}

func (r *runner) touch(c *course) {
	r.Snagged = false
	for i := range c.things {
		t := &c.things[i]
		if !t.holds(r.Pos) {
			continue
		}
		switch t.kind {
		case thorns, arch:
			if r.Snagged = t.kind == thorns || !r.Sliding || r.Strip == 0; r.Snagged {
				r.Vel.X = min(max(r.Vel.X, -crawlSpeed), crawlSpeed)
			}
		case boost:
			r.Vel.X = max(r.Vel.X, boostSpeed)
		case spring:
			r.Vel.Y, r.Strip, r.Coyote, r.Rising = springSpeed, 0, 0, false
		case updraft:
			r.Vel.Y, r.Strip, r.Rising = max(towards(r.Vel.Y, updraftSpeed, updraftLift), r.Vel.Y), 0, false
		}
	}
}
