package lab

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/motion"
)

func matchOptions(brief bool) match.Options {
	countdown, playing, results := 3*time.Second, 75*time.Second, 6*time.Second
	if brief {
		countdown, playing, results = time.Second, 9*time.Second, 2*time.Second
	}
	options := match.Options{LobbyLimit: 2 * time.Second, Round: []match.Step{
		{Phase: match.Countdown, Limit: countdown},
		{Phase: match.Playing, Limit: playing, Scored: true},
		{Phase: match.Results, Limit: results},
	}}
	for _, c := range courses {
		options.Levels = append(options.Levels, c.name)
	}
	return options
}

func start(room *tandem.Room, setup kit.Setup) (kit.Session, error) {
	rounds, err := match.New[int](room, matchOptions(setup.Brief))
	if err != nil {
		return nil, err
	}
	return &session{
		room: room, setup: setup, course: courses[0], bench: newBench(setup.Rand),
		ships:  motion.Track(room, "ship", motion.Options{Predict: true, TopSpeed: topSpeed}),
		pawns:  couch.NewPawns(room, "ship", tandem.SpawnOptions{}),
		rounds: kit.Rounds[int]{Match: rounds, Room: room, Column: "Rings", Format: strconv.Itoa},
	}, nil
}

func (s *session) Update(frame kit.Frame) error {
	s.rounds.Play()
	now := s.rounds.State()
	if level := slices.IndexFunc(courses, func(c *course) bool { return c.name == now.Level }); level >= 0 {
		s.course = courses[level]
	} else if now.Level != "" {
		return fmt.Errorf("the room plays %q, which this build does not have", now.Level)
	}

	s.seat(s.pawns.Mine())
	for _, seat := range s.seats {
		pose := s.fly(seat, frame.Controls[seat.Player.ID()], frame.Elapsed.Seconds())
		if err := s.ships.Set(seat.Object, pose); err != nil {
			return err
		}
		// The total is reported, and not each ring. So a report that may have been lost can
		// be made again, and no ring counts twice.
		counted, _ := s.rounds.Result(seat.Player)
		if seat.passed > counted && s.rounds.CanReport(seat.Player) && (seat.report == nil || seat.report.Done()) {
			seat.report = s.rounds.Report(seat.Player, seat.passed)
		}
	}
	return s.watch(frame)
}
