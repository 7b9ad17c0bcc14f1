package match

import (
	"slices"

	"github.com/tandem/tandem"
)

// Next ends the phase as its deadline would. Only the host can.
//
// Like Jump and StartRound, it leaves an order in the room, which the host's Tick
// carries out a round trip later, even if that is another host. So it can share an
// update with the last results, and asking twice in one phase ends only that phase.
// It fails with [tandem.ErrConflict] if the phase has ended anyway.
func (m *Match[R]) Next() *tandem.Request { return m.give(order{}) }

// Jump goes to a phase. Only the host can. A later phase is one of this round, and
// points are given if that ends its scoring. Any other abandons the round with no
// points for it, and starts the next at that phase or goes back to the [Lobby].
func (m *Match[R]) Jump(phase Phase) *tandem.Request {
	if phase != Lobby && m.rules().index(phase) < 0 {
		return orderKey.refuse(m.room, "the match has no phase %q", phase)
	}
	return m.give(order{Phase: phase})
}

// StartRound starts the next round on a chosen level, from which the rotation goes
// on. Only the host can. A round that is still being scored gives no points.
func (m *Match[R]) StartRound(level string) *tandem.Request {
	r := m.rules()
	index := slices.Index(r.Levels, level)
	if index < 0 {
		return orderKey.refuse(m.room, "the match has no level %q; add it to Options.Levels", level)
	}
	return m.give(order{Phase: r.Round[0].Phase, Level: &index})
}

func (m *Match[R]) give(o order) *tandem.Request {
	return m.room.Update(func() {
		turnKey.expectUnchanged(m.room)
		orderKey.Set(m.room, o)
		// Otherwise a steady flow of results could refuse the change of phase for ever.
		if !m.plan(o).keepsScoring() {
			scoringKey.Delete(m.room)
		}
	})
}

func (m *Match[R]) plan(o order) move { return m.rules().plan(m.position(), o, len(m.room.Players())) }
