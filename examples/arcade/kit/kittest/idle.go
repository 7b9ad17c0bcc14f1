package kittest

import (
	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

// Idle is a game with no rules, for testing what is around games. Each peer's own players
// walk as they are steered, a unit a second.
func Idle(seats, bots int) *kit.Game {
	return &kit.Game{
		ID: "idle", Title: "Idle", Seats: seats, Bots: bots, Help: [][2]string{{"Move", "walk"}},
		Start: func(*tandem.Room, kit.Setup) (kit.Session, error) { return idle{}, nil },
	}
}

type idle map[tandem.PlayerID]motion.Vec2

func (idle) Bot(tandem.Player) kit.Controls { return kit.Controls{} }
func (idle) Draw(*kit.Canvas)               {}
func (idle) Board() kit.Board               { return kit.Board{} }

func (places idle) Update(frame kit.Frame) error {
	for id, controls := range frame.Controls {
		places[id] = places[id].Add(controls.Move.Scale(frame.Elapsed.Seconds()))
	}
	return nil
}

func (places idle) Place(player tandem.Player) (motion.Vec2, bool) {
	return places[player.ID()], player.Mine()
}
