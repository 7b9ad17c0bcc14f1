package authority

import (
	"math"

	"github.com/tandem/tandem/internal/snapshot"
	"github.com/tandem/tandem/motion"
)

const (
	// An entity stays in range a little further than it comes in, so that it does not flicker.
	rangeSlack = 1.1
	// Its priority is multiplied by these, beside a player and at the edge of its range.
	nearPriority, farPriority = 2, 0.5
	// A spawn is in every snapshot for this long, for the client that predicted it.
	predictedSpawns = mostLead
)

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
	for _, k := range h.kinds {
		h.chooseOfKind(g, k)
	}
	return c
}

func (h *host) chooseOfKind(g *guest, k *kind) {
	c, t, records, spots := &h.choice, &h.history.newest().tables[k.index], h.stores[k.index], h.survey.spots[k.index]
	sent, had := g.sent[k.index][:0], g.before[k.index]
	ranged := k.reach > 0 && len(g.party) > 0
	inner, outer := k.reach*k.reach, k.reach*k.reach*rangeSlack*rangeSlack
	var around sphere
	if ranged {
		around = g.around(k.reach * rangeSlack)
	}
	for _, j := range h.survey.shortlist(k, around) {
		r, row, special := records[j], t.row(int(j)), spots[j].special
		inRange, priority := true, k.priority
		if ranged {
			nearest := g.nearestEye(spots[j].place, outer)
			if inRange = nearest <= inner; !inRange && nearest < outer {
				for len(had) > 0 && had[0].id < r.id {
					had = had[1:]
				}
				inRange = len(had) > 0 && had[0] == r
			}
			priority *= nearPriority - float32(nearest/outer)*(nearPriority-farPriority)
		}
		must := special && c.needs(g, r, h.tick, h.span(predictedSpawns))
		if !must && (!inRange || !h.shows(g, k, int(j))) {
			continue
		}
		if special && detailed(row) && !g.party.has(keeperOf(row)) {
			c.trails, must = append(c.trails, r.id), must || len(c.trails) < mostTrails
		}
		sent, c.entities = append(sent, r), append(c.entities, snapshot.Entity{ID: uint64(t.ids[j]), Row: row, Priority: priority, Must: must})
	}
	g.sent[k.index] = sent
}

// needs reports whether the guest predicts an entity, or has lately.
func (c *choice) needs(g *guest, r *record, tick, young int64) bool {
	e := r.entity()
	if g.party.has(e.Keeper()) {
		c.kept++
		return true
	}
	return g.party.has(e.Player) || e.hold.grip == passing && g.party.has(e.hold.lender) || r.id.age(tick) < young && g.party.has(r.cause)
}

// hasJustMade reports whether the guest has an entity that no snapshot has brought it yet.
func (g *guest) hasJustMade(h *keep, r *record) bool {
	made := g.party.has(r.cause) && r.id.age(h.tick) < h.span(predictedSpawns)
	return (made || g.party.has(r.entity().Keeper())) && g.sent[r.kind.index].find(r.id) == nil
}

// hears reports whether the guest is to play the effects of an entity, which may be gone by now.
func (g *guest) hears(h *host, r *record) bool {
	k := r.kind
	if !r.removed {
		return g.sent[k.index].find(r.id) != nil
	}
	if outer := k.reach * k.reach * rangeSlack * rangeSlack; k.reach > 0 && len(g.party) > 0 && g.nearestEye(k.placeIn(r.value, &h.mixer), outer) >= outer {
		return false
	}
	return g.film || (k.zone == nil || g.peer.Watches(k.zone(r.value))) && g.maySee(r)
}

// shows applies a kind's zone and the game's own rule.
func (h *host) shows(g *guest, k *kind, index int) bool {
	return g.film || (k.zone == nil || g.peer.Watches(h.survey.zones[k.index][index])) && (k.sees == nil || g.maySee(h.stores[k.index][index]))
}

func (g *guest) maySee(r *record) bool {
	sees := r.kind.sees
	if sees == nil {
		return true
	}
	for _, player := range g.party {
		if sees(r.value, player) {
			return true
		}
	}
	return len(g.party) == 0 && sees(r.value, 0)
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

// around is a sphere that holds all within a distance of the guest's eyes.
func (g *guest) around(distance float64) sphere {
	s := sphere{bounded: true}
	for _, eye := range g.eyes {
		s.centre, s.radius = g.eyes[0], math.Max(s.radius, eye.Sub(g.eyes[0]).Len()+distance)
	}
	return s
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
