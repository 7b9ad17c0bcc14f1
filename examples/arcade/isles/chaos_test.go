package isles

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit/kittest"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/tandemtest"
)

func TestRoundsSurviveChaos(t *testing.T) {
	for _, mode := range Game.Modes {
		t.Run(mode, func(t *testing.T) {
			tandemtest.Chaos(t, tandemtest.ChaosOptions{Seeds: 6, Room: Game.RoomOptions(mode)}, func() tandemtest.Game {
				l := &ledger{
					takers: map[roundKey]tandem.PlayerID{}, before: map[int]int{1: 0}, found: map[int]int{},
					points: map[roundPlayer]int{},
				}
				return kittest.ForChaos(Game, kittest.Checks{Start: l.start, Always: l.check, AtEnd: oneRiderEach})
			})
		})
	}
}

type roundKey struct {
	round int
	key   string
}

type roundPlayer struct {
	round  int
	player tandem.PlayerID
}

// A ledger is what all the bots of a run have seen, by round.
type ledger struct {
	takers map[roundKey]tandem.PlayerID
	// before is the orbs earned in earlier rounds, and found the most seen in this one.
	before, found map[int]int
	// points are those that a player brought into a round.
	points map[roundPlayer]int
}

// agree notes the first value for a key, and reports whether a later one is the same.
func agree[K, V comparable](seen map[K]V, key K, value V) bool {
	if _, known := seen[key]; !known {
		seen[key] = value
	}
	return seen[key] == value
}

func (l *ledger) start(bot kittest.Bot) {
	bot.Session.(*session).match.OnPhase(func(now match.State) { bot.Mark("the end of "+string(now.Phase), now.Deadline) })
	tandem.On(bot.Room, func(e tandem.Claimed) {
		if !strings.HasPrefix(e.Key, "mount/") && !agree(l.takers, roundKey{bot.Room.Round(), e.Key}, e.Player.ID()) {
			bot.Fatalf("%s was won twice", e.Key)
		}
	})
}

func (l *ledger) check(bot kittest.Bot) error {
	s, round := bot.Session.(*session), bot.Room.Round()
	ferry, placed := bot.Room.Placed("ferry")
	if !placed {
		return nil
	}
	tally, earned := s.tally, stores.Get(ferry)
	if earned < 0 {
		return fmt.Errorf("the stores hold %d", earned)
	}
	for _, u := range upgrades {
		for level := range u.level.Get(ferry) {
			earned += u.price(level)
		}
	}
	l.found[round] = max(l.found[round], tally.total)
	if !agree(l.before, round, earned-tally.total) {
		return fmt.Errorf("stores and purchases come to %d, from %d orbs and %d before", earned, tally.total, l.before[round])
	}
	if next, seen := l.before[round+1]; seen && next < earned || earned-tally.total < l.before[round-1]+l.found[round-1] {
		return fmt.Errorf("orbs were lost between rounds: %v before each, %v in each", l.before, l.found)
	}
	if s.mode == lockout && tally.byTeam[1]+tally.byTeam[2] != tally.total {
		return fmt.Errorf("the teams have %v of %d orbs", tally.byTeam, tally.total)
	}
	if int(s.now*60)%16 != 0 {
		return nil // standings are slow to make
	}
	return l.checkPoints(s, round)
}

func (l *ledger) checkPoints(s *session, round int) error {
	for _, line := range s.match.Standings() {
		id := line.Player.ID()
		next, seen := l.points[roundPlayer{round + 1, id}]
		if !agree(l.points, roundPlayer{round, id}, line.Points-line.Gained) || seen && line.Gained > 0 && next != line.Points {
			return fmt.Errorf("%s has %d points, %d of them from round %d", line.Player.Name(), line.Points, line.Gained, round)
		}
		if line.Gained > 0 && s.match.State().Phase == match.Results {
			l.points[roundPlayer{round + 1, id}] = line.Points
		}
	}
	return nil
}

func oneRiderEach(bots []kittest.Bot) error {
	riders := map[tandem.ObjectID]tandem.PlayerID{}
	for _, bot := range bots {
		s := bot.Session.(*session)
		for _, h := range s.heroes {
			mount, rides := s.mountOf(h.player)
			if rides && (!mount.Mine() || !agree(riders, mount.ID(), h.player.ID())) {
				return fmt.Errorf("%s has the saddle of %s, but not to itself", h.player.Name(), mount.Key())
			}
		}
		for _, key := range mountKeys {
			if rider, ridden := bot.Room.Claimant(key); ridden && !rider.Exists() {
				return fmt.Errorf("%s is kept for a player who has left", key)
			}
		}
	}
	return nil
}
