// Package race is a momentum platformer against the clock. It shows input sync and package
// match, in net.go, ghosts, in ghost.go, and leaderboards, in leaderboard.go.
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

// Game is Race.
var Game = &kit.Game{
	ID: "race", Title: "Race",
	Blurb:     "Slide, leap and retry for the best time before the clock runs out.",
	Technique: "Input sync, ghosts and leaderboards",
	Help:      [][2]string{{"Move", "run; up jumps, down slides"}, {"A", "jump"}, {"B", "slide, or dive"}, {"X", "retry"}, {"Y", "hide or show the record's ghost"}},
	Seats:     8, Bots: 3,
	Start: start, Cover: cover,
}

type session struct {
	room    *tandem.Room
	setup   kit.Setup
	rounds  kit.Rounds[time.Duration]
	runners *motion.InputSync[runner, keys]
	pawns   *couch.Pawns

	course *course
	record record
	seats  []*seat
	stage  stage

	leaderboard *leaderboard
	// refreshed is the phase in which that was last read.
	refreshed  match.State
	hideRecord bool
}

// A seat is one of this peer's players.
type seat struct {
	couch.Pawn
	// phase is that in which its runner was last put at the start, and best its time since.
	phase  match.State
	best   time.Duration
	report *tandem.Request

	trail trail
	// finished is set once the run's time has been taken, and gain is by how much that beat the record.
	finished, setRecord bool
	gain                time.Duration
	// placed is where this run has put the player on the leaderboard, if it has.
	placed tandem.Standing[time.Duration]
	entry  *entry
	bot    bot
}

func (s *session) load(c *course) {
	if s.course != c {
		s.course, s.record = c, loadRecord(s.setup.Store, c)
		s.leaderboard = &leaderboard{board: boardOf(c)}
	}
}

// seat keeps a seat for each pawn.
func (s *session) seat(pawns []couch.Pawn) {
	s.seats = slices.DeleteFunc(s.seats, func(seat *seat) bool { return !slices.Contains(pawns, seat.Pawn) })
	for _, pawn := range pawns {
		if !slices.ContainsFunc(s.seats, func(seat *seat) bool { return seat.Pawn == pawn }) {
			s.seats = append(s.seats, &seat{Pawn: pawn, bot: bot{skill: 0.1 + 0.65*s.setup.Rand.Float64()}})
		}
	}
}

// timeRun follows a run, and at its finish keeps the time and perhaps the ghost.
func (s *session) timeRun(seat *seat) error {
	r := s.runners.Body(seat.Object)
	seat.trail.follow(r)
	if r.Finished && !seat.finished {
		if seat.best == 0 || r.time() < seat.best {
			seat.best = r.time()
		}
		run, err := seat.trail.record(r)
		if err != nil {
			return err
		}
		s.offer(seat, run)
		seat.gain, seat.placed = s.record.time-r.time(), tandem.Standing[time.Duration]{}
		if seat.setRecord = s.record.ghost == nil || seat.gain > 0; seat.setRecord {
			s.record = run
			s.setup.Store.Save(recordKey(r.course()), run.ghost.Bytes())
		}
	}
	seat.finished = r.Finished
	return nil
}

func keysOf(c kit.Controls) keys {
	return keys{
		Left: c.Move.X < -0.3, Right: c.Move.X > 0.3,
		Jump: c.A.Down || c.A.Pressed || c.Move.Y > 0.65, Slide: c.B.Down || c.Move.Y < -0.5, Retry: c.X.Down || c.X.Pressed,
	}
}

func (s *session) Bot(player tandem.Player) (c kit.Controls) {
	for _, seat := range s.seats {
		if r := s.runners.Body(seat.Object); seat.Player == player && r != nil {
			k := seat.bot.keys(r, s.setup.Rand)
			c.Move.X, c.A.Down, c.B.Down, c.X.Down = k.way(), k.Jump, k.Slide, k.Retry
		}
	}
	return c
}

func (s *session) Place(player tandem.Player) (at motion.Vec2, shown bool) {
	if a := s.stage.actorOf(player); a != nil {
		return a.at, true
	}
	return at, false
}

func (s *session) Board() kit.Board { return s.rounds.Board() }

func stopwatch(t time.Duration) string { return fmt.Sprintf("%.3f", t.Seconds()) }
