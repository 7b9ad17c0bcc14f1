package isles

import "math"

// pilot is the stick and the jump that take a bot to a place alive.
func (s *session) pilot(h *hero, l *level, goal vec3) (stick vec2, jump bool) {
	at, to := h.at.Vec2(), s.waypoint(h, l, goal)
	way := to.Sub(at)
	if way.Len() < 0.25 {
		return vec2{}, false
	}
	for _, turn := range []float64{0, 0.5, -0.5, 1, -1, 1.6, -1.6, 2.4} {
		ahead := at.Add(polar(bearing(way)+turn, min(way.Len(), 1)))
		height, deep := s.ground(ahead)
		_, tree := within(l.trees, ahead, 0.1)
		perilous := !h.mounted && (deep || l.hurts(raised(ahead, height), s.now, 0.3))
		if !tree && !perilous && height < h.at.Z+lowRock+stepUp {
			return polar(bearing(way)+turn, min(way.Len()+0.3, 1)), height > h.at.Z+stepUp && h.jumps == 0
		}
	}
	return vec2{}, h.jumps == 0
}

// waypoint leads along the pier between the island and the ferry, and up a high rock by its step.
func (s *session) waypoint(h *hero, l *level, goal vec3) vec2 {
	at, to := h.at.Vec2(), goal.Vec2()
	toDeck := onDeck(to.Sub(s.terrain.ferry))
	switch outward := toDeck || l.onPier(to); {
	case h.aboard && toDeck:
		return to
	case h.aboard && !h.mounted && math.Abs(at.X-l.centre().X) > 1:
		return l.pier(pierEnd + 1)
	case outward && !l.onPier(at) && !h.aboard:
		return l.pier(pierFoot + 0.5)
	case !outward && !h.mounted && (h.aboard || l.onPier(at) && l.inland(at) < 0.5):
		return l.pier(pierFoot - 1)
	}
	for i, r := range l.rocks {
		if r.height == highRock && r.holds(to, 0) && h.at.Z < lowRock-0.05 {
			return l.rocks[i-1].at
		}
	}
	return to
}
