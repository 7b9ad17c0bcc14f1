package race

import (
	"cmp"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/examples/arcade/kit/kittest"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/tandemtest"
)

func of(s kit.Session) *session { return s.(*session) }

func TestWholeRoundsUnderChaos(t *testing.T) {
	var runs, awards atomic.Int64
	tandemtest.Chaos(t, tandemtest.ChaosOptions{Seeds: 10, Duration: 30 * time.Second, Room: Game.RoomOptions("")}, func() tandemtest.Game {
		var ledger kittest.Ledger[time.Duration]
		return kittest.ForChaos(Game, kittest.Checks{
			Start: func(bot kittest.Bot) { kittest.AimAtPhases(bot, &of(bot.Session).rounds) },
			Always: func(bot kittest.Bot) error {
				if playing := bot.Room.Err() == nil; !playing {
					return nil
				}
				s := of(bot.Session)
				return cmp.Or(ledger.Check(&s.rounds), runsOnTheRoundsLevel(s), everyTimeIsPossible(s))
			},
			AtEnd: func(bots []kittest.Bot) error {
				runs.Add(1)
				awards.Add(int64(ledger.Awards))
				for _, bot := range bots {
					if got, want := of(bot.Session).rounds.State(), of(bots[0].Session).rounds.State(); got != want {
						return fmt.Errorf("one peer ends at %+v and another at %+v", got, want)
					}
				}
				return nil
			},
		})
	})
	t.Logf("points were given %d times in %d runs", awards.Load(), runs.Load())
	if runs.Load() > 1 && awards.Load() < runs.Load() {
		t.Error("that is too few for the invariants to mean much")
	}
}

func runsOnTheRoundsLevel(s *session) error {
	for _, seat := range s.seats {
		if on, level := s.runners.Body(seat.Object).course().name, s.rounds.State().Level; level != "" && on != level {
			return fmt.Errorf("%s runs on %s in a round of %s", seat.Player.Name(), on, level)
		}
	}
	return nil
}

func everyTimeIsPossible(s *session) error {
	const clockError = 250 * time.Millisecond
	least, now := time.Duration((s.course.finish-startLine)/topSpeed*float64(time.Second)), s.rounds.State()
	for _, line := range s.rounds.Standings() {
		switch {
		case line.Rank == 0:
		case line.Result < least:
			return fmt.Errorf("%s took %v, but %s takes %v at top speed", line.Player.Name(), line.Result, now.Level, least)
		case now.Phase != match.Results && line.Result > s.room.Time()-now.Started+clockError:
			return fmt.Errorf("%s has a run of %v after %v of %s", line.Player.Name(), line.Result, s.room.Time()-now.Started, now.Phase)
		}
	}
	return nil
}
