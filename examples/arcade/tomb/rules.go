package tomb

import (
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
)

type world = authority.World[input]

// second is in ticks.
const second = 60

type input struct {
	Move motion.Vec2 `net:"step=0.125,min=-1,max=1"`
	// Rise is the jump button held, which makes a jump higher.
	Rise       bool
	Jump, Grab authority.Press
}

func (in input) up() bool   { return in.Move.Y > 0.6 }
func (in input) down() bool { return in.Move.Y < -0.6 }

// The effects. A client and its host must agree on an effect's whole numbers, but not on its floats.
type (
	looted struct {
		Coin  authority.ID
		Worth int
		At    motion.Vec2
	}
	squashed struct {
		Enemy authority.ID
		At    motion.Vec2
	}
	smashed struct{ At motion.Vec2 }
	struck  struct {
		Victim authority.ID
		At     motion.Vec2
		// Spilled is a float, since the striker sees the victim's pocket as it was a moment ago.
		Spilled float64
	}
	escaped struct{ At motion.Vec2 }
	drowned struct{ At motion.Vec2 }
)

func rules(p pace) authority.Rules[input] {
	return authority.Rules[input]{
		Types: []authority.Type{
			authority.Kind[round]{}, authority.Kind[hero]{}, authority.Kind[coin]{},
			authority.Kind[thing]{}, authority.Kind[enemy]{}, authority.Kind[carcass]{},
			authority.Effect[looted]{}, authority.Effect[squashed]{}, authority.Effect[smashed]{},
			authority.Effect[struck]{}, authority.Effect[escaped]{}, authority.Effect[drowned]{},
		},
		TickRate: second,
		Start:    func(w *world) { authority.Spawn(w, round{Idle: true}) },
		Join:     join,
		Leave:    leave,
		Step:     p.step,
	}
}

// step has the heroes go first, so that what they carry keeps up with them.
func (p pace) step(w *world) {
	for h := range authority.Each[hero](w) {
		h.step(w)
	}
	for t := range authority.Each[thing](w) {
		t.step(w)
	}
	for c := range authority.Each[coin](w) {
		c.step()
	}
	for e := range authority.Each[enemy](w) {
		e.step(w.Tick())
	}
	for c := range authority.Each[carcass](w) {
		c.step(w)
	}
	for r := range authority.Each[round](w) { // no client predicts it, so this is the host's alone
		r.step(w, p)
	}
}
