package race

import (
	"fmt"
	"slices"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/motion"
)

func matchOptions(brief bool) match.Options {
	warmUp, countdown, playing, results := 12*time.Second, 3*time.Second, 75*time.Second, 7*time.Second
	if brief {
		warmUp, countdown, playing, results = time.Second, time.Second, 10*time.Second, 2*time.Second
	}
	return match.Options{Levels: rotation(brief), LowerWins: true, LobbyLimit: 2 * time.Second, Round: []match.Step{
		{Phase: match.Loading, Limit: 4 * time.Second, UntilReady: true},
		{Phase: match.WarmUp, Limit: warmUp},
		{Phase: match.Countdown, Limit: countdown},
		{Phase: match.Playing, Limit: playing, Scored: true},
		{Phase: match.Results, Limit: results},
	}}
}

func start(room *tandem.Room, setup kit.Setup) (kit.Session, error) {
	rounds, err := match.New[time.Duration](room, matchOptions(setup.Brief))
	if err != nil {
		return nil, err
	}
	runners, err := motion.SyncInputs(room, "runner", motion.Rules[runner, keys]{Step: (*runner).step, Pose: (*runner).pose})
	if err != nil {
		return nil, err
	}
	return &session{
		room: room, setup: setup, runners: runners, pawns: couch.NewPawns(room, "runner", tandem.SpawnOptions{}),
		rounds: kit.Rounds[time.Duration]{Match: rounds, Room: room, Column: "Best time", Format: stopwatch},
	}, nil
}

func (s *session) Update(frame kit.Frame) error {
	now := s.rounds.State()
	level := slices.IndexFunc(courses, func(c *course) bool { return c.name == now.Level })
	if level < 0 && now.Level != "" {
		return fmt.Errorf("the room plays %q, which this build does not have", now.Level)
	}
	s.load(courses[max(level, 0)])
	s.rounds.Play()
	if now != s.refreshed && !s.setup.Unranked {
		s.refreshed = now
		s.leaderboard.refresh(s.room)
	}

	s.seat(s.pawns.Mine())
	for _, seat := range s.seats {
		// Each phase starts at the line, so no time comes from a run that began in the warm-up.
		if seat.phase != now && (now.Phase != match.Results || seat.phase.Level != now.Level) {
			seat.phase, seat.best = now, 0
			if err := s.runners.Teleport(seat.Object, atStart(uint8(max(level, 0)))); err != nil {
				return err
			}
		}
		var held keys
		if now.Phase != match.Countdown && now.Phase != match.Loading {
			held = keysOf(frame.Controls[seat.Player.ID()])
		}
		if err := s.runners.Set(seat.Object, held); err != nil {
			return err
		}
		if err := s.timeRun(seat); err != nil {
			return err
		}
		s.report(seat)
		s.submit(seat)
		s.hideRecord = s.hideRecord != frame.Controls[seat.Player.ID()].Y.Pressed
	}
	s.animate(frame.Elapsed.Seconds())
	return nil
}

// report goes on until the room has the player's best, so a report that was lost is made again.
func (s *session) report(seat *seat) {
	counted, has := s.rounds.Result(seat.Player)
	if seat.best > 0 && (!has || seat.best < counted) && s.rounds.CanReport(seat.Player) && (seat.report == nil || seat.report.Done()) {
		seat.report = s.rounds.Report(seat.Player, seat.best)
	}
}
