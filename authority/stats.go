package authority

import (
	"maps"
	"time"
)

// Stats count what a peer has done since Play.
type Stats struct {
	// Ticks is how many it has run for the first time, and ReplayedTicks how many again.
	Ticks, ReplayedTicks uint64
	// Snapshots is how many have come. In Mispredictions of them, something that this peer's
	// players keep was not as predicted; after Corrections, it still was not at the present.
	Snapshots, Mispredictions, Corrections uint64
	// Confirmed and Cancelled count the outcomes of predicted effects.
	Confirmed, Cancelled uint64
	// Lead is how far ahead of the host this client predicts, and Delay how far behind it draws the rest.
	Lead, Delay time.Duration

	// As host: the commands that came after their ticks, the entities' updates that a budget left
	// out, and the bytes of its hand-overs.
	LateInputs, LeftOut, HandOverBytes uint64
	// Bytes has, by the name of an entity's type, those that it took in snapshots sent or received.
	Bytes map[string]uint64
}

func (s *Stats) addSent(c *catalogue, byKind []uint64, leftOut uint64) {
	if s.LeftOut += leftOut; s.Bytes == nil {
		s.Bytes = map[string]uint64{}
	}
	for i, bytes := range byKind {
		s.Bytes[c.kinds[i].layout.Name] += bytes
	}
}

// Stats measures the game on this peer.
func (g *game) Stats() Stats {
	s := g.stats
	s.Bytes = maps.Clone(s.Bytes)
	g.role.addStats(&s)
	return s
}
