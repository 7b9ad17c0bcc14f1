// Package isles is the arcade's game of islands, mounts and a ferry. Each peer moves its own
// players and streams their poses; islands are zones; orbs, saddles and catches are claims; and
// the ferry's stores are shared counters. net.go has all of that, and view.go the couch.
package isles

import (
	"errors"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/motion"
)

// Game is Isles.
var Game = &kit.Game{
	ID: "isles", Title: "Isles",
	Blurb:     "Roam four islands for orbs, by duck and by ferry, together or apart.",
	Technique: "Owner streams, zones, claims and a couch",
	Help:      [][2]string{{"Move", "run"}, {"A", "jump"}, {"B", "roll"}, {"X", "swing or tag"}, {"Y", "ride or buy"}},
	Modes:     []string{coop, lockout, hideAndSeek},
	Seats:     8, Bots: 3, Saves: true,
	Start: start, Cover: cover,
}

type session struct {
	room  *tandem.Room
	setup kit.Setup
	mode  string
	match *match.Match[int]

	avatars, mounts, ferries *motion.Tracker
	watched                  []string
	ruling                   *tandem.Request

	// These are as of this frame. now is room time in seconds.
	now    float64
	state  match.State
	tally  *tally
	ferry  tandem.Object
	voyage voyage
	terrain

	heroes []*hero
	// reaching has this peer's claims of orbs, and lingering the orbs whose takers are not yet shown to be there.
	reaching  [orbCount]*tandem.Request
	lingering [orbCount]bool
	// unridden is for how many seconds each mount has had no rider.
	unridden [mountCount]float64

	effects effects
	screen  screen
}

func start(room *tandem.Room, setup kit.Setup) (kit.Session, error) {
	s := &session{room: room, setup: setup, mode: kit.Mode.Get(room), tally: count(room)}
	var err error
	if s.match, err = match.New[int](room, matchOptions(s.mode, setup.Brief)); err != nil {
		return nil, err
	}
	s.match.OnPhase(s.enter)
	tandem.On(room, func(e tandem.Event) {
		switch e.(type) {
		case tandem.Claimed, tandem.Released, tandem.RoundStarted, tandem.Reset:
			s.tally = count(room)
		}
	})
	s.connect()
	s.listen()
	return s, nil
}

// enter begins a phase. Rounds start and end with everybody on the ferry.
func (s *session) enter(now match.State) {
	if now.Phase == match.Lobby {
		s.match.Ready()
	}
	if now.Round != s.state.Round || now.Phase == match.Results {
		for _, h := range s.heroes {
			h.summoned = true
		}
		for n := range s.unridden {
			s.unridden[n] = homesick
		}
	}
	s.state = now
}

// Update plays a frame.
func (s *session) Update(frame kit.Frame) error {
	s.match.Tick()
	s.referee()
	s.now = s.room.Time().Seconds()
	s.greet()
	dt := min(frame.Elapsed.Seconds(), 0.1)
	if afloat, err := s.sail(dt); !afloat {
		return err
	}
	s.seat()
	s.loadIslands()
	err := s.herd(dt)
	for _, h := range s.heroes {
		err = errors.Join(err, s.play(h, frame.Controls[h.player.ID()], dt))
	}
	s.gather(frame.Elapsed)
	s.watchMoves()
	return err
}
