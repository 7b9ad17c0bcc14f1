// Package kit is what the arcade's games share: the shape of a game, its controls, a canvas
// and one style. It knows nothing of browsers, so every game also runs in the simulator.
package kit

import (
	"math/rand/v2"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
)

// A Game is one entry of the arcade.
type Game struct {
	// ID names it in links and in the room list.
	ID, Title string
	// Blurb says in a line what it is, and Technique which part of Tandem it shows.
	Blurb, Technique string
	// Help pairs each control with what it does, such as {"A", "jump"}. The controls are
	// "Move", "Aim", "A", "B", "X" and "Y".
	Help [][2]string
	// Modes are the ways to play it, of which a room has one. It may have none.
	Modes []string
	// Seats is the most players in a room, and Bots how many keep a lone player company.
	Seats, Bots int
	// Saves is set if all of its progress is in the room, so that it can be saved and continued.
	Saves bool
	// Start begins the game in a room that has just been entered, before its first Poll.
	Start func(room *tandem.Room, setup Setup) (Session, error)
	// Cover draws its picture for the menu, at a time in seconds.
	Cover func(c *Canvas, seconds float64)
}

// A Setup is what a game is started with.
type Setup struct {
	// Rand is for bots and for show. With any other, a seed does not replay.
	Rand *rand.Rand
	// Store keeps small things between visits, such as a best ghost. It is never nil.
	Store Store
	// Unranked keeps this peer off the leaderboards, as suits a bot.
	Unranked bool
	// Brief makes rounds and pauses short, for tests.
	Brief bool
}

// A Store is the player's own storage.
type Store interface {
	Load(key string) []byte
	Save(key string, value []byte)
}

// Memory is a Store that forgets.
type Memory map[string][]byte

// Load returns nil for a key that was never saved.
func (m Memory) Load(key string) []byte { return m[key] }

// Save keeps the value.
func (m Memory) Save(key string, value []byte) { m[key] = value }

// A Session is a game on one peer. That peer's players may come and go while it runs.
type Session interface {
	// Update plays one frame, between Poll and Flush. An error ends the session.
	Update(frame Frame) error
	// Bot is what a bot would do in this frame as one of this peer's players.
	Bot(player tandem.Player) Controls
	// Draw draws the frame. It changes nothing that the rules or the network see.
	Draw(c *Canvas)
	// Board is the state of play, for the scoreboard.
	Board() Board
}

// A Frame is what a session is given each time.
type Frame struct {
	// Elapsed is the time since the last one.
	Elapsed time.Duration
	// Controls has those of each of this peer's players. One who is missing does nothing.
	Controls map[tandem.PlayerID]Controls
	// Pointer is the mouse or a finger, in the canvas's units.
	Pointer Pointer
}

// Controls are one player's pad, or their part of a keyboard.
type Controls struct {
	// Move and Aim are the sticks, from -1 to 1, with Y up.
	Move, Aim  motion.Vec2
	A, B, X, Y Button
}

// A Button is Pressed in the frame in which it goes Down.
type Button struct{ Down, Pressed bool }

// Hold is the button in the frame after b, given whether it is down in that.
func (b Button) Hold(down bool) Button { return Button{down, down && !b.Down} }

// A Pointer is where the player points.
type Pointer struct {
	At motion.Vec2
	Button
}

// A Board is a scoreboard.
type Board struct {
	// Status is a few words, such as "Warm-up", and Remaining the time that that has left, if any.
	Status    string
	Remaining time.Duration
	Round     int
	// Columns head each line's Cells.
	Columns []string
	// Lines are the best first.
	Lines []Line
}

// A Line is one player's.
type Line struct {
	Player tandem.Player
	Cells  []string
}

// The properties that every room of the arcade has, and its chat.
var (
	GameID = tandem.RoomProperty[string]("game", tandem.Listed)
	Mode   = tandem.RoomProperty[string]("mode", tandem.Listed)
	Chat   = tandem.Message[string]("chat")
)

// RoomOptions are those of a room for the game, in a mode or else its first.
func (g *Game) RoomOptions(mode string) tandem.RoomOptions {
	if mode == "" && len(g.Modes) > 0 {
		mode = g.Modes[0]
	}
	return tandem.RoomOptions{
		MaxPlayers: g.Seats,
		Filter:     []tandem.Condition{tandem.Equal(GameID, g.ID), tandem.Equal(Mode, mode)},
		With:       []tandem.Initial{GameID.With(g.ID), Mode.With(mode)},
	}
}

// Autoplay plays a frame in which bots have all of this peer's players.
func Autoplay(room *tandem.Room, s Session, elapsed time.Duration) error {
	frame := Frame{Elapsed: elapsed, Controls: map[tandem.PlayerID]Controls{}}
	for _, player := range room.Self().Players() {
		frame.Controls[player.ID()] = s.Bot(player)
	}
	return s.Update(frame)
}
