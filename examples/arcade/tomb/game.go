// Package tomb is a platformer in which whoever leaves with the most coins wins. It shows package
// authority: net.go is all of its networking, and rules.go is where its one step function starts.
//
// Lengths are in tiles, with Y up, and the place of anything that can stand is at its feet.
package tomb

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

// Game is Tomb.
var Game = &kit.Game{
	ID: "tomb", Title: "Tomb",
	Blurb:     "Grab the gold, rob your friends, and get out before the flood.",
	Technique: "Authority, prediction and lag compensation",
	Help:      [][2]string{{"Move", "run; down drops, up leaves by the door"}, {"A", "jump, or dart as a jellyfish"}, {"B", "pick up, throw"}},
	Seats:     8, Bots: 3,
	Start: start, Cover: cover,
}

type session struct {
	room  *tandem.Room
	setup kit.Setup
	game  *authority.Game[input]
	bots  map[tandem.PlayerID]*bot
	stage stage
}

func inputOf(c kit.Controls) input {
	return input{Move: c.Move, Rise: c.A.Down, Jump: authority.Press(c.A.Pressed), Grab: authority.Press(c.B.Pressed || c.X.Pressed)}
}

// now is the round as it is drawn, and the tick at which this peer's own heroes are.
// The round is nil until the host has been heard.
func (s *session) now() (*round, authority.Tick) {
	drawn, own := s.game.Drawn(), authority.ID(0)
	for h := range authority.Each[hero](drawn) {
		if s.room.Player(h.Player).Mine() {
			own = h.ID()
		}
	}
	r, tick := roundIn(drawn), authority.Tick(s.game.DrawnTick(own))
	if r != nil { // a peer that is starved of frames can draw from before the round was laid out
		tick = max(tick, r.Starts-paceOf(s.setup.Brief).countdown)
	}
	return r, tick
}

func (s *session) Bot(player tandem.Player) kit.Controls {
	r, tick := s.now()
	h := heroOf(s.game.Drawn(), player.ID())
	if r == nil || h == nil || !r.running(tick) {
		delete(s.bots, player.ID())
		return kit.Controls{}
	}
	if s.bots[player.ID()] == nil {
		s.bots[player.ID()] = newBot(s.setup.Rand)
	}
	return s.bots[player.ID()].play(sight{s.game.Drawn(), r, h, tick})
}

func (s *session) Place(player tandem.Player) (at motion.Vec2, shown bool) {
	if h := heroOf(s.game.Drawn(), player.ID()); h != nil {
		return h.Pos, true
	}
	return at, false
}

// standings are the heroes of those who are in the room, the richest first.
func (s *session) standings() []*hero {
	heroes := slices.DeleteFunc(slices.Collect(authority.Each[hero](s.game.Drawn())), func(h *hero) bool { return !s.room.Player(h.Player).Exists() })
	slices.SortStableFunc(heroes, func(a, b *hero) int { return cmp.Or(b.Coins+b.Banked-a.Coins-a.Banked, b.Points-a.Points) })
	return heroes
}

func (s *session) Board() kit.Board {
	board := kit.Board{Status: "Gathering", Columns: []string{"Pocket", "Banked", "Points"}}
	if r, tick := s.now(); r != nil && !r.Idle {
		board.Round = r.Number
		board.Status, board.Remaining = r.status(tick)
	}
	for _, h := range s.standings() {
		cells := []string{strconv.Itoa(h.Coins), strconv.Itoa(h.Banked), strconv.Itoa(h.Points)}
		board.Lines = append(board.Lines, kit.Line{Player: s.room.Player(h.Player), Cells: cells})
	}
	return board
}

// status says in a few words what is going on, and how long that has left.
func (r *round) status(now authority.Tick) (string, time.Duration) {
	until := func(then authority.Tick) time.Duration { return time.Duration(max(then-now, 0)) * time.Second / second }
	switch {
	case now < r.Starts:
		return "Get ready", until(r.Starts)
	case r.over(now):
		return "Results", until(r.Next)
	case now < r.Opens:
		return "The door is shut", until(r.Opens)
	case now < r.Floods:
		return "The door is open", until(r.Floods)
	}
	return "The flood is rising", until(r.Floods + r.Filling)
}
