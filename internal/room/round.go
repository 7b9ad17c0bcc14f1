package room

import "github.com/tandem/tandem/internal/wire"

// RoundStarted clears the properties, claims and placements that are scoped to
// a round. Such objects were despawned by the changes before it.
type RoundStarted struct{ Round uint64 }

func (r *RoundStarted) layout(c *wire.Codec) { wire.Uint(c, &r.Round) }

func (r *RoundStarted) apply(s *State) bool {
	s.Round = r.Round
	s.EachRoundProperty(func(target Target, key string) { deleteEntry(s, s.Properties(target), key) })
	for key := range s.listed.All() {
		s.relist(key)
	}
	for key, claim := range s.Claims.All() {
		if claim.PerRound {
			deleteEntry(s, &s.Claims, key)
		}
	}
	for key, placement := range s.Placed.All() {
		if placement.PerRound {
			deleteEntry(s, &s.Placed, key)
		}
	}
	return true
}

// EachRoundProperty visits the properties that are scoped to the round.
func (s *State) EachRoundProperty(visit func(Target, string)) {
	walk := func(target Target, props *Table[Property]) {
		for key, property := range props.All() {
			if property.PerRound {
				visit(target, key)
			}
		}
	}
	walk(Target{}, &s.Props)
	for player := range s.Players.All() {
		walk(Target{Player: player.ID}, &player.Props)
	}
	for object := range s.Objects.All() {
		walk(Target{Object: object.ID}, &object.Props)
	}
}
