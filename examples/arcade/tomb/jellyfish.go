package tomb

import "github.com/tandem/tandem/authority"

const (
	swimSpeed, dartSpeed = 7, 15
	windedTicks          = second
	stingReach           = 0.85
)

// swim moves a jellyfish. Stone does not stop it, but it can leave the water only by darting.
func (h *hero) swim(in input, water float64) {
	h.Vel.X = approach(h.Vel.X, in.Move.X*swimSpeed, 22*dt)
	if h.Pos.Y > water {
		h.Vel.Y = max(h.Vel.Y-22*dt, -swimSpeed)
	} else {
		h.Vel.Y = approach(h.Vel.Y, in.Move.Y*swimSpeed, 22*dt)
	}
	if bool(in.Jump) && h.Winded == 0 && h.Pos.Y < water+1.2 {
		aim := in.Move
		if aim.Len() < 0.3 {
			aim = xy(0, 1)
		}
		h.Vel, h.Winded = aim.Scale(dartSpeed/aim.Len()), windedTicks
	}
	to := h.Pos.Add(h.Vel.Scale(dt))
	h.Pos = xy(min(max(to.X, 1.4), levelWidth-1.4), min(max(to.Y, 1), levelHeight-2))
}

// sting leaves the jellyfish spent. Its client cannot change the victim, whom it goes on seeing
// unshielded for a round trip, and would otherwise predict a sting in each of those ticks.
func (h *hero) sting(w *world) {
	for rival := range authority.Near[hero](w.SeenBy(h.Player), h.Pos.Vec3(), stingReach) {
		if h.Spent == 0 && hit(w, rival, rival.Pos.X-h.Pos.X) {
			h.Spent = second
		}
	}
}
