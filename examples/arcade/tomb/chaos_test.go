package tomb

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/examples/arcade/kit/kittest"
	"github.com/tandem/tandem/tandemtest"
)

func of(s kit.Session) *session { return s.(*session) }

func TestWholeRoundsUnderChaos(t *testing.T) {
	var runs, awards, hits atomic.Int64
	tandemtest.Chaos(t, tandemtest.ChaosOptions{Seeds: 8, Room: Game.RoomOptions("")}, func() tandemtest.Game {
		books := ledger{}
		return kittest.ForChaos(Game, kittest.Checks{
			Start: func(bot kittest.Bot) {
				authority.On(of(bot.Session).game, func(struck) { hits.Add(1) })
				// The faults gather where a crash would undo an escape, or the points that follow the last.
				authority.On(of(bot.Session).game, func(escaped) { bot.Mark("an escape", bot.Room.Time()+500*time.Millisecond) })
			},
			Always: func(bot kittest.Bot) error {
				of(bot.Session).game.Do(func(w *world) {
					if err := cmp.Or(noCoinIsMadeOrLost(w), books.check(w)); err != nil {
						bot.Fatalf("at tick %d: %v", w.Tick(), err)
					}
				})
				return nil
			},
			AtEnd: func([]kittest.Bot) error {
				runs.Add(1)
				for entry := range books {
					if entry.points > 0 {
						awards.Add(1)
					}
				}
				return nil
			},
		})
	})
	t.Logf("in %d runs, points were carried into a round %d times, and %d hits were seen", runs.Load(), awards.Load(), hits.Load())
	if runs.Load() > 1 && min(awards.Load(), hits.Load()) < runs.Load() {
		t.Error("that is too few for the invariants to mean much")
	}
}

func noCoinIsMadeOrLost(w *world) error {
	all := w.SeenBy(0)
	r := roundIn(all)
	if r.Number == 0 {
		return nil
	}
	found, buried := r.Withdrawn, 0
	for _, p := range r.Level.plan().furniture {
		buried += map[byte]int{'o': 1, '*': gemWorth, 'P': potWorth, 'I': idolWorth, 'b': enemyWorth, 'v': enemyWorth}[p.letter]
	}
	for h := range authority.Each[hero](all) {
		if found += h.Coins + h.Banked; h.Coins < 0 || h.Banked > 0 && h.Fate != out {
			return fmt.Errorf("a hero is %+v", *h)
		}
	}
	for c := range authority.Each[coin](all) {
		found += c.Worth
	}
	for t := range authority.Each[thing](all) {
		found += t.Worth
	}
	for e := range authority.Each[enemy](all) {
		found += e.Worth
	}
	if found != buried {
		return fmt.Errorf("round %d has %d coins, and began with %d", r.Number, found, buried)
	}
	return nil
}

// A ledger has the points that any host has shown a player to have after a round. There can be
// several, since a host that is cut off plays on for a moment.
type ledger map[entry]bool

type entry struct {
	player        tandem.PlayerID
	round, points int
}

// check fails unless each hero has the points that it had after the last round, and once this one is over, one award more.
func (l ledger) check(w *world) error {
	r, heroes := roundIn(w.SeenBy(0)), slices.Collect(authority.Each[hero](w.SeenBy(0)))
	over := r.over(w.Tick() - 1) // this runs before the tick's step
	for _, h := range heroes {
		if h.Gained > 0 != (over && h.Banked > 0) {
			return fmt.Errorf("player %d has banked %d and gained %d in %+v", h.Player, h.Banked, h.Gained, *r)
		}
		played := false
		for e := range l {
			played = played || e.player == h.Player && e.round == r.Number-1
		}
		if before := h.Points - h.Gained; !l[entry{h.Player, r.Number - 1, before}] && (played || before != 0) {
			return fmt.Errorf("player %d has %d points, %d of them from round %d, after %v", h.Player, h.Points, h.Gained, r.Number, l)
		}
		if over {
			l[entry{h.Player, r.Number, h.Points}] = true
		}
	}
	return nil
}
