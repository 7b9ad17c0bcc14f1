package authority

import "unsafe"

// adopt takes over the copies that this peer has drawn, which may hold the game's sprites.
func (h *host) adopt(was role) {
	for _, records := range h.stores {
		for _, r := range records {
			r.drawn = was.getDrawn(r.kind, r.id)
		}
	}
}

// drawn brings the copies that this peer draws of a kind up to date. A headless host never asks.
func (h *host) drawn(k *kind) store {
	records := h.stores[k.index]
	if h.drawnFresh[k.index] {
		return records
	}
	h.drawnFresh[k.index] = true
	from, to := h.history.at(h.stride.from), h.history.newest()
	for i, r := range records[:min(len(records), len(to.tables[k.index].ids))] {
		at := h.drawnSpan(r, from, to, to.tables[k.index].row(i))
		if at.eager = true; r.drawn == nil {
			r.drawn = k.fresh()
		}
		h.mixer.write(k, r.id, at, r.drawn)
	}
	return records
}

// drawnSpan is the span that this frame draws of an entity, which has a row in the newest frame.
func (h *host) drawnSpan(r *record, from, to *frame, row []int64) span {
	earlier := r.rowIn(from)
	if to.tick == h.stride.from+2 {
		if between := r.rowIn(h.history.at(to.tick - 1)); between != nil && earlier != nil {
			return h.stride.early(&h.mixer, r.kind, earlier, between, row)
		} else if between != nil {
			return spanAt(h.stride.present, to.tick-1, to.tick, between, row)
		}
	}
	if earlier == nil {
		return span{from: row, to: row}
	}
	return spanAt(h.stride.present, from.tick, to.tick, earlier, row)
}

// rowIn is the record's row at a frame's tick, also one that it was stepped through in the past, or nil.
func (r *record) rowIn(f *frame) []int64 {
	if row := f.row(r.id); row != nil || r.past == nil {
		return row
	}
	return r.past.exactly(f.tick)
}

func (h *host) eachDrawn(k *kind, yield func(unsafe.Pointer) bool) {
	for _, r := range h.drawn(k) {
		// A host that leaves meanwhile runs its last orders, which may shorten the store.
		if r != nil && r.drawn != nil && h.inSight(r) && !yield(r.drawn) {
			return
		}
	}
}

func (h *host) getDrawn(k *kind, id ID) unsafe.Pointer {
	if r := h.drawn(k).find(id); r != nil && h.inSight(r) {
		return r.drawn
	}
	return nil
}

func (h *host) drawnTick(ID) float64 { return h.stride.present - float64(h.paused) }
func (h *host) lastSight() sight     { return h.seen }
