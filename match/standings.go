package match

import (
	"cmp"
	"slices"

	"github.com/tandem/tandem"
)

// A Standing is a line of the scoreboard, for a player or a team. Equals share a
// rank, and the ranks after it are skipped: 1, 1, 3.
type Standing[R Result] struct {
	// Player does not exist in a team's line.
	Player tandem.Player
	Team   int

	// Rank is by Result in this round. It is 0 for those who have none.
	Rank   int
	Result R
	// Gained is the points for this round, once they have been given.
	Gained int

	// Overall is the rank by Points, which are the match's so far. They stay on
	// show in the lobby, until the next match starts.
	Overall int
	Points  int
}

// Standings returns a line for each player in the room: by Rank, then those with
// no result, and among equals by Overall. Once points have been given, the round's
// ranks stay as they were even if players leave.
func (m *Match[R]) Standings() []Standing[R] {
	lines := m.playerLines(m.Team)
	for i := range lines {
		if given, ok := awardKey.Lookup(lines[i].Player); ok {
			lines[i].Rank, lines[i].Gained = given.Rank, given.Points
		}
	}
	return sorted(lines)
}

// TeamStandings is like [Match.Standings], with a line for each team. A team's
// result is the sum of its players', or with LowerWins the best of them. It gets
// the points for its own rank.
func (m *Match[R]) TeamStandings() []Standing[R] {
	lines := m.teamLines(m.playerLines(m.Team))
	if awards := teamAwardsKey.Get(m.room); len(awards) == len(lines) {
		for i, given := range awards {
			lines[i].Rank, lines[i].Gained = given.Rank, given.Points
		}
	}
	return sorted(lines)
}

// playerLines ranks the players by their present results, in the room's order.
func (m *Match[R]) playerLines(teamOf func(tandem.Player) int) []Standing[R] {
	var lines []Standing[R]
	var ranked []int
	for i, p := range m.room.Players() {
		result, ok := m.Result(p)
		if ok {
			ranked = append(ranked, i)
		}
		lines = append(lines, Standing[R]{Player: p, Team: teamOf(p), Result: result, Points: pointsKey.Get(p)})
	}
	m.rankByResult(lines, ranked)
	return lines
}

// teamLines ranks the teams by their players' results, in the teams' order.
func (m *Match[R]) teamLines(players []Standing[R]) []Standing[R] {
	lines := make([]Standing[R], m.rules().Teams)
	points := teamPointsKey.Get(m.room)
	for i := range lines {
		if lines[i].Team = i + 1; i < len(points) {
			lines[i].Points = points[i]
		}
	}
	var ranked []int
	for _, p := range players {
		if p.Rank == 0 || p.Team == 0 {
			continue
		}
		switch team := &lines[p.Team-1]; {
		case !slices.Contains(ranked, p.Team-1):
			ranked, team.Result = append(ranked, p.Team-1), p.Result
		case m.rules().LowerWins:
			team.Result = min(team.Result, p.Result)
		default:
			team.Result += p.Result
		}
	}
	m.rankByResult(lines, ranked)
	return lines
}

// compare is negative if a is the better result.
func (m *Match[R]) compare(a, b R) int {
	if m.rules().LowerWins {
		return cmp.Compare(a, b)
	}
	return cmp.Compare(b, a)
}

// rankByResult sets the Rank of the lines with these indexes.
func (m *Match[R]) rankByResult(lines []Standing[R], indexes []int) {
	slices.SortFunc(indexes, func(a, b int) int { return m.compare(lines[a].Result, lines[b].Result) })
	for place, i := range indexes {
		if lines[i].Rank = place + 1; place > 0 && lines[i].Result == lines[indexes[place-1]].Result {
			lines[i].Rank = lines[indexes[place-1]].Rank
		}
	}
}

// sorted sets Overall, and puts the lines in the scoreboard's order.
func sorted[R Result](lines []Standing[R]) []Standing[R] {
	slices.SortStableFunc(lines, func(a, b Standing[R]) int { return cmp.Compare(b.Points, a.Points) })
	for i := range lines {
		if lines[i].Overall = i + 1; i > 0 && lines[i].Points == lines[i-1].Points {
			lines[i].Overall = lines[i-1].Overall
		}
	}
	// As an unsigned number, one less than no rank is the largest of all.
	slices.SortStableFunc(lines, func(a, b Standing[R]) int { return cmp.Compare(uint(a.Rank-1), uint(b.Rank-1)) })
	return lines
}
