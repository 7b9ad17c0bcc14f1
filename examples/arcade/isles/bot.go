package isles

import (
	"math"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/match"
)

// A mind is what a bot remembers.
type mind struct {
	pad kit.Controls
	// whim varies its choices, and changes at rethink.
	whim    int
	rethink float64
}

// A plan is where a bot goes in this frame, and what it presses.
type plan struct {
	to               vec3
	roll, swing, use bool
}

// Bot plays by what is in sight and on the map.
func (s *session) Bot(player tandem.Player) kit.Controls {
	h := s.hero(player)
	if h == nil || s.levels[nearest(h.at.Vec2())] == nil {
		return kit.Controls{}
	}
	if s.now > h.mind.rethink {
		h.mind.whim, h.mind.rethink = s.setup.Rand.IntN(1<<16), s.now+3+3*s.setup.Rand.Float64()
	}
	l := s.levels[nearest(h.at.Vec2())]
	p := s.decide(h, l)
	stick, jump := s.pilot(h, l, p.to)
	for _, c := range l.crabs {
		p.swing = p.swing || s.now > c.buriedUntil && distance(c.at(s.now), h.at.Vec2()) < swingReach
	}
	if !s.seeks(player) {
		stick = stick.Scale(0.7) // to leave people something
	}
	last := h.mind.pad
	h.mind.pad = kit.Controls{
		Move: stick, A: last.A.Hold(jump && !last.A.Down || h.velocity.Z > 0 && last.A.Down),
		B: last.B.Hold(p.roll && !last.B.Down), X: last.X.Hold(p.swing && !last.X.Down), Y: last.Y.Hold(p.use && !last.Y.Down),
	}
	return h.mind.pad
}

func (s *session) decide(h *hero, l *level) plan {
	at := h.at.Vec2()
	goal := s.destination(h, l.isle)
	moored, sailed := s.voyage.leg()
	switch {
	case s.state.Phase != match.Playing && s.state.Phase != hiding:
		return s.shop(h)
	case h.aboard && !h.mounted && (sailed > 0 || moored != goal):
		return s.shop(h)
	case goal != l.isle && h.mounted:
		return plan{to: goal.centre().Vec3()}
	}
	if _, where, found := s.freeMount(at, 30); found && !h.mounted && !h.aboard && zoneAt(where) != sea {
		if goal != l.isle || h.mind.whim%4 == 0 && distance(at, where) < 5 && s.mode != hideAndSeek {
			return plan{to: where.Vec3(), use: distance(at, where) < mountReach}
		}
	}
	switch {
	case goal != l.isle && sailed == 0 && moored == l.isle:
		return plan{to: s.terrain.ferry.Vec3()}
	case goal != l.isle:
		return plan{to: l.pier(pierEnd - 1 - float64(h.player.ID()%4)).Vec3()}
	case s.seeks(h.player):
		return s.seek(h, l)
	case s.hides(h.player):
		return s.hide(h, l)
	}
	p := s.forage(h, l)
	_, p.swing = s.closest(h, swingReach, func(other tandem.Player) bool { return h.mind.whim%3 == 0 && s.rivals(h.player, other) })
	return p
}

// destination is the first island on the ferry's way that has something to find.
func (s *session) destination(h *hero, here isle) isle {
	for n := range isle(isleCount) {
		i := (here + n) % isleCount
		if s.hides(h.player) || s.mode != hideAndSeek && s.tally.left(i) > 0 || s.seeks(h.player) && s.hidersIn(i.name()) > 0 {
			return i
		}
	}
	return here
}

func (s *session) hidersIn(zone string) (n int) {
	for o := range s.room.Objects() {
		if player := s.playerOf(o); o.Zone() == zone && player.Exists() && s.hides(player) {
			n++
		}
	}
	return n
}

// shop buys what the stores allow, but fireworks only out of plenty.
func (s *session) shop(h *hero) plan {
	u := upgrades[h.mind.whim%len(upgrades)]
	if !s.affords(u) || u.name == fireworks.name && stores.Get(s.ferry) < 120 {
		return plan{to: s.terrain.ferry.Add(vec2{X: float64(h.mind.whim%9 - 4), Y: float64(h.mind.whim%5) * 0.3}).Vec3()}
	}
	stall := s.terrain.ferry.Add(u.stall)
	return plan{to: stall.Vec3(), use: distance(h.at.Vec2(), stall) < 0.6}
}

// forage goes for a near orb. The whim keeps bots from all choosing the same.
func (s *session) forage(h *hero, l *level) plan {
	p, least := plan{to: l.pier(pierFoot - 2).Vec3()}, math.Inf(1)
	for _, o := range l.orbs {
		if cost := o.at.Sub(h.at).Len() + float64((o.id*7+h.mind.whim)%5); s.free(o.id) && cost < least {
			p.to, least = o.at, cost
		}
	}
	p.roll = least > 9 && h.mind.whim%2 == 0 && l.inland(h.at.Vec2()) > 5
	return p
}

func (s *session) seek(h *hero, l *level) plan {
	if hider, seen := s.closest(h, 12, s.hides); seen {
		return plan{to: hider, swing: hider.Sub(h.at).Len() < swingReach-0.3}
	}
	bush := l.bushes[h.mind.whim%len(l.bushes)]
	return plan{to: bush.at.Vec3(), swing: bush.holds(h.at.Vec2(), -0.5)}
}

func (s *session) hide(h *hero, l *level) plan {
	seeker, seen := s.closest(h, 9, s.seeks)
	if seen && distance(seeker.Vec2(), h.at.Vec2()) < 3 {
		return plan{to: l.centre().Add(polar(bearing(seeker.Vec2().Sub(l.centre()))+2, 8)).Vec3(), roll: l.inland(h.at.Vec2()) > 5}
	}
	if !seen && s.state.Phase == match.Playing && h.mind.whim%2 == 0 {
		return s.forage(h, l)
	}
	return plan{to: l.bushes[int(h.player.ID())%len(l.bushes)].at.Vec3()}
}

// closest is the place of the nearest such player that can be seen.
func (s *session) closest(h *hero, reach float64, such func(tandem.Player) bool) (at vec3, seen bool) {
	for avatar, pose := range s.avatars.All() {
		if d := pose.Position.Sub(h.at).Len(); d < reach {
			if other := s.playerOf(avatar); other.Exists() && such(other) && !s.concealed(other, pose) {
				at, seen, reach = pose.Position, true, d
			}
		}
	}
	return at, seen
}
