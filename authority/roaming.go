package authority

import (
	"math"

	"github.com/tandem/tandem/motion"
)

// A roaming bounds where an entity has been in the history, so that a search passes over those
// that are far off without rewinding them.
type roaming struct {
	// place is that of the newest frame, once known is set.
	place motion.Vec3
	known bool
	// stride is at least its longest step between two frames of the history, and
	// latest its longest since the ring last came round.
	stride, latest float64
}

// noteRoaming follows the entities into the newest frame.
func (h *history) noteRoaming(w *world) {
	cameRound := h.taken%len(h.ring) == 0
	for i, k := range w.kinds {
		if k.place == nil {
			continue
		}
		t := &h.newest().tables[i]
		for j, r := range w.stores[i] {
			m, place := &r.roaming, k.placeOf(t.row(j))
			step := 0.0
			if m.known {
				way := place.Sub(m.place)
				step = math.Sqrt(way.Dot(way))
			} else if h.len() > 1 && h.back(1).row(r.id) != nil {
				step = math.MaxFloat32 // it was restored, and its past is not known
			}
			if m.place, m.known = place, true; step > m.latest {
				m.latest, m.stride = step, max(m.stride, step)
			}
			if cameRound {
				m.stride, m.latest = m.latest, 0
			}
		}
	}
}

// missed reports that the entity was not in the sphere within so many ticks of the newest frame.
func (m *roaming) missed(s sphere, ticks float64) bool {
	away, reach := m.place.Sub(s.centre), math.Abs(s.radius)+m.stride*ticks
	return m.known && away.Dot(away) > reach*reach*(1+1e-6)
}
