package match

import (
	"time"

	"github.com/tandem/tandem"
)

// advance makes the requests of a change of phase, inside the host's update.
func (m *Match[R]) advance(v move, now time.Duration, teams lineUp) {
	turn := turnKey.Get(m.room) + 1
	positionKey.expectUnchanged(m.room)
	orderKey.expectUnchanged(m.room)
	orderKey.Delete(m.room)

	if v.awards {
		m.award(teams)
	}
	if v.clears {
		m.room.NextRound()
	}
	if v.from.Phase == Lobby && v.to.Phase != Lobby {
		m.clearPoints()
	}
	if v.to.LateJoinersWatch && (v.clears || !v.from.LateJoinersWatch) {
		for _, p := range m.room.Players() {
			enteredKey.Set(p, true)
		}
	}
	if !v.to.Scored {
		scoringKey.Delete(m.room)
	} else if !v.keepsScoring() || scoringKey.Get(m.room) == 0 {
		scoringKey.Set(m.room, turn)
		reportersKey.Set(m.room, 0)
	}
	// The phase starts now and not at the last deadline, so a spell with no host
	// takes nothing from it.
	positionKey.Set(m.room, position{v.to.Phase, v.round, v.level, millis(now.Milliseconds()), v.to.Limit})
	// Last, so that the game hears of the old round's end before the new phase.
	turnKey.Set(m.room, turn)
}

// award gives the round's points. It expects every result that it ranked, and every
// lack of one, so a result that arrives first refuses it, and the next try counts it.
func (m *Match[R]) award(teams lineUp) {
	r := m.rules()
	reportersKey.Expect(m.room, reportersKey.Get(m.room))
	players := m.playerLines(func(p tandem.Player) int { return teams[p] })
	for _, line := range players {
		m.result.expectUnchanged(line.Player)
		if line.Rank == 0 {
			continue
		}
		if r.Teams > 0 {
			teamKey.expectUnchanged(line.Player)
		}
		gained := r.pointsFor(line.Rank)
		awardKey.Set(line.Player, award{line.Rank, gained})
		if gained != 0 {
			pointsKey.expectUnchanged(line.Player)
			pointsKey.Set(line.Player, line.Points+gained)
		}
	}
	if r.Teams == 0 {
		return
	}
	var awards []award
	var points []int
	for _, line := range m.teamLines(players) {
		gained := r.pointsFor(line.Rank)
		awards, points = append(awards, award{line.Rank, gained}), append(points, line.Points+gained)
	}
	teamAwardsKey.Set(m.room, awards)
	teamPointsKey.Set(m.room, points)
}

func (m *Match[R]) clearPoints() {
	teamPointsKey.Delete(m.room)
	for _, p := range m.room.Players() {
		if pointsKey.raw.Get(p).Exists() {
			pointsKey.Delete(p)
		}
	}
}
