package race

import (
	"math"
	"math/rand/v2"
	"testing"
)

func on(c *course, x float64) runner {
	for level := range courses {
		if courses[level] != c {
			continue
		}
		r := atStart(uint8(level))
		for i := range c.strips {
			if c.strips[i].spans(x) {
				r.Pos.X, r.Strip = x, uint8(i+1)
				r.Pos.Y, _ = c.strips[i].at(x)
			}
		}
		return r
	}
	panic("no such course")
}

// hold steps until done, or for ten seconds.
func (r *runner) hold(k keys, done func() bool) {
	for i := 0; i < 600 && !done(); i++ {
		r.step(k, 0)
	}
}

func TestASlideDownhillGainsMoreThanARunAndARampCarriesItIntoTheAir(t *testing.T) {
	var speeds, heights [2]float64
	for i, slide := range []bool{false, true} {
		r := on(courses[0], 35)
		r.Vel.X = runSpeed
		r.hold(keys{Right: true, Slide: slide}, func() bool { return r.Pos.X > 52 })
		speeds[i] = r.Vel.X
		r.hold(keys{Right: true}, func() bool { return r.Strip == 0 })
		lip := r.Pos.Y
		r.hold(keys{Right: true}, func() bool { return r.Vel.Y <= 0 })
		heights[i] = r.Pos.Y - lip
	}
	if speeds[0] <= runSpeed || speeds[1] < 1.5*speeds[0] {
		t.Errorf("at the foot of the hill a run has %.1f and a slide %.1f", speeds[0], speeds[1])
	}
	if heights[1] < 0.7 || heights[1] < 2*heights[0] {
		t.Errorf("with no jump, the ramp throws a run %.2f high and a slide %.2f", heights[0], heights[1])
	}
}

func TestAHeldJumpGoesHigherThanATap(t *testing.T) {
	height := func(held bool) float64 {
		r := atStart(0)
		r.step(keys{Jump: true}, 0)
		r.hold(keys{Jump: held}, func() bool { return r.Vel.Y <= 0 })
		return r.Pos.Y
	}
	if tap, held := height(false), height(true); held < 1.6*tap || tap < 1 {
		t.Errorf("a tap goes %.2f high and a held jump %.2f", tap, held)
	}
}

func TestAJumpMayBeALittleLateButNoMore(t *testing.T) {
	for late, jumps := range map[int]bool{4: true, 10: false} {
		r := on(courses[3], 12)
		r.hold(keys{Right: true}, func() bool { return r.Strip == 0 })
		for range late {
			r.step(keys{Right: true}, 0)
		}
		if r.step(keys{Right: true, Jump: true}, 0); r.Vel.Y > 0 != jumps {
			t.Errorf("a jump %d ticks past the edge leaves it rising at %.1f", late, r.Vel.Y)
		}
	}
}

func TestAJumpPressedJustBeforeLandingIsMadeOnLanding(t *testing.T) {
	r := atStart(0)
	r.Strip, r.Pos.Y, r.Vel.Y = 0, 0.6, -10
	for range 8 {
		r.step(keys{Jump: true}, 0)
	}
	if r.Vel.Y <= 0 {
		t.Errorf("the runner is %+v", r)
	}
}

func TestAnArchStopsARunAndNotASlide(t *testing.T) {
	for _, slide := range []bool{false, true} {
		low := courses[1].things[0]
		r := on(courses[1], low.x-1)
		r.Vel.X = 20
		r.hold(keys{Right: true, Slide: slide}, func() bool { return r.Pos.X > low.x+low.width })
		if r.Vel.X > 19 != slide {
			t.Errorf("with slide %v it comes out at %.1f", slide, r.Vel.X)
		}
	}
}

func TestAFallStartsTheRunAgain(t *testing.T) {
	r := on(courses[3], 12)
	r.hold(keys{Right: true, Slide: true}, func() bool { return r.Cut })
	if !r.Cut || r.Pos != atStart(3).Pos || r.Ticks != 0 || r.Course != 3 {
		t.Errorf("after crawling off the roof the runner is %+v", r)
	}
}

func TestNoKeysPassTheTopSpeedOrGetInsideTheGround(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, c := range courses {
		for range 100 {
			r, k := on(c, random.Float64()*c.finish), keys{}
			for range 600 {
				if random.IntN(12) == 0 {
					k = keys{Left: random.IntN(5) == 0, Right: random.IntN(5) > 0, Jump: random.IntN(3) == 0, Slide: random.IntN(2) == 0}
				}
				was := r
				if r.step(k, 0); !r.Cut && !(math.Abs(r.Pos.X-was.Pos.X) <= topSpeed*dt+1e-9) {
					t.Fatalf("on %s, %+v took %+v to %+v", c.name, k, was, r)
				}
				for i := range c.strips {
					if height, _ := c.strips[i].at(r.Pos.X); !c.strips[i].floats && c.strips[i].spans(r.Pos.X) && r.Pos.Y < height-ledgeGrace {
						t.Fatalf("on %s, %+v took %+v into the ground", c.name, k, was)
					}
				}
			}
		}
	}
}

func TestABodyWithNoSuchCourseOrGroundStillSteps(t *testing.T) {
	r := runner{Course: 255, Strip: 255, Pos: xy(-1000, 1000)}
	if r.step(keys{}, 0); r.Pos.Y >= 1000 {
		t.Errorf("it hangs at %v", r.Pos)
	}
}
