package main

import (
	"fmt"
	"testing"

	"github.com/tandem/tandem/tandemtest"
)

func TestNoCoinCountsTwice(t *testing.T) {
	tandemtest.Chaos(t, tandemtest.ChaosOptions{Peers: 4, Seeds: 20}, func() tandemtest.Game {
		return tandemtest.Game{
			Bot: func(bot *tandemtest.Bot) (frame func()) { return newGame(bot.Room).step },
			AtEnd: func(bots []*tandemtest.Bot) error {
				room, points := bots[0].Room, 0
				for _, player := range room.Players() {
					points += score.Get(player)
				}
				if coins := coinsTaken.Get(room); points > coins || coins == 0 {
					return fmt.Errorf("the players have %d points from %d coins", points, coins)
				}
				return nil
			},
		}
	})
}
