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
		row := to.tables[k.index].row(i)
		at := span{from: row, to: row}
		if earlier := from.row(r.id); earlier != nil {
			at = spanAt(h.stride.present, from.tick, to.tick, earlier, row)
		}
		if at.eager = true; r.drawn == nil {
			r.drawn = k.fresh()
		}
		h.mixer.write(k, r.id, at, r.drawn)
	}
	return records
}

func (h *host) eachDrawn(k *kind, yield func(unsafe.Pointer) bool) {
	for _, r := range h.drawn(k) {
		if r.drawn != nil && !yield(r.drawn) {
			return
		}
	}
}

func (h *host) getDrawn(k *kind, id ID) unsafe.Pointer {
	if r := h.drawn(k).find(id); r != nil {
		return r.drawn
	}
	return nil
}

func (h *host) drawnTick(ID) float64 { return h.stride.present - float64(h.paused) }
func (h *host) lastSight() sight     { return h.seen }
