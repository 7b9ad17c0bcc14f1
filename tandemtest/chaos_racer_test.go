package tandemtest_test

import (
	"errors"
	"slices"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/tandemtest"
)

var orbs = []string{"red orb", "blue orb"}

// A racer is the bot of the match of six. It checks what it hears as it plays.
type racer struct {
	*tandemtest.Bot
	cup  *cup
	name string
	race *match.Match[int]

	body, ball tandem.Object
	distance   int
	lastFrame  time.Duration
	// terms counts the changes of host that it has heard of.
	terms int

	coins       []*outcome
	lastReceipt int
	// phase is the last that it heard of, or zero if it may have missed some.
	phase  match.State
	ready  bool
	best   int
	earned int
}

func (c *cup) enter(bot *tandemtest.Bot) (frame func()) {
	room := bot.Room
	r := &racer{Bot: bot, cup: c, name: room.Self().Name()}
	c.racers = append(c.racers, r)
	tandem.On(room, func(tandem.Reset) {
		r.phase, r.lastReceipt, r.best, r.earned = match.State{}, 0, 0, r.points()
	})
	var err error
	if r.race, err = match.New[int](room, cupRules); err != nil {
		bot.Fatalf("%v", err)
	}
	r.race.OnPhase(r.startPhase)
	// This one runs after the match's own, which is silent if the phase is the same.
	tandem.On(room, func(tandem.Reset) {
		if now := r.race.State(); now.Round > 0 {
			r.phase = now
		}
	})
	r.keepBank()
	r.watchHost()
	r.watchRunners()
	room.Spawn("runner", tandem.SpawnOptions{Locked: true, With: []tandem.Initial{runner.With(0)}}).Then(func(o tandem.Object, _ error) { r.body = o })
	room.Spawn("ball", tandem.SpawnOptions{Key: "ball", Keep: true}).Then(func(o tandem.Object, _ error) { r.ball = o })
	return r.frame
}

func (r *racer) keepBank() {
	room := r.Room
	coin.Handle(room, func(from tandem.Peer, serial int) {
		purse := purseOf(from.ID())
		purse.Set(room, append(purse.Get(room), serial))
		total.Set(room, total.Get(room)+1)
		receipt.Send(room, tandem.All, total.Get(room))
	})
	receipt.Handle(room, func(_ tandem.Peer, coins int) {
		if r.lastReceipt != 0 && coins != r.lastReceipt+1 {
			r.Fatalf("the receipt for %d coins follows that for %d", coins, r.lastReceipt)
		}
		r.lastReceipt = coins
	})
}

func (r *racer) watchHost() {
	tandem.On(r.Room, func(tandem.HostChanged) { r.terms++ })
	tandem.On(r.Room, func(e tandem.PropertyChanged) {
		onlyForHost := e.Key == "decree" || e.Key == "total" || e.Key == "match/turn" || e.Key == "match/points"
		if onlyForHost && !r.Room.CatchingUp() && e.By != r.Room.Host() {
			r.Fatalf("%s wrote %q while %s was host", e.By.Name(), e.Key, r.Room.Host().Name())
		}
	})
}

func (r *racer) watchRunners() {
	furthest := map[tandem.Object]int{}
	runner.Handle(r.Room, func(o tandem.Object, distance int) {
		if distance < furthest[o] {
			r.Fatalf("%s's runner went back from %d to %d", o.Owner().Name(), furthest[o], distance)
		}
		furthest[o] = distance
	})
}

func (r *racer) startPhase(now match.State) {
	r.Mark(string(now.Phase), now.Started)
	r.Mark("the deadline of "+string(now.Phase), now.Deadline)
	if now.Round > 0 && now.Level != cupRules.Levels[(now.Round-1)%len(cupRules.Levels)] {
		r.Fatalf("round %d is on %s", now.Round, now.Level)
	}
	if r.phase.Phase != "" {
		if phase, round := phaseAfter(r.phase); now.Phase != phase || now.Round != round {
			r.Fatalf("%+v follows %+v", now, r.phase)
		}
		if now.Phase == match.Results {
			r.earned += r.reward()
		}
	}
	if r.earned != r.points() {
		r.Fatalf("has %d points in %+v, but earned %d", r.points(), now, r.earned)
	}
	if r.phase, r.ready = now, false; now.Phase != match.Playing {
		r.best = 0
	}
}

func phaseAfter(s match.State) (phase match.Phase, round int) {
	i := slices.IndexFunc(cupRules.Round, func(step match.Step) bool { return step.Phase == s.Phase })
	if i < 0 || i == len(cupRules.Round)-1 {
		return match.Loading, s.Round + 1
	}
	return cupRules.Round[i+1].Phase, s.Round
}

// reward is the points that the round's results are worth to this racer.
func (r *racer) reward() int {
	own, reported := r.race.Result(r.Room.Me())
	if own < r.best {
		r.Fatalf("a result of %d was accepted, but the round ended with %d", r.best, own)
	}
	ahead := 0
	for _, player := range r.Room.Players() {
		if result, _ := r.race.Result(player); result > own {
			ahead++
		}
	}
	if !reported || ahead >= len(cupRules.Points) {
		return 0
	}
	return cupRules.Points[ahead]
}

func (r *racer) points() int { return tandem.PlayerProperty[int]("match/points").Get(r.Room.Me()) }

func (r *racer) frame() {
	r.race.Tick()
	r.lastFrame = r.Room.Time()
	waits := r.phase.Phase == match.Lobby || r.phase.Phase == match.Loading
	if waits && !r.ready && r.Rand.IntN(3) == 0 {
		r.ready = true
		r.race.Ready()
	}
	// Streams rest for much of the time, since only a last value has to arrive.
	if r.Rand.IntN(16) == 0 {
		r.move()
	}
	if r.Room.IsHost() && r.Rand.IntN(6) == 0 {
		r.rule()
	}
	acts := [...]func(){r.pay, r.pay, r.step, r.report, r.report, r.grabOrb, r.ride, r.takeBall, r.changeZone}
	if i := r.Rand.IntN(10 * len(acts)); i < len(acts) {
		acts[i]()
	}
}

func (r *racer) move() {
	if runner.Set(r.body, r.distance+1) == nil {
		r.distance++
	}
	if r.ball.Mine() {
		if err := ball.Set(r.ball, r.Rand.Int()); err != nil {
			r.Fatalf("%v", err)
		}
	}
}

func (r *racer) rule() {
	asked := r.terms
	decree.Set(r.Room, asked).Then(func(err error) {
		if err == nil && r.terms != asked {
			r.Fatalf("what it asked as host took effect after its term")
		}
	})
}

func (r *racer) pay() {
	for range 1 + r.Rand.IntN(2) {
		r.coins = append(r.coins, outcomeOf(coin.Send(r.Room, tandem.Host, len(r.coins))))
	}
}

func (r *racer) step() {
	r.cup.steps = append(r.cup.steps, outcomeOf(r.Room.Update(func() { steps.Add(r.Room, 1) })))
}

func (r *racer) report() {
	if r.phase.Phase != match.Playing {
		return
	}
	result := 1 + r.Rand.IntN(5)
	r.race.Report(r.Room.Me(), result).Then(func(err error) {
		if err == nil {
			r.best = max(r.best, result)
		}
	})
}

func (r *racer) grabOrb() {
	key, me := orbs[r.Rand.IntN(len(orbs))], r.Room.Me()
	if _, claimed := r.Room.Claimant(key); claimed {
		return
	}
	me.Claim(key, tandem.PerRound).Then(func(err error) {
		if err != nil {
			return
		}
		won := orb{r.Room.Round(), key}
		if winner, taken := r.cup.winners[won]; taken {
			r.Fatalf("won %+v, as did player %d", won, winner)
		}
		r.cup.winners[won] = me.ID()
	})
}

func (r *racer) ride() {
	if rider, claimed := r.Room.Claimant("mount"); !claimed {
		r.Room.Me().Claim("mount", tandem.Held)
	} else if rider.Mine() {
		r.Room.Release("mount")
	}
}

func (r *racer) takeBall() {
	if !r.ball.Exists() || r.ball.Mine() {
		return
	}
	request := r.Room.Update(func() {
		r.ball.Take()
		touches.Add(r.ball, 1)
	})
	r.cup.touches = append(r.cup.touches, outcomeOf(request))
	request.Then(func(err error) {
		if err == nil && !r.ball.Mine() || errors.Is(err, tandem.ErrNotFound) {
			r.Fatalf("took the ball (%v), and %s has it", err, r.ball.Owner().Name())
		}
	})
}

func (r *racer) changeZone() {
	zone := cupRules.Levels[r.Rand.IntN(2)]
	switch r.Rand.IntN(3) {
	case 0:
		r.Room.WatchZones(zone)
	case 1:
		r.body.SetZone(zone)
	default:
		r.ball.SetZone(zone)
	}
}
