package platformer

import (
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
)

// ThingRadius is half of a thing's width, and Reach how near a hero must be to grab it.
const ThingRadius, Reach = 0.3, 1.3

const (
	liftTicks      = 12
	handHeight     = 0.7
	companionSpeed = 1.2
	friction       = 20
	// A slower thing does no harm.
	harmfulSpeed = 4
)

// A Thing is a rock or a companion, to be carried and thrown.
type Thing struct {
	authority.Entity
	Mover
	// A Companion walks by herself, with a Heading.
	Companion bool
	Heading   int8
	// Lift is the ticks until it is in its carrier's hands.
	Lift uint8
	// Armed is set from a throw until it has hit somebody.
	Armed bool
}

// handle picks up, throws and puts down.
func (h *Hero) handle(w *World, seen authority.View, input Input) {
	thing := authority.Get[Thing](w, h.Holds)
	switch {
	case thing == nil:
		if input.Grab {
			h.grab(w, seen)
		}
	case thing.Lift > 0:
	case bool(input.Grab):
		w.Throw(thing)
		h.Holds, thing.Armed, thing.Heading = 0, true, h.Facing
		if thing.Vel = (motion.Vec2{X: 12 * float64(h.Facing), Y: 3}); input.Up {
			thing.Vel = motion.Vec2{X: h.Vel.X, Y: 14}
		}
	case bool(input.Drop):
		w.PutDown(thing)
		h.Holds, thing.Heading = 0, h.Facing
	}
}

func (h *Hero) grab(w *World, seen authority.View) {
	for near := range authority.Near[Thing](seen, h.Pos.Vec3(), Reach) {
		if w.Carry(h, near) {
			thing := authority.Get[Thing](w, near.ID())
			h.Holds, thing.Lift, thing.Armed, thing.Vel, thing.Grounded = near.ID(), liftTicks, false, motion.Vec2{}, false
			w.Emit(Grabbed{near.ID()})
			return
		}
	}
}

func (t *Thing) step(w *World, l *Level) {
	switch carrier := authority.Get[Hero](w, t.Carrier()); {
	case carrier != nil:
		t.follow(carrier)
	case t.Companion && t.Grounded:
		w.PutDown(t)
		t.walk(l, ThingRadius, &t.Heading, companionSpeed, w.Dt())
	default:
		if t.Grounded {
			t.Vel.X = towards(t.Vel.X, 0, friction*w.Dt())
		}
		t.move(l, ThingRadius, 0.5, w.Dt())
		if t.Armed && t.Thrown() && t.Vel.Len() > harmfulSpeed {
			t.strike(w)
		}
	}
}

// follow takes a fixed time to reach the hands. On the host a moving thing has gone on from where
// its carrier saw it, but so both have it there in the same tick, and neither sees it jump.
func (t *Thing) follow(carrier *Hero) {
	hands := carrier.Pos.Add(motion.Vec2{Y: handHeight})
	t.Pos = t.Pos.Add(hands.Sub(t.Pos).Scale(1 / float64(max(t.Lift, 1))))
	t.Lift = max(t.Lift, 1) - 1
}

// strike judges a hit by what the thrower saw. It spills half of the rival's coins.
func (t *Thing) strike(w *World) {
	for seen := range authority.Near[Hero](w.SeenBy(t.Keeper()), t.Pos.Vec3(), HeroRadius+ThingRadius) {
		rival := authority.Get[Hero](w, seen.ID())
		if rival == nil || rival.Player == t.Keeper() {
			continue
		}
		for range (rival.Coins + 1) / 2 {
			rival.Coins--
			toss(w, seen.Pos)
		}
		rival.Dazed, t.Armed, t.Vel = dazedTicks, false, motion.Vec2{X: -t.Vel.X / 4, Y: 5}
		w.Emit(Hit{rival.ID(), seen.Pos})
		return
	}
}
