package tandemtest_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/tandemtest"
)

var sixPlayers = tandemtest.ChaosOptions{
	Seeds: 150, Peers: 6, Duration: 6 * time.Second,
	Room: tandem.RoomOptions{SendRate: 5, Grace: 4 * time.Second, With: []tandem.Initial{steps.With(0)}},
	Sim:  tandemtest.Options{FrameRate: 15},
}

func TestChaosLosesAndDoublesNothingInAMatchOfSix(t *testing.T) {
	tandemtest.Chaos(t, sixPlayers, newCup)
}

// With so small a backlog, a peer whose connection drops comes back to a Reset.
func TestChaosWithResets(t *testing.T) {
	options := sixPlayers
	options.Seeds, options.Sim.Limits = 50, map[string]int{"backlog_bytes": 64}
	tandemtest.Chaos(t, options, newCup)
}

func TestChaosWithDirectPaths(t *testing.T) {
	options := sixPlayers
	options.Seeds, options.Room.DirectPaths = 20, true
	tandemtest.Chaos(t, options, newCup)
}

func TestChaosWithRestarts(t *testing.T) {
	for nodes := range 2 {
		options := sixPlayers
		options.Seeds, options.Sim.Nodes = 20, 1+2*nodes
		tandemtest.Chaos(t, options, newCup)
	}
}

// A crash takes back what the cup counts on, so this game has only the room's own promises.
func TestChaosWithCrashes(t *testing.T) {
	var (
		place = tandem.Stream[int]("crate")
		tally = tandem.RoomCounter("tally", 0, 1<<30)
		bump  = tandem.Message[int]("bump")
	)
	play := gameOf(func(bot *tandemtest.Bot) func() {
		room := bot.Room
		bump.Handle(room, func(tandem.Peer, int) { tally.Add(room, 1) })
		return func() {
			for object := range room.Objects() {
				switch mine := object.Mine(); {
				case mine && bot.Rand.IntN(60) == 0:
					object.Despawn()
				case mine:
					_ = place.Set(object, bot.Rand.Int())
				case bot.Rand.IntN(60) == 0:
					object.Take()
				}
			}
			if bot.Rand.IntN(20) == 0 {
				room.Spawn("crate", tandem.SpawnOptions{Keep: true})
				bump.Send(room, tandem.Host, 1)
			}
		}
	})
	for nodes := range 2 {
		options := sixPlayers
		options.Seeds, options.Sim.Nodes, options.Crashes = 20, 1+2*nodes, true
		tandemtest.Chaos(t, options, play)
	}
}

var cupRules = match.Options{
	Levels: []string{"dunes", "docks", "caves"},
	Round: []match.Step{
		{Phase: match.Loading, Limit: time.Second, UntilReady: true},
		{Phase: match.Countdown, Limit: 200 * time.Millisecond},
		{Phase: match.Playing, Limit: 1200 * time.Millisecond, Scored: true},
		{Phase: match.Results, Limit: 300 * time.Millisecond},
	},
	LobbyLimit: time.Second,
	Points:     []int{100, 10, 1},
}

var (
	// A coin carries its sender's serial number. The host adds it to the sender's
	// purse and to the total, and tells everybody the new total.
	coin    = tandem.Message[int]("coin")
	total   = tandem.RoomProperty[int]("total")
	receipt = tandem.Message[int]("receipt")

	steps   = tandem.RoomCounter("steps", 0, 1<<30, tandem.Shared)
	touches = tandem.ObjectCounter("touches", 0, 1<<30)
	decree  = tandem.RoomProperty[int]("decree")
	runner  = tandem.Stream[int]("runner")
	ball    = tandem.Stream[int]("ball")
)

func purseOf(peer tandem.PeerID) tandem.Property[*tandem.Room, []int] {
	return tandem.RoomProperty[[]int](fmt.Sprint("purse ", peer))
}

// A cup is one run's ledger. It goes by the answers that the players got, and so
// is independent of the room's state.
type cup struct {
	racers         []*racer
	steps, touches []*outcome
	winners        map[orb]tandem.PlayerID
}

type orb struct {
	round int
	key   string
}

// An outcome is what the asker knows of a request. One that was killed, or was
// told outcome_unknown, knows neither.
type outcome struct{ happened, refused bool }

func outcomeOf(request *tandem.Request) *outcome {
	o := new(outcome)
	request.Then(func(err error) {
		o.happened, o.refused = err == nil, err != nil && !errors.Is(err, tandem.ErrOutcomeUnknown)
	})
	return o
}

func newCup() tandemtest.Game {
	c := &cup{winners: map[orb]tandem.PlayerID{}}
	return tandemtest.Game{Bot: c.enter, AtEnd: c.audit}
}

func (c *cup) audit(bots []*tandemtest.Bot) error {
	room := bots[0].Room
	theBall, _ := room.Placed("ball")
	problems := []error{tally("steps", steps.Get(room), c.steps), tally("touches", touches.Get(theBall), c.touches)}
	coins := 0
	for _, r := range c.racers {
		purse := purseOf(r.Room.Self().ID()).Get(room)
		coins += len(purse)
		problems = append(problems, r.auditPurse(purse))
		if slices.Contains(bots, r.Bot) {
			problems = append(problems, r.auditEnd())
		}
	}
	if total.Get(room) != coins {
		problems = append(problems, fmt.Errorf("the total is %d, but the purses hold %d coins", total.Get(room), coins))
	}
	for _, key := range orbs {
		holder, _ := room.Claimant(key)
		if winner, won := c.winners[orb{room.Round(), key}]; won && holder.ID() != winner {
			problems = append(problems, fmt.Errorf("player %d won the %s, but player %d has it", winner, key, holder.ID()))
		}
	}
	if rider, claimed := room.Claimant("mount"); claimed && !rider.Exists() {
		problems = append(problems, fmt.Errorf("player %d has left and still holds the mount", rider.ID()))
	}
	return cmp.Or(problems...)
}

func tally(name string, count int, outcomes []*outcome) error {
	least, most := 0, 0
	for _, o := range outcomes {
		if o.happened {
			least++
		}
		if !o.refused {
			most++
		}
	}
	if count < least || count > most {
		return fmt.Errorf("the room counts %d %s, but there were from %d to %d", count, name, least, most)
	}
	return nil
}

func (r *racer) auditPurse(purse []int) error {
	for i := 1; i < len(purse); i++ {
		if purse[i] <= purse[i-1] {
			return fmt.Errorf("%s's coins are doubled or out of order: %v", r.name, purse)
		}
	}
	for serial, o := range r.coins {
		if paid := slices.Contains(purse, serial); paid && o.refused || !paid && o.happened {
			return fmt.Errorf("%s's coin %d is %+v, but the purse has %v", r.name, serial, *o, purse)
		}
	}
	return nil
}

func (r *racer) auditEnd() error {
	if now := r.race.State(); now.Deadline == 0 || r.lastFrame > now.Deadline+time.Second {
		return fmt.Errorf("at %v the match is stuck in %+v", r.lastFrame, now)
	}
	if r.lastReceipt != 0 && r.lastReceipt != total.Get(r.Room) {
		return fmt.Errorf("%s's last receipt is for %d coins of %d", r.name, r.lastReceipt, total.Get(r.Room))
	}
	if shown, _ := runner.Get(r.body); r.body.Exists() && shown != r.distance {
		return fmt.Errorf("%s ran to %d, but is shown at %d", r.name, r.distance, shown)
	}
	if r.earned != r.points() {
		return fmt.Errorf("%s has %d points, but earned %d", r.name, r.points(), r.earned)
	}
	return nil
}
