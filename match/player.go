package match

import "github.com/tandem/tandem"

// Ready marks players as ready in this phase; with none named, all of this peer's.
// It fails with [tandem.ErrConflict] if the phase ends before it arrives.
func (m *Match[R]) Ready(players ...tandem.Player) *tandem.Request {
	return m.mark(players, func(p tandem.Player, turn int) { readyKey.Set(p, turn) })
}

// Unready takes [Match.Ready] back.
func (m *Match[R]) Unready(players ...tandem.Player) *tandem.Request {
	return m.mark(players, func(p tandem.Player, _ int) { readyKey.Delete(p) })
}

func (m *Match[R]) mark(players []tandem.Player, write func(p tandem.Player, turn int)) *tandem.Request {
	if len(players) == 0 {
		players = m.room.Self().Players()
	}
	turn := turnKey.Get(m.room)
	return m.room.Update(func() {
		// A spectator may not even ask for a condition.
		if len(players) > 0 {
			turnKey.Expect(m.room, turn)
		}
		for _, p := range players {
			write(m.room.Player(p.ID()), turn)
		}
	})
}

// IsReady reports whether the player is ready in this phase.
func (m *Match[R]) IsReady(player tandem.Player) bool {
	turn, marked := readyKey.Lookup(player)
	return marked && turn == turnKey.Get(m.room)
}

// TakesPart reports whether the player is in the game, and not a late joiner who
// has to watch. It is false for a spectator's [tandem.Room.Me].
func (m *Match[R]) TakesPart(player tandem.Player) bool {
	return takesPart(player, m.rules().step(m.position().Phase))
}

func takesPart(player tandem.Player, s step) bool {
	return player.Exists() && (!s.LateJoinersWatch || enteredKey.Get(player))
}

// awaited are the players who can hold a phase up. One who is away may still be
// racing, so a result is waited for while the seat is held; a ready mark is not.
func (m *Match[R]) awaited(s step) []tandem.Player {
	var players []tandem.Player
	for _, p := range m.room.Players() {
		if takesPart(p, s) && (s.UntilReported || !p.Peer().Away()) {
			players = append(players, p)
		}
	}
	return players
}
