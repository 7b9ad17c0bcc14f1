package race

import (
	"math"
	"math/rand/v2"
)

// A bot runs by habit. A few times a second it also imagines doing something else for a
// moment, as far ahead as a screen shows, and does what gets furthest.
type bot struct {
	// skill is from 0 to 1. With less, it is careless more often.
	skill float64
	// careless is set while it cannot be bothered to slide, or to look for more than a safe way.
	careless bool
	whim     whim
	// thought is the run's tick at which it last did, and furthest is how far the run has got.
	thought, gained int32
	furthest        float64
}

type whim int

const (
	habit whim = iota
	leap
	stayDown
	dive
	holdBack
	whims
)

const thinkTicks, foresightTicks, patienceTicks = 10, 84, 240

func (b *bot) keys(r *runner, random *rand.Rand) keys {
	if r.Ticks == 0 || r.Pos.X > b.furthest {
		b.furthest, b.gained = r.Pos.X, r.Ticks
	}
	if r.Ticks-b.gained > patienceTicks {
		return keys{Retry: true}
	}
	if r.Ticks < b.thought || r.Ticks >= b.thought+thinkTicks {
		if random.IntN(4) == 0 {
			b.careless = random.Float64() > b.skill
		}
		b.thought, b.whim = r.Ticks, b.choose(r)
	}
	return b.act(r, b.whim)
}

func (b *bot) choose(r *runner) whim {
	best, most := habit, math.Inf(-1)
	for w := range whims {
		worth := b.imagine(*r, w)
		if w == habit && b.careless && worth > r.Pos.X+runSpeed {
			break
		}
		if worth > most+1 {
			best, most = w, worth
		}
	}
	return best
}

// imagine is how far a whim, and habit after it, would get.
func (b *bot) imagine(r runner, w whim) float64 {
	for i := range foresightTicks {
		if i == thinkTicks {
			w = habit
		}
		if r.step(b.act(&r, w), 0); r.Finished {
			return r.Pos.X + topSpeed*dt*float64(2*foresightTicks-i)
		}
		if r.Cut || r.Pos.Y < r.course().floor(r.Pos.X)+3 && r.Vel.Y < -jumpSpeed {
			return float64(i - 1000)
		}
	}
	return r.Pos.X + 0.6*r.Vel.X
}

func (b *bot) act(r *runner, w whim) keys {
	c := r.course()
	k := keys{Right: w != holdBack, Left: w == holdBack, Jump: r.Rising}
	jump := w == leap
	if r.Strip > 0 {
		ground := &c.strips[r.Strip-1]
		_, slope := ground.at(r.Pos.X)
		k.Slide = !b.careless && r.Vel.X > runSpeed*0.8 && (slope < -0.12 || slope <= 0 && r.Vel.X > runSpeed+2)
		jump = jump || !ground.spans(r.Pos.X+0.3+r.Vel.X*0.04)
	}
	for i := range c.things {
		switch t := &c.things[i]; {
		case r.Pos.X > t.x+t.width || r.Pos.X < t.x-0.5-r.Vel.X*0.15:
		case t.kind == thorns:
			jump = true
		case t.kind == arch:
			k.Slide = true
		case t.kind == spring:
			jump = false
		}
	}
	if jump && r.Strip > 0 && w != stayDown {
		k.Jump, k.Slide = !r.JumpHeld, false
	}
	k.Slide = k.Slide || w == dive
	return k
}
