package isles

import (
	"slices"
	"strconv"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/match"
)

const (
	coop, lockout, hideAndSeek = "co-op", "lockout", "hide-and-seek"

	hiding match.Phase = "hiding"

	teams = 2
	// What hide-and-seek gives, beside one for each orb.
	catchWorth, freedomWorth = 8, 10
)

// firstSeeker is chosen by the host. Whoever is caught seeks too.
var firstSeeker = tandem.RoomProperty[tandem.PlayerID]("seeker", tandem.PerRound)

func matchOptions(mode string, brief bool) match.Options {
	step := func(phase match.Phase, seconds, briefly time.Duration) match.Step {
		if brief {
			seconds = briefly
		}
		return match.Step{Phase: phase, Limit: seconds * time.Second, Scored: phase == match.Playing}
	}
	options := match.Options{KeepLast: true, LobbyLimit: time.Second}
	options.Round = []match.Step{step(match.Countdown, 3, 1), step(match.Playing, 150, 10), step(match.Results, 12, 3)}
	switch mode {
	case lockout:
		options.Teams = teams
	case hideAndSeek:
		options.Round = []match.Step{options.Round[0], step(hiding, 10, 2), step(match.Playing, 75, 8), options.Round[2]}
	}
	return options
}

func (s *session) seeks(player tandem.Player) bool {
	return s.mode == hideAndSeek && (firstSeeker.Get(s.room) == player.ID() || s.tally.caught[player.ID()])
}

func (s *session) hides(player tandem.Player) bool { return s.mode == hideAndSeek && !s.seeks(player) }

// waits reports whether a player has to stand still.
func (s *session) waits(player tandem.Player) bool {
	return s.state.Phase == match.Countdown || s.state.Phase == hiding && s.seeks(player)
}

// rivals reports whether one player's blow knocks the other back.
func (s *session) rivals(a, b tandem.Player) bool {
	return s.state.Phase == match.Playing && s.match.Team(a) != s.match.Team(b)
}

// score is what counts for a player in this round.
func (s *session) score(player tandem.Player) int {
	switch id := player.ID(); {
	case s.mode == lockout:
		return s.tally.byTeam[s.teamOf(player)]
	case s.hides(player):
		return s.tally.orbs[id] + freedomWorth
	case s.mode == hideAndSeek:
		return s.tally.orbs[id] + catchWorth*s.tally.catches[id]
	}
	return s.tally.total
}

// referee is the host's part. It reads only the room, so any peer can take it over.
func (s *session) referee() {
	players := s.room.Players()
	if !s.room.IsHost() || !settled(s.ruling) || len(players) == 0 {
		return
	}
	over := s.tally.total == orbCount
	if s.mode == hideAndSeek {
		if len(players) > 1 && s.state.Phase != match.Results && !slices.ContainsFunc(players, s.seeks) {
			s.ruling = firstSeeker.Set(s.room, players[s.state.Round%len(players)].ID())
			return
		}
		over = !slices.ContainsFunc(players, s.hides)
	}
	stale := slices.DeleteFunc(slices.Clone(players), func(p tandem.Player) bool {
		result, reported := s.match.Result(p)
		return !s.match.CanReport(p) || reported && result == s.score(p)
	})
	if len(stale) > 0 {
		s.ruling = s.room.Update(func() { // together, so that team-mates always tie
			for _, player := range stale {
				s.match.Report(player, s.score(player))
			}
		})
	} else if over && s.match.CanReport(players[0]) {
		s.ruling = s.match.Next()
	}
}

var statuses = map[match.Phase]string{
	match.Lobby: "All aboard", match.Countdown: "Get ready", hiding: "Hide!", match.Playing: "Playing", match.Results: "Results",
}

// Board lists the players by their results.
func (s *session) Board() kit.Board {
	board := kit.Board{
		Status: statuses[s.state.Phase], Remaining: s.match.Remaining(), Round: s.state.Round,
		Columns: []string{"Orbs", "Score", "Points"},
	}
	for _, line := range s.match.Standings() {
		cells := []string{strconv.Itoa(s.tally.orbs[line.Player.ID()]), strconv.Itoa(line.Result), strconv.Itoa(line.Points)}
		board.Lines = append(board.Lines, kit.Line{Player: line.Player, Cells: cells})
	}
	return board
}
