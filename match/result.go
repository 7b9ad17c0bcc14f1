package match

import (
	"math"

	"github.com/tandem/tandem"
)

// A Result is what players are ranked by: a time.Duration, a count, a distance.
type Result interface {
	~int | ~int32 | ~int64 | ~float32 | ~float64
}

// A report is a result on its way to the server.
type report[R Result] struct {
	result  R
	scoring int
	request *tandem.Request
}

// never is a turn that no match has. Expecting it gets a request refused.
const never = -1

// Report gives a player's result, which is kept if it is the player's best in the
// round. A peer reports for its own players, and the host for any.
//
// If the request succeeds, the result counts. It fails with [tandem.ErrConflict]
// if [Match.CanReport] is false or scoring ends before it arrives. It also does
// if the result that it had to beat changes on the way: by another peer's report
// for the same player, or because this peer's last one was refused.
func (m *Match[R]) Report(player tandem.Player, result R) *tandem.Request {
	if !finite(result) {
		return m.result.refuse(m.room, "%v cannot be ranked", result)
	}
	// A zero Player knows no room, and would fail outside the update.
	player = m.room.Player(player.ID())
	if !m.CanReport(player) {
		return m.room.Update(func() {
			m.result.expectUnchanged(player)
			scoringKey.Expect(m.room, never)
		})
	}
	scoring := scoringKey.Get(m.room)
	request := m.room.Update(func() {
		scoringKey.Expect(m.room, scoring)
		if !m.rules().KeepLast {
			if best, exists := m.expectBest(player, scoring); exists && m.compare(result, best) >= 0 {
				result = best
				return
			}
		}
		if !m.result.raw.Get(player).Exists() {
			reportersKey.Add(m.room, 1)
		}
		m.result.Set(player, result)
	})
	m.reports[player] = report[R]{result, scoring, request}
	return request
}

// expectBest returns the result to beat, and makes it a condition. That is the one
// still on its way if there is one, or a worse result could overwrite it.
func (m *Match[R]) expectBest(player tandem.Player, scoring int) (best R, exists bool) {
	if sent, ok := m.reports[player]; ok && sent.scoring == scoring && !sent.request.Done() {
		m.result.Expect(player, sent.result)
		return sent.result, true
	}
	m.result.expectUnchanged(player)
	return m.Result(player)
}

// CanReport reports whether the player takes part in a scored phase whose time has
// not run out. The deadline holds even while there is no host to end the phase.
func (m *Match[R]) CanReport(player tandem.Player) bool {
	if scoringKey.Get(m.room) == 0 || !m.TakesPart(player) {
		return false
	}
	at, r := m.position(), m.rules()
	return !at.overdue(m.room.Time()) || r.index(at.Phase) < r.lastScored()
}

// Result is the player's result in this round, if it has one.
func (m *Match[R]) Result(player tandem.Player) (result R, ok bool) {
	if result, ok = m.result.Lookup(player); !ok || !finite(result) {
		return 0, false
	}
	return result, true
}

func finite[R Result](result R) bool {
	return !math.IsNaN(float64(result)) && !math.IsInf(float64(result), 0)
}
