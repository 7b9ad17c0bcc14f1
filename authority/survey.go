package authority

import (
	"slices"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
)

// A survey is what choosing each guest's entities needs of the newest frame, laid out to be scanned.
type survey struct {
	tick int64
	// spots and zones are by kind, and then as in the frame.
	spots [][]spot
	zones [][]string
	// owned is the entities with a Player and a place.
	owned []eye
	// found is the result of the last shortlist.
	found []int32
}

type spot struct {
	place motion.Vec3
	// special is set for an entity that some peer may have to get, wherever it is.
	special bool
}

type eye struct {
	player tandem.PlayerID
	place  motion.Vec3
}

func (s *survey) take(h *keep) {
	if s.spots == nil {
		s.spots, s.zones = make([][]spot, len(h.kinds)), make([][]string, len(h.kinds))
	} else if s.tick == h.tick {
		return
	}
	s.tick, s.owned = h.tick, s.owned[:0]
	young := h.span(predictedSpawns)
	for i, k := range h.kinds {
		t, spots, zones := &h.history.newest().tables[i], s.spots[i][:0], s.zones[i][:0]
		for j, r := range h.stores[i] {
			row := t.row(j)
			special := row[playerField]|row[lenderField] != 0 || detailed(row) || r.cause != 0 && r.id.age(h.tick) < young
			spots = append(spots, spot{r.roaming.place, special})
			if k.zone != nil {
				zones = append(zones, k.zone(r.value))
			}
			if row[playerField] != 0 && k.place != nil {
				s.owned = append(s.owned, eye{tandem.PlayerID(row[playerField]), r.roaming.place})
			}
		}
		s.spots[i], s.zones[i] = spots, zones
	}
}

// shortlist is the indexes of a kind's entities that are special, or within a sphere.
// It is the only work for each guest that grows with the whole world, so it does not branch.
func (s *survey) shortlist(k *kind, within sphere) []int32 {
	spots := s.spots[k.index]
	s.found = slices.Grow(s.found[:0], len(spots))[:len(spots)]
	found, count, square, all := s.found, uint64(0), within.radius*within.radius, bit(!within.bounded)
	for i := range spots {
		away := spots[i].place.Sub(within.centre)
		found[count] = int32(i)
		count += bit(away.Dot(away) <= square) | bit(spots[i].special) | all
	}
	return found[:count]
}
