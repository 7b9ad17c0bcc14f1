package tomb

import "github.com/tandem/tandem/authority"

// A shape is what a thing is: a rock lasts, a pot breaks and has coins in it, and an idol is worth carrying out.
type shape uint8

const (
	rock shape = iota
	pot
	idol
)

const (
	potWorth, idolWorth = 4, 15
	grabReach           = 1.25
	liftTicks           = 8
	// A thing that flies slower than this hits nobody, and breaks on nothing.
	harmlessSpeed = 5
)

var thingSize = xy(0.56, 0.56)

// A thing can be carried and thrown.
type thing struct {
	authority.Entity
	body
	Shape shape
	Worth int
	// Lifting counts the ticks until it is over its carrier's head.
	Lifting uint8
	// Live is set from a throw until its first hit.
	Live bool
}

func (h *hero) useHands(w *world, in input) {
	if !in.Grab {
		return
	}
	if t := authority.Get[thing](w, h.Holds); t != nil {
		h.throw(w, t, in)
		return
	}
	for seen := range authority.Near[thing](w.SeenBy(h.Player), h.Pos.Vec3(), grabReach) {
		if w.Carry(h, seen) {
			t := authority.Get[thing](w, seen.ID())
			h.Holds, t.Lifting, t.Live = t.ID(), liftTicks, false
			return
		}
	}
}

// throw lets go at the height of the chest, where the thing is clear of stone even under a low roof.
func (h *hero) throw(w *world, t *thing, in input) {
	w.Throw(t)
	h.Holds, t.Live = 0, true
	t.body = body{Pos: h.Pos.Add(xy(0, heroSize.Y-thingSize.Y)), Vel: xy(19*h.facing(), 7), Level: h.Level}
	if in.up() {
		t.Vel = xy(h.Vel.X, 21)
	}
}

func (h *hero) drop(w *world) {
	if t := authority.Get[thing](w, h.Holds); t != nil {
		w.PutDown(t)
		t.body = body{Pos: h.Pos, Vel: xy(0, 9), Level: h.Level}
	}
	h.Holds = 0
}

func (t *thing) step(w *world) {
	if h := authority.Get[hero](w, t.Carrier()); h != nil {
		// It is pulled in over a fixed number of ticks, so it arrives in the same one wherever the host had it.
		gap := h.Pos.Add(xy(0, 1)).Sub(t.Pos)
		t.Pos = t.Pos.Add(gap.Scale(1 / float64(t.Lifting+1)))
		t.Lifting -= min(t.Lifting, 1)
		return
	}
	knock := t.tumble(thingSize, 0.35)
	if !t.Live {
		return
	}
	landed := t.Thrown() && t.Vel.Len() > harmlessSpeed && t.strike(w)
	if landed {
		t.Vel = xy(-t.Vel.X/5, 7)
	}
	t.Live = !landed && (!t.Grounded || t.Vel.Len() > harmlessSpeed)
	if t.Shape == pot && (landed || knock > harmlessSpeed) && w.Remove(t) {
		scatter(w, t.Level, t.Pos, t.Worth, hotTicks/2)
		w.Emit(smashed{t.Pos})
	}
}

// strike judges a flight by what the thrower saw.
func (t *thing) strike(w *world) bool {
	seen, at := w.SeenBy(t.Keeper()), t.Pos.Sub(xy(0, 0.2)).Vec3()
	for rival := range authority.Near[hero](seen, at, 0.8) {
		if rival.Player != t.Keeper() && hit(w, rival, t.Vel.X) {
			return true
		}
	}
	for e := range authority.Near[enemy](seen, at, 0.8) {
		if e.squash(w, seen, t.Vel.X/3) {
			return true
		}
	}
	return false
}
