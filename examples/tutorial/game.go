package main

import (
	"fmt"
	"math"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
)

var (
	coinsTaken = tandem.RoomProperty[int]("coins taken")
	score      = tandem.PlayerCounter("score", 0, math.MaxInt32)
	grab       = tandem.Message[int]("grab")
)

const width = 40

func placeOfCoin(number int) float64 { return float64((number*17 + 25) % width) }

type game struct {
	room    *tandem.Room
	runners *motion.Tracker
	mine    tandem.Object
	x       float64
	grabbed int
}

func newGame(room *tandem.Room) *game {
	g := &game{room: room, runners: motion.Track(room, "runner", motion.Options{}), grabbed: -1}
	room.Spawn("runner", tandem.SpawnOptions{}).Then(func(runner tandem.Object, _ error) { g.mine = runner })

	// Every peer has this handler, and it runs on whichever is host.
	grab.Handle(room, func(from tandem.Peer, number int) {
		if from.Exists() && number == coinsTaken.Get(room) {
			coinsTaken.Set(room, number+1)
			score.Add(from.Players()[0], 1)
		}
	})
	return g
}

// step runs towards the coin. Your game would read a pad here.
func (g *game) step() {
	const speed = 0.25
	number := coinsTaken.Get(g.room)
	distance := placeOfCoin(number) - g.x
	g.x += min(max(distance, -speed), speed)
	_ = g.runners.Set(g.mine, motion.Pose{Position: motion.Vec3{X: g.x}}) // it fails until the runner has spawned

	if distance == 0 && g.grabbed != number {
		g.grabbed = number
		grab.Send(g.room, tandem.Host, number)
	}
}

func (g *game) draw() string {
	track := []rune(fmt.Sprintf("%*s", width, ""))
	track[int(placeOfCoin(coinsTaken.Get(g.room)))] = '$'
	for runner, pose := range g.runners.All() {
		track[min(max(int(pose.Position.X), 0), width-1)] = []rune(runner.Owner().Name() + "?")[0]
	}
	line := fmt.Sprintf("|%s| host: %s", string(track), g.room.Host().Name())
	for _, player := range g.room.Players() {
		line += fmt.Sprintf(", %s %d", player.Name(), score.Get(player))
	}
	return line
}
