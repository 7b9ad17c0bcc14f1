package authority

import "time"

const (
	// mostCarriers bounds a stack of entities that carry each other.
	mostCarriers = 8
	// A flight ends by itself after longestFlight, and passing back is over after longestPassing.
	longestFlight  = 5 * time.Second
	longestPassing = 3 * time.Second
)

// Carry puts a thing, of this world or as it was seen, on its carrier's timeline. It reports
// false if either is gone, or the thing has a carrier. The rules go on moving the thing: see
// [Entity.Carrier].
func (w *world) Carry(carrier, thing AnyEntity) bool {
	by, id := w.find(w.idOf(carrier)), w.idOf(thing)
	for above, depth := by, 0; above != nil; above, depth = w.find(above.entity().Carrier()), depth+1 {
		if above.id == id || depth == mostCarriers {
			return false
		}
	}
	if by == nil {
		return false
	}
	r := w.find(id)
	if r == nil {
		r = w.side.borrow(id)
	}
	if r == nil || r.entity().hold.grip == carried {
		return false
	}
	h := &r.entity().hold
	h.grip, h.handled, h.carrier, h.lender, h.still, h.since = carried, true, by.id, by.entity().Keeper(), 0, 0
	return true
}

// Throw lets go of a carried thing. The thrower's client goes on predicting it until its
// place has stopped changing, or for 5 s, and then it passes back.
func (w *world) Throw(thing AnyEntity) {
	if r := w.find(w.idOf(thing)); r != nil && r.entity().hold.grip == carried {
		r.entity().hold.letGo(thrown, w.Tick())
	}
}

// PutDown lets go of a carried thing, or ends a flight. The thing passes back at once, which
// suits one that moves by itself.
func (w *world) PutDown(thing AnyEntity) {
	if r := w.find(w.idOf(thing)); r != nil && (r.entity().hold.grip == carried || r.entity().Thrown()) {
		r.entity().hold.letGo(passing, w.Tick())
	}
}

func (h *hold) letGo(next grip, now Tick) { h.grip, h.carrier, h.still, h.since = next, 0, 0, now }

// settleHolds moves each entity's hold on, at the end of a tick.
func (w *world) settleHolds() {
	var held []*record
	for _, records := range w.stores {
		for _, r := range records {
			e := r.entity()
			// The rules may have overwritten the whole struct.
			if e.id, e.hold.cuts, e.hold.carrying = r.id, r.cuts, false; e.hold.grip != free && !r.removed {
				held = append(held, r)
			}
		}
	}
	for _, r := range held {
		w.settleHold(r, &r.entity().hold)
	}
}

func (w *world) settleHold(r *record, h *hold) {
	switch now := w.Tick(); h.grip {
	case carried:
		if carrier := w.find(h.carrier); carrier != nil {
			h.lender, carrier.entity().hold.carrying = carrier.entity().Keeper(), true
		} else {
			h.letGo(thrown, now)
		}
	case thrown:
		row := w.mixer.row[:r.kind.width]
		r.kind.layout.Pack(r.value, row[headerFields:])
		if h.still++; r.moveTo(row) || r.kind.place == nil {
			h.still = 0
		}
		if h.still >= mostStill || int64(now-h.since) >= w.span(longestFlight) {
			h.letGo(passing, now)
		}
	case passing:
		if int64(now-h.since) >= w.span(longestPassing) {
			*h = hold{cuts: h.cuts, carrying: h.carrying}
		}
	}
}
