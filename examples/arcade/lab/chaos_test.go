package lab

import (
	"cmp"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/examples/arcade/kit/kittest"
	"github.com/tandem/tandem/tandemtest"
)

func of(s kit.Session) *session { return s.(*session) }

// A marshal counts rings in a way of its own: a ship has come near each in turn.
type marshal map[flight]int

type flight struct {
	player tandem.PlayerID
	round  int
}

func (m marshal) check(s *session) error {
	// A ship that has just gone through at the rim is at most one frame beyond it.
	near := ringRadius + topSpeed*kit.LongestFrame.Seconds()
	for _, seat := range s.seats {
		if f := (flight{seat.Player.ID(), s.room.Round()}); seat.ship.position.Sub(s.course.next(m[f]).centre).Len() < near {
			m[f]++
		}
	}
	for _, line := range s.rounds.Standings() {
		if visited := m[flight{line.Player.ID(), s.room.Round()}]; line.Result > visited {
			return fmt.Errorf("%s has %d rings, but has been near only %d", line.Player.Name(), line.Result, visited)
		}
	}
	return nil
}

func TestWholeRoundsUnderChaos(t *testing.T) {
	var runs, awards atomic.Int64
	tandemtest.Chaos(t, tandemtest.ChaosOptions{Seeds: 10, Duration: 25 * time.Second, Room: Game.RoomOptions("")}, func() tandemtest.Game {
		var ledger kittest.Ledger[int]
		rings := marshal{}
		return kittest.ForChaos(Game, kittest.Checks{
			Start: func(bot kittest.Bot) { kittest.AimAtPhases(bot, &of(bot.Session).rounds) },
			Always: func(bot kittest.Bot) error {
				if playing := bot.Room.Err() == nil; !playing {
					return nil
				}
				return cmp.Or(ledger.Check(&of(bot.Session).rounds), rings.check(of(bot.Session)))
			},
			AtEnd: func([]kittest.Bot) error {
				runs.Add(1)
				awards.Add(int64(ledger.Awards))
				return nil
			},
		})
	})
	t.Logf("points were given %d times in %d runs", awards.Load(), runs.Load())
	if runs.Load() > 1 && awards.Load() < runs.Load() {
		t.Error("that is too few for the invariants to mean much")
	}
}
