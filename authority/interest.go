package authority

import (
	"slices"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/snapshot"
	"github.com/tandem/tandem/motion"
)

const (
	// An entity stays in range a little further than it comes in, so that it does not flicker.
	rangeSlack = 1.1
	// A spawn is in every snapshot for this long, for the client that predicted it.
	predictedSpawns = mostLead
)

// A survey is what choosing each guest's entities needs of the newest frame, laid out to be scanned.
type survey struct {
	tick int64
	// places and special are by kind and then as in the frame. A special entity is somebody's.
	places  [][]motion.Vec3
	special [][]bool
	zones   [][]string
	// owned is the entities with a Player and a place.
	owned []eye
}

type eye struct {
	player tandem.PlayerID
	place  motion.Vec3
}

func (s *survey) take(h *keep) {
	if s.places == nil {
		s.places, s.special, s.zones = make([][]motion.Vec3, len(h.kinds)), make([][]bool, len(h.kinds)), make([][]string, len(h.kinds))
	} else if s.tick == h.tick {
		return
	}
	s.tick, s.owned = h.tick, s.owned[:0]
	young := h.span(predictedSpawns)
	for i, k := range h.kinds {
		t := &h.history.newest().tables[i]
		places, special, zones := s.places[i][:0], s.special[i][:0], s.zones[i][:0]
		for j, id := range t.ids {
			row := t.row(j)
			special = append(special, row[playerField]|row[lenderField] != 0 || detailed(row) || id.seat() != 0 && id.age(h.tick) < young)
			if k.reach > 0 {
				places = append(places, k.placeOf(row))
			}
			if k.zone != nil {
				zones = append(zones, k.zone(h.stores[i][j].value))
			}
			if row[playerField] != 0 && k.place != nil {
				s.owned = append(s.owned, eye{tandem.PlayerID(row[playerField]), k.placeOf(row)})
			}
		}
		s.places[i], s.special[i], s.zones[i] = places, special, zones
	}
}

// A choice is what one guest is sent.
type choice struct {
	entities []snapshot.Entity
	// kept counts those that its players keep, and trails are those that need one.
	kept   int
	trails []ID
}

// choose finds the entities that a guest should have.
func (h *host) choose(g *guest) *choice {
	h.survey.take(h.keep)
	h.findEyes(g)
	c := &h.choice
	c.entities, c.kept, c.trails = c.entities[:0], 0, c.trails[:0]
	g.sent, g.before = g.before, g.sent
	for i, k := range h.kinds {
		t, sent, had := &h.history.newest().tables[i], g.sent[i][:0], g.before[i]
		places, special := h.survey.places[i], h.survey.special[i]
		ranged := k.reach > 0 && len(g.party) > 0
		inner, outer := k.reach*k.reach, k.reach*k.reach*rangeSlack*rangeSlack
		for j, id := range t.ids {
			nearest := 0.0
			if ranged {
				if nearest = g.nearestEye(places[j], outer); nearest >= outer && !special[j] {
					continue
				}
			}
			must := special[j] && c.needs(g, id, t.row(j), h.tick, h.span(predictedSpawns))
			if !must && (ranged && (nearest >= outer || nearest > inner && !holds(had, id)) || !h.shows(g, k, j)) {
				continue
			}
			priority := k.priority
			if ranged {
				priority *= 2 - float32(min(nearest/outer, 1))*1.5
			}
			if special[j] && detailed(t.row(j)) && !g.party.has(keeperOf(t.row(j))) {
				c.trails, must = append(c.trails, id), must || len(c.trails) < mostTrails
			}
			sent, c.entities = append(sent, id), append(c.entities, snapshot.Entity{ID: uint64(id), Row: t.row(j), Priority: priority, Must: must})
		}
		g.sent[i] = sent
	}
	return c
}

func holds(ids []ID, id ID) bool {
	_, found := slices.BinarySearch(ids, id)
	return found
}

// needs reports whether the guest predicts an entity, or has lately.
func (c *choice) needs(g *guest, id ID, row []int64, tick, young int64) bool {
	e := headerOf(id, row)
	if g.party.has(e.Keeper()) {
		c.kept++
		return true
	}
	return g.party.has(e.Player) || e.hold.grip == passing && g.party.has(e.hold.lender) || id.age(tick) < young && g.made(id)
}

// shows applies a kind's zone and the game's own rule.
func (h *host) shows(g *guest, k *kind, index int) bool {
	switch {
	case g.film:
		return true
	case k.zone != nil && !g.peer.Watches(h.survey.zones[k.index][index]):
		return false
	case k.sees == nil:
		return true
	}
	value := h.stores[k.index][index].value
	for _, player := range g.party {
		if k.sees(value, player) {
			return true
		}
	}
	return len(g.party) == 0 && k.sees(value, 0)
}

// findEyes notes where the guest's players are. While they have no entity, they look from where they were.
func (h *host) findEyes(g *guest) {
	const mostEyes = 32
	eyes := g.eyes[:0]
	for _, eye := range h.survey.owned {
		if len(eyes) < mostEyes && g.party.has(eye.player) {
			eyes = append(eyes, eye.place)
		}
	}
	if len(eyes) > 0 {
		g.eyes = eyes
	}
}

// nearestEye is the square of the distance to it, or most.
func (g *guest) nearestEye(place motion.Vec3, most float64) float64 {
	for _, eye := range g.eyes {
		if away := place.Sub(eye); away.Dot(away) < most {
			most = away.Dot(away)
		}
	}
	return most
}
