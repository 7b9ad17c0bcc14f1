package tomb

import (
	"math"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
)

const (
	runSpeed, groundGrip, airGrip = 8, 80, 55
	jumpSpeed, bounceSpeed        = 17.2, 14
	// A jump counts so many ticks after the ground is left, or before it is reached.
	coyoteTicks, eagerTicks = 6, 7
	dazedTicks, shieldTicks = second / 2, 2 * second
	breathTicks             = 5 * second / 2
	doorReach               = 1.1
)

var heroSize = xy(0.66, 0.94)

// A fate is what has become of a hero in this round. With any but the first it is a jellyfish.
type fate uint8

const (
	inside fate = iota
	out
	sunk
	late
)

// A hero is a player's character, and keeps that player's score.
type hero struct {
	authority.Entity
	body
	Fate       fate
	FacingLeft bool
	Holds      authority.ID
	// Coins are in the pocket, and Banked were carried out. Gained is this round's part of the Points.
	Coins, Banked, Gained, Points int
	// These count ticks down: a Dazed hero does not obey and a Shielded one cannot be hit.
	// A Winded jellyfish cannot dart and a Spent one cannot sting.
	Coyote, Eager, Dazed, Shielded, Winded, Spent uint8
	// Choking counts the ticks under water.
	Choking uint8
}

func heroOf(v authority.View, player tandem.PlayerID) *hero {
	for h := range authority.Each[hero](v) {
		if h.Player == player {
			return h
		}
	}
	return nil
}

func (h *hero) facing() float64 {
	if h.FacingLeft {
		return -1
	}
	return 1
}

func (h *hero) step(w *world) {
	r := roundIn(w.SeenBy(0))
	if r == nil || !r.running(w.Tick()) {
		return
	}
	in, water := w.Input(h.Player), r.water(w.Tick())
	for _, ticks := range []*uint8{&h.Dazed, &h.Shielded, &h.Winded, &h.Spent} {
		*ticks -= min(*ticks, 1)
	}
	if h.Fate != inside {
		h.swim(in, water)
		h.sting(w)
		return
	}
	if h.Dazed > 0 {
		in = input{}
		h.drop(w)
	}
	h.run(in)
	h.loot(w)
	h.meetEnemies(w)
	h.treadOnRivals(w)
	h.useHands(w, in)

	if h.Choking++; h.Pos.Y+heroSize.Y > water {
		h.Choking = 0
	}
	if in.up() && h.atDoor() && w.Tick() >= r.Opens {
		h.escape(w)
	} else if h.Choking >= breathTicks {
		h.drown(w)
	}
}

// run is all of a hero's movement. It needs no world, so the bots' routes are found with it too.
func (h *hero) run(in input) {
	h.Coyote, h.Eager = h.Coyote-min(h.Coyote, 1), h.Eager-min(h.Eager, 1)
	grip := float64(airGrip)
	if h.Grounded {
		h.Coyote, grip = coyoteTicks, groundGrip
	}
	if h.Dazed > 0 {
		grip /= 5
	}
	if in.Jump {
		h.Eager = eagerTicks
	}
	if h.Coyote > 0 && h.Eager > 0 {
		h.Vel.Y, h.Coyote, h.Eager = jumpSpeed, 0, 0
	}
	if h.Vel.Y > 0 && !in.Rise {
		h.Vel.Y -= gravity * dt
	}
	if in.Move.X != 0 {
		h.FacingLeft = in.Move.X < 0
	}
	// A stick that is pushed to a corner still runs at full speed.
	h.Vel.X = approach(h.Vel.X, runSpeed*min(max(1.5*in.Move.X, -1), 1), grip*dt)
	h.fall(heroSize, in.down())
}

func (h *hero) atDoor() bool { return h.Pos.Sub(h.Level.plan().door).Len() < doorReach }

func (h *hero) escape(w *world) {
	if t := authority.Get[thing](w, h.Holds); t != nil && w.Remove(t) {
		h.Coins += t.Worth
	}
	w.Emit(escaped{h.Pos})
	h.Fate, h.Banked, h.Coins, h.Holds = out, h.Coins, 0, 0
	h.body = body{Pos: xy(h.Pos.X, 1), Level: h.Level}
	h.Shielded = 0
	w.Teleport(h)
}

func (h *hero) drown(w *world) {
	w.Emit(drowned{h.Pos})
	h.drop(w)
	h.spill(w, h.Coins)
	h.Fate, h.Shielded = sunk, 0
}

func (h *hero) exposed() bool { return h.Fate == inside && h.Shielded == 0 }

// hit spills half of the coins of a rival, as somebody saw that rival, and does no harm.
func hit(w *world, seen *hero, push float64) bool {
	rival := authority.Get[hero](w, seen.ID())
	if rival == nil || !seen.exposed() || !rival.exposed() {
		return false
	}
	rival.stagger(w, push, (rival.Coins+1)/2)
	return true
}

func (h *hero) stagger(w *world, push float64, coins int) {
	w.Emit(struck{h.ID(), h.Pos, float64(coins)})
	h.spill(w, coins)
	h.Vel, h.Dazed, h.Shielded = xy(math.Copysign(6, push), 10), dazedTicks, shieldTicks
}

func (h *hero) treadOnRivals(w *world) {
	for rival := range authority.Near[hero](w.SeenBy(h.Player), h.Pos.Sub(xy(0, 0.8)).Vec3(), 0.5) {
		if rival.Player != h.Player && h.Vel.Y < min(rival.Vel.Y, 0)-3 && hit(w, rival, rival.Pos.X-h.Pos.X) {
			h.Vel.Y = bounceSpeed
		}
	}
}
