package authority

import (
	"math"
	"time"
	"unsafe"

	"github.com/tandem/tandem"
)

// This file is the host's side of a world, and so lag compensation.

// A keep is a whole world with its history: what a host has, apart from its guests.
type keep struct {
	*world
	history history
	// rewind is the furthest back that a sight may be, in ticks.
	rewind int64
	// fired is the effects that have yet to be passed on.
	fired []effect
}

// widestSight is the longest gap between the snapshots that a sight may name.
const widestSight = 500 * time.Millisecond

func newKeep(c *catalogue, rewind time.Duration, problem *error) *keep {
	k := &keep{rewind: c.span(rewind)}
	k.world = newWorld(c, k, problem)
	k.history.ring = make([]frame, k.rewind+c.span(widestSight)/2+2)
	return k
}

func (*keep) isHost() bool                                 { return true }
func (*keep) borrow(ID) *record                            { return nil }
func (*keep) removeOther(ID) bool                          { return false }
func (*keep) welcome(r *record, _ tandem.PlayerID) *record { return r }
func (h *keep) emit(e effect)                              { h.fired = append(h.fired, e) }

// fair is the sight that a player is granted in this tick, whatever was claimed.
func (h *keep) fair(s sight) sight {
	newest := h.history.newest().tick
	oldest := max(h.tick-1-h.rewind, h.history.back(h.history.len()-1).tick)
	switch moment := s.moment(); {
	case h.rewind == 0 || moment > float64(newest) || s.to > newest:
		return sightAt(float64(newest), newest, newest)
	case moment < float64(oldest):
		return sightAt(float64(oldest), oldest, oldest)
	case s.from > s.to || s.to-s.from > h.span(widestSight) || moment < float64(s.from) || moment > float64(s.to+h.span(mostBeyond)):
		return sightAt(moment, int64(moment), int64(math.Ceil(moment)))
	}
	return s
}

func (h *keep) see(k *kind, c *control, within sphere, yield func(unsafe.Pointer) bool) {
	records := &h.stores[k.index]
	if h.catchingUp() {
		records = &h.aside[k.index]
	}
	// A span reaches from the sight's earlier snapshot, and may be carried on past the newest frame.
	ticks := 0.0
	if c != nil {
		ticks = float64(h.tick-min(c.sight.from, int64(c.sight.moment())-1)) + h.ticks(mostBeyond)
	}
	visit := func(r *record) bool {
		if c != nil && within.bounded && r.roaming.missed(within, ticks) && r.staysInHistory(c.party) {
			return true
		}
		value := h.rewound(r, c, within)
		return value == nil || yield(value)
	}
	if c == nil || c.guest == nil || !k.narrows() {
		records.each(visit)
		return
	}
	// What a peer is not sent, it cannot have seen. What it has just made, it has.
	for _, r := range c.guest.sent[k.index] {
		if !r.removed && !visit(r) {
			return
		}
	}
	// A late press spawns with the id of its own tick.
	for i, _ := records.search(firstID(k, c.guest.sentAt-h.span(latePresses), 0)); i < len(*records); i++ {
		if r := (*records)[i]; !r.removed && c.guest.hasJustMade(h, r) && !visit(r) {
			return
		}
	}
}

// staysInHistory reports whether a party's sight of the entity is made of the history's frames alone.
func (r *record) staysInHistory(of party) bool {
	e := r.entity()
	return r.past == nil && (e.Player == 0 && e.hold.grip == free || e.hold.grip != passing && !of.has(e.Keeper()))
}

func (h *keep) seeOne(k *kind, c *control, id ID) unsafe.Pointer {
	r := h.find(id)
	if r != nil && (c == nil || c.guest == nil || !k.narrows() || c.guest.sent[k.index].find(id) != nil || c.guest.hasJustMade(h, r)) {
		return h.rewound(r, c, sphere{})
	}
	return nil
}

// rewound is an entity as a control's player saw it, or nil if it was not there or not within.
func (h *keep) rewound(r *record, c *control, within sphere) unsafe.Pointer {
	var moment float64
	line := predicted
	if c != nil {
		moment, line = c.party.timeOf(r.entity(), float64(h.tick-1), c.sight.moment(), h.paused)
	}
	if line == predicted {
		if !within.holdsValue(r.kind, r.value, &h.mixer) {
			return nil
		}
		return r.itself()
	}
	at, found := h.spanOf(r, c, moment, line)
	if !found || !within.holdsSpan(r.kind, at) {
		return nil
	}
	return h.copyOf(r.kind, r.id, at)
}

func (h *keep) spanOf(r *record, c *control, moment float64, line timeline) (at span, found bool) {
	s := c.sight
	if r.past != nil && moment < float64(r.past.ticks[len(r.past.ticks)-1]) {
		// Only the player who caused it has seen it there.
		return r.past.at(moment, 0), c.guest == nil || c.party.has(r.cause)
	}
	to := h.history.at(s.to)
	row := to.row(r.id)
	if line == passingBack || row != nil && detailed(row) {
		if s.to = min(int64(math.Ceil(moment)), s.to); line == passingBack {
			s.to = int64(math.Ceil(moment))
		}
		s.from, to = s.to-1, h.history.at(s.to)
		row = to.row(r.id)
	}
	if row == nil {
		return span{}, false
	}
	from := h.history.at(s.from)
	if earlier := from.row(r.id); earlier != nil {
		return spanAt(moment, from.tick, to.tick, earlier, row), true
	}
	return span{from: row, to: row}, moment >= float64(to.tick) || line == passingBack || r.past != nil
}
