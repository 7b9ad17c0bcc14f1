package match

import (
	"slices"

	"github.com/tandem/tandem"
)

// Team is the player's team, from 1. It is 0 in a match with no teams, and for the
// moment that the host takes to put a new player in the smallest.
func (m *Match[R]) Team(player tandem.Player) int {
	if team := teamKey.Get(player); team >= 1 && team <= m.rules().Teams {
		return team
	}
	return 0
}

// SetTeam moves a player, with its result and points, to a team. A peer moves its
// own players and the host any. It fails with [tandem.ErrConflict] if the phase
// ends before it arrives, so a game that offers it only in the lobby can rely on that.
func (m *Match[R]) SetTeam(player tandem.Player, team int) *tandem.Request {
	if teams := m.rules().Teams; team < 1 || team > teams {
		return teamKey.refuse(m.room, "there is no team %d; the match has %d", team, teams)
	}
	return m.mark([]tandem.Player{player}, func(p tandem.Player, _ int) { teamKey.Set(p, team) })
}

// A lineUp is the team of each player.
type lineUp map[tandem.Player]int

// lineUp puts each player who has no team in the smallest, and returns those too.
func (m *Match[R]) lineUp() (teams lineUp, newcomers []tandem.Player) {
	sizes := make([]int, m.rules().Teams)
	if len(sizes) == 0 {
		return nil, nil
	}
	teams = lineUp{}
	for _, p := range m.room.Players() {
		if teams[p] = m.Team(p); teams[p] == 0 {
			newcomers = append(newcomers, p)
		} else {
			sizes[teams[p]-1]++
		}
	}
	for _, p := range newcomers {
		smallest := slices.Index(sizes, slices.Min(sizes))
		sizes[smallest]++
		teams[p] = smallest + 1
	}
	return teams, newcomers
}
