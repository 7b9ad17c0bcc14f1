package tomb

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

// The stage has what is only for show: the sparks and pop-ups that effects cause, and how heroes hold themselves.
type stage struct {
	seconds float64
	sparks  []spark
	popUps  []popUp
	poses   map[authority.ID]*pose
	made    int
	// shake is how hard the view trembles, in tiles.
	shake float64

	camera couch.Camera
	// unframed is the time since the camera last moved, and framed the round that it was in.
	unframed time.Duration
	framed   int
}

type spark struct {
	at, velocity       motion.Vec2
	colour             kit.Colour
	size, life, weight float64
}

type popUp struct {
	// coin is the one that it counts, if any.
	coin   authority.ID
	at     motion.Vec2
	text   string
	colour kit.Colour
	age    float64
}

type pose struct {
	kit.Figure
	airborne bool
	// seen is when its hero was last there.
	seen float64
}

const mostSparks, mostPopUps, popUpSeconds = 120, 24, 1.1

func (st *stage) looted(e looted) {
	st.burst(5, 3.5, spark{at: e.At, colour: kit.Gold.Mix(kit.Paper, 0.4), size: 0.08, life: 0.35})
	st.pop(popUp{coin: e.Coin, at: e.At, text: "+" + strconv.Itoa(e.Worth), colour: kit.Gold})
}

// settleLoot takes back the pop-up of a coin that a rival turns out to have reached first.
func (st *stage) settleLoot(e looted, confirmed bool) {
	if i := slices.IndexFunc(st.popUps, func(p popUp) bool { return p.coin == e.Coin }); i >= 0 && !confirmed {
		st.popUps[i] = popUp{at: e.At.Add(xy(0, 0.6)), text: "too late", colour: kit.Haze}
	}
}

func (st *stage) squashed(e squashed) {
	st.burst(9, 5, spark{at: e.At, colour: kit.Leaf, size: 0.14, life: 0.45, weight: 10})
}

func (st *stage) smashed(e smashed) {
	st.burst(12, 6, spark{at: e.At, velocity: xy(0, 4), colour: terracotta, size: 0.14, life: 0.7, weight: 28})
}

func (st *stage) struck(e struck) {
	st.shake = 0.1
	st.burst(10, 8, spark{at: e.At.Add(xy(0, 0.3)), colour: kit.Paper, size: 0.12, life: 0.3})
	if e.Spilled > 0 {
		st.pop(popUp{at: e.At.Add(xy(0, 1)), text: "−" + strconv.Itoa(int(e.Spilled)), colour: kit.Coral})
	}
}

func (st *stage) escaped(e escaped) {
	st.shake = 0.2
	st.burst(22, 7, spark{at: e.At.Add(xy(0, 0.6)), velocity: xy(0, 3), colour: kit.Gold, size: 0.12, life: 0.9, weight: 9})
	st.pop(popUp{at: e.At.Add(xy(0, 1)), text: "Out!", colour: kit.Leaf})
}

func (st *stage) drowned(e drowned) {
	st.burst(16, 2.5, spark{at: e.At, colour: kit.Paper.Faded(0.6), size: 0.18, life: 1.2, weight: -5})
	st.pop(popUp{at: e.At.Add(xy(0, 1)), text: "Glub!", colour: kit.Sea})
}

func (st *stage) pop(p popUp) {
	if len(st.popUps) < mostPopUps {
		st.popUps = append(st.popUps, p)
	}
}

func (st *stage) burst(count int, speed float64, like spark) {
	like.at.Y += 0.2
	for i := 0; i < count && len(st.sparks) < mostSparks; i++ {
		st.made++
		angle, s := 2.4*float64(st.made), like // the golden angle spreads any number evenly
		s.velocity = s.velocity.Add(xy(math.Cos(angle), math.Sin(angle)).Scale(speed * (0.4 + 0.6*kit.Scatter(st.made))))
		st.sparks = append(st.sparks, s)
	}
}

func (st *stage) animate(drawn authority.View, elapsed time.Duration) {
	passed := elapsed.Seconds()
	st.seconds, st.unframed, st.shake = st.seconds+passed, st.unframed+elapsed, approach(st.shake, 0, passed/2)
	for i, s := range st.sparks {
		s.velocity.Y -= s.weight * passed
		s.at, s.life = s.at.Add(s.velocity.Scale(passed)), s.life-passed
		st.sparks[i] = s
	}
	for i := range st.popUps {
		st.popUps[i].age += passed
	}
	st.sparks = slices.DeleteFunc(st.sparks, func(s spark) bool { return s.life <= 0 })
	st.popUps = slices.DeleteFunc(st.popUps, func(p popUp) bool { return p.age >= popUpSeconds })

	if st.poses == nil {
		st.poses = map[authority.ID]*pose{}
	}
	for h := range authority.Each[hero](drawn) {
		if st.poses[h.ID()] == nil {
			st.poses[h.ID()] = &pose{}
		}
		st.adjust(st.poses[h.ID()], h, passed)
	}
	for id, p := range st.poses {
		if p.seen != st.seconds {
			delete(st.poses, id)
		}
	}
}

// adjust moves a pose towards what its hero is doing.
func (st *stage) adjust(p *pose, h *hero, passed float64) {
	if h.Fate == inside && p.airborne == h.Grounded {
		st.burst(4, 2, spark{at: h.Pos.Sub(xy(0, 0.1)), colour: kit.Sand.Faded(0.5), size: 0.15, life: 0.3})
		if p.Stretch = 0.3; h.Grounded {
			p.Stretch = -0.35
		}
	}
	stretch, pace, lean := math.Abs(h.Vel.Y)/110, 0.0, h.Vel.X/55
	if h.Grounded {
		stretch, pace = 0.025*math.Sin(st.seconds*4), math.Abs(h.Vel.X)/runSpeed
	}
	if h.Dazed > 0 {
		lean = 0.5 * math.Sin(st.seconds*22)
	}
	share := 1 - math.Exp(-15*passed)
	p.Facing += (h.facing() - p.Facing) * share
	p.Stretch += (stretch - p.Stretch) * share
	p.Pace += (pace - p.Pace) * share
	p.Lean += (lean - p.Lean) * share
	p.Stride += 2.4 * math.Abs(h.Vel.X) * passed
	p.Reaching, p.airborne, p.seen = h.Holds != 0 || h.Dazed > 0, !h.Grounded, st.seconds
}
