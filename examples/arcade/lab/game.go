// Package lab flies wire-frame ships through rings, and shows what smoothing is for. The other
// ships are predicted by motion.Track, in net.go. bench.go uses a motion.Sender and Receivers with
// no room, to show your own ship as others would see it.
package lab

import (
	"math"
	"slices"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/motion"
)

// Game is Lab.
var Game = &kit.Game{
	ID: "lab", Title: "Lab",
	Blurb:     "Fly through the rings, and watch how others see you over a bad link.",
	Technique: "Dead reckoning and interpolation",
	Help: [][2]string{
		{"Move", "pitch and yaw"}, {"A", "thrust"}, {"B", "brake (rolls then strafe)"},
		{"X", "roll left"}, {"Y", "roll right"}, {"Aim", "strafe"},
	},
	Seats: 8, Bots: 3,
	Start: start, Cover: cover,
}

type session struct {
	room   *tandem.Room
	setup  kit.Setup
	rounds kit.Rounds[int]
	ships  *motion.Tracker
	pawns  *couch.Pawns

	course *course
	seats  []*seat
	bench  *bench
	panel  panel
	// benched is the ship on the bench, and chase a spectator's camera on it.
	benched tandem.Object
	chase   chase
	seconds float64
}

// A seat is one of this peer's players.
type seat struct {
	couch.Pawn
	ship ship
	// round is that in which the ship was last put on the grid, and passed counts its rings since.
	round, passed int
	report        *tandem.Request

	chase chase
	// passedAt is the session's seconds at the last ring.
	passedAt     float64
	skill, quirk float64
}

// seat keeps a seat for each pawn.
func (s *session) seat(pawns []couch.Pawn) {
	s.seats = slices.DeleteFunc(s.seats, func(seat *seat) bool { return !slices.Contains(pawns, seat.Pawn) })
	for _, pawn := range pawns {
		if !slices.ContainsFunc(s.seats, func(seat *seat) bool { return seat.Pawn == pawn }) {
			s.seats = append(s.seats, &seat{Pawn: pawn, round: -1, skill: s.setup.Rand.Float64(), quirk: 2 * math.Pi * s.setup.Rand.Float64()})
		}
	}
}

// fly plays a seat's frame, and returns its ship's pose.
func (s *session) fly(seat *seat, controls kit.Controls, seconds float64) motion.Pose {
	fresh := seat.round != s.room.Round()
	if fresh {
		seat.round, seat.passed, seat.ship = s.room.Round(), 0, s.course.grid(seat.Player.ID())
	}
	if phase := s.rounds.State().Phase; phase == match.Lobby || phase == match.Countdown {
		controls = kit.Controls{Move: controls.Move, B: kit.Button{Down: true}}
	}
	from := seat.ship.position
	seat.ship.fly(controls, seconds)
	if s.course.next(seat.passed).crossed(from, seat.ship.position) {
		seat.passed, seat.passedAt = seat.passed+1, s.seconds
	}
	pose := seat.ship.pose()
	pose.Teleport = fresh
	seat.chase.follow(pose, seconds)
	return pose
}

// watch puts the first player's ship on the bench, or for a spectator the oldest.
func (s *session) watch(frame kit.Frame) error {
	s.seconds += frame.Elapsed.Seconds()
	s.panel.point(frame.Pointer, &s.bench.link)
	for object, pose := range s.ships.All() {
		if len(s.seats) == 0 || object == s.seats[0].Object {
			pose.Teleport, s.benched = pose.Teleport || object != s.benched, object
			s.chase.follow(pose, frame.Elapsed.Seconds())
			return s.bench.run(frame.Elapsed, pose)
		}
	}
	return nil
}

func (s *session) Bot(player tandem.Player) kit.Controls {
	for _, seat := range s.seats {
		if seat.Player == player {
			return steer(&seat.ship, s.course.next(seat.passed), seat.skill, seat.quirk)
		}
	}
	return kit.Controls{}
}

// Place is as seen from above.
func (s *session) Place(player tandem.Player) (at motion.Vec2, shown bool) {
	for object, pose := range s.ships.All() {
		if s.pawns.PlayerOf(object) == player {
			return motion.Vec2{X: pose.Position.X, Y: pose.Position.Z}, true
		}
	}
	return at, false
}

func (s *session) Board() kit.Board { return s.rounds.Board() }
