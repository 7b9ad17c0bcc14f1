package api

import (
	"github.com/tandem/tandem"
	"github.com/tandem/tandem/match"
)

// A Match is the one in its client's room. The client's frames tick it.
type Match struct {
	registration
	client *Client
	room   *tandem.Room
	match  *match.Match[float64]
}

func (*Match) kind() string { return "match" }
func (m *Match) close()     { m.client.match = nil }

func MatchNew(c *Client, o MatchOptions) (Handle, error) {
	if c.room == nil {
		return 0, errNoRoom
	} else if c.match != nil {
		return 0, badRequest("this room has its match already, with the handle %d", c.match.handle)
	}
	round := each(o.Round, func(s Step) match.Step {
		return match.Step{
			Phase: match.Phase(s.Phase), Limit: s.Limit, UntilReady: s.UntilReady, Scored: s.Scored,
			UntilReported: s.UntilReported, LateJoinersWatch: s.LateJoinersWatch,
		}
	})
	inner, err := match.New[float64](c.room, match.Options{
		Round: round, Rounds: o.Rounds, Levels: o.Levels, MinPlayers: o.MinPlayers, LobbyLimit: o.LobbyLimit,
		Teams: o.Teams, LowerWins: o.LowerWins, KeepLast: o.KeepLast, Points: o.Points,
	})
	if err != nil {
		return 0, err
	}
	m := &Match{client: c, room: c.room, match: inner}
	c.match = m
	h, err := c.adopt(m)
	if err == nil {
		inner.OnPhase(func(now match.State) {
			c.emit(Event{Type: EventPhase, Handle: h, Name: string(now.Phase), Number: int64(now.Round)})
		})
	}
	return h, err
}

func MatchGetState(m *Match) (MatchState, error) {
	if err := m.match.Err(); err != nil {
		return MatchState{}, err
	}
	s := m.match.State()
	return MatchState{string(s.Phase), s.Level, s.Round, s.Started, s.Deadline, m.match.Remaining()}, nil
}

func MatchGetStandings(m *Match, ofTeams bool) (Standings, error) {
	lines := m.match.Standings
	if ofTeams {
		lines = m.match.TeamStandings
	}
	return Standings{each(lines(), func(s match.Standing[float64]) Standing {
		line := Standing{Player: id(s.Player), Team: s.Team, Rank: s.Rank, Result: s.Result, Gained: s.Gained, Overall: s.Overall, Points: s.Points}
		if !ofTeams {
			line.Ready, line.TakesPart, line.CanReport = m.match.IsReady(s.Player), m.match.TakesPart(s.Player), m.match.CanReport(s.Player)
		}
		return line
	})}, nil
}

func (m *Match) change(make func() *tandem.Request) (uint64, error) {
	return m.client.change(func(*tandem.Room) *tandem.Request { return make() })
}

func MatchSetReady(m *Match, player uint64, ready bool) (uint64, error) {
	var players []tandem.Player
	if player != 0 {
		players = append(players, playerOrMe(m.room, player))
	}
	return m.change(func() *tandem.Request {
		if ready {
			return m.match.Ready(players...)
		}
		return m.match.Unready(players...)
	})
}

func MatchReport(m *Match, player uint64, result float64) (uint64, error) {
	return m.change(func() *tandem.Request { return m.match.Report(playerOrMe(m.room, player), result) })
}

func MatchSetTeam(m *Match, player uint64, team int) (uint64, error) {
	return m.change(func() *tandem.Request { return m.match.SetTeam(playerOrMe(m.room, player), team) })
}

func MatchNext(m *Match) (uint64, error) { return m.change(m.match.Next) }

func MatchJump(m *Match, phase string) (uint64, error) {
	return m.change(func() *tandem.Request { return m.match.Jump(match.Phase(phase)) })
}

func MatchStartRound(m *Match, level string) (uint64, error) {
	return m.change(func() *tandem.Request { return m.match.StartRound(level) })
}
