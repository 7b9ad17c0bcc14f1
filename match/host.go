package match

import (
	"errors"
	"time"

	"github.com/tandem/tandem"
)

// This file decides when the host acts. It goes by the room alone, and each act is
// one update that expects what it read, so any host can try it any number of times.

// retryPause keeps a refusal that will only happen again from flooding the game.
const retryPause = time.Second

// A duty only saves work and traffic. A new host needs nothing from the old one's.
type duty struct {
	// settled says that there is nothing to do before the deadline.
	settled   bool
	request   *tandem.Request
	notBefore time.Duration
}

func reviewOn[E tandem.Event](room *tandem.Room, d *duty) {
	tandem.On(room, func(E) { d.settled = false })
}

// free reports whether the last act has had its answer.
func (d *duty) free(now time.Duration) bool {
	if d.request != nil {
		if !d.request.Done() {
			return false
		}
		if err := d.request.Err(); err != nil && !lostRace(err) {
			d.notBefore = now + retryPause
		}
		d.request, d.settled = nil, false
	}
	return now >= d.notBefore
}

func lostRace(err error) bool {
	return errors.Is(err, tandem.ErrConflict) || errors.Is(err, tandem.ErrNotFound) || errors.Is(err, tandem.ErrNotHost)
}

func (m *Match[R]) direct() {
	now, at := m.room.Time(), m.position()
	if !m.duty.free(now) || m.duty.settled && !at.overdue(now) {
		return
	}
	m.duty.settled = true
	teams, newcomers := m.lineUp()
	act := m.due(at, now, teams)
	if act == nil && len(newcomers) == 0 {
		return
	}
	m.duty.request = m.room.Update(func() {
		turnKey.expectUnchanged(m.room)
		for _, p := range newcomers {
			teamKey.expectUnchanged(p)
		}
		if act != nil {
			act()
		}
		for _, p := range newcomers {
			teamKey.Set(p, teams[p])
		}
	})
}

// due returns the requests that the match needs now, or nil.
func (m *Match[R]) due(at position, now time.Duration, teams lineUp) (act func()) {
	if !rulesKey.raw.Get(m.room).Exists() {
		return func() {
			rulesKey.expectUnchanged(m.room)
			rulesKey.Set(m.room, m.own)
		}
	}
	o, ordered := orderKey.Lookup(m.room)
	advance := func() { m.advance(m.plan(o), now, teams) }
	if ordered {
		return advance
	}

	r := m.rules()
	s := r.step(at.Phase)
	players := m.awaited(s)
	ready, reported := 0, 0
	for _, p := range players {
		if s.UntilReady && m.IsReady(p) {
			ready++
		}
		if s.UntilReported && m.result.raw.Get(p).Exists() {
			reported++
		}
	}
	inLobby := s.Phase == Lobby
	switch {
	case inLobby && ready < r.MinPlayers:
		if at.Limit != 0 {
			return func() { m.setLimit(at, 0) }
		}
	case ready > 0 && ready == len(players), inLobby && at.overdue(now):
		return func() {
			for _, p := range players {
				if m.IsReady(p) {
					readyKey.expectUnchanged(p)
				}
			}
			advance()
		}
	case at.overdue(now):
		return advance
	case reported > 0 && reported == len(players):
		// Results may still be flowing in, and an order stops them.
		return func() { m.Next() }
	case inLobby && at.Limit == 0:
		return func() { m.setLimit(at, max(millisOf(now)-at.Started, 0)+r.LobbyLimit) }
	}
	return nil
}

func (m *Match[R]) setLimit(at position, limit millis) {
	positionKey.expectUnchanged(m.room)
	at.Limit = limit
	positionKey.Set(m.room, at)
}
