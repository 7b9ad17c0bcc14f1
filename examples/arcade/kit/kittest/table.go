// Package kittest plays the arcade's games in the simulator, and takes pictures of them.
package kittest

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/tandemtest"
)

// Options configure a Table.
type Options struct {
	Sim tandemtest.Options
	// Mode is the game's first if empty.
	Mode  string
	Brief bool
}

// A Table is one room of a game in the simulator.
type Table struct {
	*tandemtest.Sim
	t       testing.TB
	game    *kit.Game
	options Options
}

// NewTable returns a table with nobody at it.
func NewTable(t testing.TB, game *kit.Game, options Options) *Table {
	return &Table{tandemtest.New(t, options.Sim), t, game, options}
}

// A Seat is one peer at a table.
type Seat struct {
	*tandemtest.Client
	Room    *tandem.Room
	Session kit.Session
	Store   kit.Memory
	// Script gives a player's controls in each frame, and may be changed at any time. It need only say
	// which buttons are Down. While it is nil, the game's bot plays.
	Script func(player tandem.Player) kit.Controls
	// Pointer is given to each frame, and need only say whether it is Down.
	Pointer kit.Pointer

	last kit.Frame
}

// Bot seats a peer whose players, one for each name, are played by the game's bot.
func (t *Table) Bot(name string, others ...string) *Seat {
	t.t.Helper()
	room := t.game.RoomOptions(t.options.Mode)
	room.Players = append([]string{name}, others...)
	return t.Enter(tandem.Options{Name: name}, room)
}

// Player seats a peer whose players stand still until they are given a Script, or told to Hold.
func (t *Table) Player(name string, others ...string) *Seat {
	t.t.Helper()
	seat := t.Bot(name, others...)
	seat.Hold(kit.Controls{})
	return seat
}

// Enter seats any kind of peer, such as a spectator or a headless host. An error from its game fails the test.
func (t *Table) Enter(client tandem.Options, room tandem.RoomOptions) *Seat {
	t.t.Helper()
	seat := &Seat{Client: t.Connect(client), Store: kit.Memory{}}
	var err error
	seat.Room, err = seat.JoinOrCreate("table", room).Wait(t.t.Context())
	must(t.t, err)
	random := rand.New(rand.NewPCG(t.Rand().Uint64(), 0))
	seat.Session, err = t.game.Start(seat.Room, kit.Setup{Rand: random, Store: seat.Store, Brief: t.options.Brief})
	must(t.t, err)
	clock := kit.NewFrameClock(t.Now())
	seat.OnFrame(func() {
		if seat.Room.Err() != nil {
			return
		}
		if err := seat.play(clock.Tick(t.Now())); err != nil {
			t.t.Fatalf("%s's game ended at %v: %v", client.Name, t.Now(), err)
		}
	})
	return seat
}

func (s *Seat) play(elapsed time.Duration) error {
	frame := kit.Frame{
		Elapsed:  elapsed,
		Controls: map[tandem.PlayerID]kit.Controls{},
		Pointer:  kit.Pointer{At: s.Pointer.At, Button: s.last.Pointer.Hold(s.Pointer.Down)},
	}
	for _, player := range s.Room.Self().Players() {
		if s.Script == nil {
			frame.Controls[player.ID()] = s.Session.Bot(player)
			continue
		}
		was, now := s.last.Controls[player.ID()], s.Script(player)
		now.A, now.B, now.X, now.Y = was.A.Hold(now.A.Down), was.B.Hold(now.B.Down), was.X.Hold(now.X.Down), was.Y.Hold(now.Y.Down)
		frame.Controls[player.ID()] = now
	}
	s.last = frame
	return s.Session.Update(frame)
}

// Hold gives all of the seat's players these controls from now on.
func (s *Seat) Hold(controls kit.Controls) {
	s.Script = func(tandem.Player) kit.Controls { return controls }
}

// Draw is the seat's screen at a size.
func (s *Seat) Draw(width, height float64) *kit.Canvas {
	canvas := &kit.Canvas{Width: width, Height: height}
	s.Session.Draw(canvas)
	return canvas
}
