package authority_test

import (
	"cmp"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/internal/bridge"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

// The yard is a tiny game with a key for each thing that a story needs.
type (
	yardKeys struct {
		Run                           float64 `net:"step=0.125,min=-1,max=1"`
		Jump, Shove, Shoot, Grab, Aim authority.Press
	}
	yardHero struct {
		authority.Entity
		Pos                         motion.Vec2
		Jumps, Shoved, Grabs, Coins int
		Secret                      int    `net:"host"`
		Sprite                      string `net:"-"`
	}
	yardCoin struct {
		authority.Entity
		Pos motion.Vec2
	}
	yardRock struct {
		authority.Entity
		Pos    motion.Vec2
		Secret int `net:"host"`
	}
	yardBolt struct {
		authority.Entity
		Pos motion.Vec2
	}
	// A yardBird circles at 10 m/s.
	yardBird struct {
		authority.Entity
		Pos motion.Vec2
		Age int
	}
	yardSound struct {
		Of     yardDeed
		Secret int `net:"host"`
	}
	yardDeed  uint8
	yardWorld = authority.World[yardKeys]
)

const (
	yardJump yardDeed = iota
	yardShot
	yardGrab
	yardClink
	yardDeeds
)

const yardSpeed, yardSecret = 6, 4711

func yardRules() authority.Rules[yardKeys] {
	return authority.Rules[yardKeys]{
		Types: []authority.Type{
			authority.Kind[yardHero]{}, authority.Kind[yardCoin]{}, authority.Kind[yardRock]{}, authority.Kind[yardBolt]{},
			authority.Kind[yardBird]{}, authority.Effect[yardSound]{},
		},
		Start: func(w *yardWorld) {
			authority.Spawn(w, yardRock{Secret: yardSecret})
			authority.Spawn(w, yardBird{})
		},
		Join: func(w *yardWorld, player tandem.PlayerID) {
			authority.Spawn(w, yardHero{Entity: authority.Entity{Player: player}, Secret: yardSecret})
		},
		Step: func(w *yardWorld) {
			for hero := range authority.Each[yardHero](w) {
				hero.step(w)
			}
			for rock := range authority.Each[yardRock](w) {
				if hero := authority.Get[yardHero](w, rock.Carrier()); hero != nil {
					rock.Pos = hero.Pos
				}
			}
			for bolt := range authority.Each[yardBolt](w) {
				bolt.Pos.Y += 12 * w.Dt()
			}
			for bird := range authority.Each[yardBird](w) {
				bird.Age++
				sin, cos := math.Sincos(float64(bird.Age) * w.Dt() * 10 / 3)
				bird.Pos = motion.Vec2{X: 3 * cos, Y: 3 * sin}
			}
		},
	}
}

func (hero *yardHero) step(w *yardWorld) {
	keys, seen := w.Input(hero.Player), w.SeenBy(hero.Player)
	hero.Pos.X += yardSpeed * keys.Run * w.Dt()
	if keys.Jump {
		hero.Jumps++
		w.Emit(yardSound{yardJump, hero.Secret})
	}
	if keys.Shoot {
		authority.Spawn(w, yardBolt{Entity: authority.Entity{Player: hero.Player}, Pos: hero.Pos})
		w.Emit(yardSound{Of: yardShot})
	}
	for other := range authority.Each[yardHero](seen) {
		if rival := authority.Get[yardHero](w, other.ID()); bool(keys.Shove) && rival != nil && rival != hero {
			rival.Pos.Y++
			rival.Shoved++
		}
	}
	for rock := range authority.Each[yardRock](seen) {
		if bool(keys.Grab) && w.Carry(hero, rock) {
			hero.Grabs++
			w.Emit(yardSound{Of: yardGrab})
		}
	}
	for coin := range authority.Near[yardCoin](seen, hero.Pos.Vec3(), 0.5) {
		if w.Remove(coin) {
			hero.Coins++
			w.Emit(yardSound{Of: yardClink})
		}
	}
}

// A yard is one room in the simulator.
type yard struct {
	*tandemtest.Sim
	t       testing.TB
	options authority.Options
	room    tandem.RoomOptions
	// truth has the heroes, and tick and bird the rest, as the last tick of any host left them.
	truth map[tandem.PlayerID]yardHero
	tick  authority.Tick
	bird  yardBird
	peers []*yardPeer
	// onHost follows each tick of any host.
	onHost func(w *yardWorld)
	// starts counts the runs of the rules' Start.
	starts int
	// careless lets peers get errors, which they then keep.
	careless bool
}

type yardPeer struct {
	*tandemtest.Client
	yard *yard
	room *tandem.Room
	net  bridge.Authority
	game *authority.Game[yardKeys]
	id   tandem.PlayerID
	// keys are given in each frame, and then their presses are let go.
	keys yardKeys
	// afterStep follows each tick that this peer runs, and afterFrame each Update.
	afterStep  func(w *yardWorld)
	afterFrame func()

	played, confirmed, cancelled [yardDeeds]int
	err                          error
	badValues                    []tandem.BadValue
}

func newYard(t testing.TB, options tandemtest.Options) *yard {
	options.Seed, options.Link, options.HostKeys = cmp.Or(options.Seed, 1), cmp.Or(options.Link, "rtt=60ms"), map[string]string{"yard": "key"}
	return &yard{Sim: tandemtest.New(t, options), t: t, truth: map[tandem.PlayerID]yardHero{}}
}

// enter brings a peer into the room, with no game yet.
func (y *yard) enter(options tandem.RoomOptions) *yardPeer {
	y.t.Helper()
	p := &yardPeer{Client: y.Connect(tandem.Options{App: "yard", HostKey: "key", DirectPaths: options.DirectPaths}), yard: y}
	var err error
	if p.room, err = p.JoinOrCreate("yard", options).Wait(y.t.Context()); err != nil {
		y.t.Fatal(err)
	}
	p.id, p.net, y.peers = p.room.Me().ID(), bridge.AuthorityOf(p.room), append(y.peers, p)
	tandem.On(p.room, func(e tandem.BadValue) {
		if p.badValues = append(p.badValues, e); !y.careless {
			y.t.Errorf("bad %s: %v", e.Name, e.Err)
		}
	})
	return p
}

func (y *yard) join() *yardPeer { return y.enter(y.room).play() }

// two has a host and a client play until their clocks have settled.
func (y *yard) two() (ada, bo *yardPeer) {
	ada, bo = y.join(), y.join()
	y.Run(2 * time.Second)
	return ada, bo
}

func (p *yardPeer) play() *yardPeer {
	y, rules := p.yard, yardRules()
	start, step := rules.Start, rules.Step
	rules.Start = func(w *yardWorld) {
		y.starts++
		start(w)
	}
	rules.Step = func(w *yardWorld) {
		if step(w); w.IsHost() {
			y.tick, y.bird = w.Tick(), *yardOne[yardBird](w)
			clear(y.truth)
			for hero := range authority.Each[yardHero](w) {
				y.truth[hero.Player] = *hero
			}
			if y.onHost != nil {
				y.onHost(w)
			}
		}
		if p.afterStep != nil {
			p.afterStep(w)
		}
	}
	var err error
	if p.game, err = authority.Play(p.room, rules, y.options); err != nil {
		y.t.Fatal(err)
	}
	authority.On(p.game, func(s yardSound) {
		if p.played[s.Of%yardDeeds]++; s.Secret != 0 && !p.room.IsHost() && !y.careless {
			y.t.Error("a client hears what only the host should")
		}
	})
	authority.OnOutcome(p.game, func(s yardSound, confirmed bool) {
		if confirmed {
			p.confirmed[s.Of%yardDeeds]++
		} else {
			p.cancelled[s.Of%yardDeeds]++
		}
	})
	p.OnFrame(p.frame)
	return p
}

func (p *yardPeer) frame() {
	p.game.SetInput(p.room.Me(), p.keys)
	p.keys = yardKeys{Run: p.keys.Run}
	if p.err = p.game.Update(); p.err != nil && p.room.Err() == nil && !p.yard.careless {
		p.yard.t.Fatal(p.err)
	}
	if p.err == nil && p.afterFrame != nil {
		p.afterFrame()
	}
}

// sees is a player's hero as this peer draws it. It is zero if there is none.
func (p *yardPeer) sees(of *yardPeer) *yardHero { return yardHeroIn(p.game.Drawn(), of.id) }

func yardHeroIn(v authority.View, player tandem.PlayerID) *yardHero {
	for hero := range authority.Each[yardHero](v) {
		if hero.Player == player {
			return hero
		}
	}
	return new(yardHero)
}

// yardOne is the oldest of a type, or a zero one.
func yardOne[T any](v authority.View) *T {
	for entity := range authority.Each[T](v) {
		return entity
	}
	return new(T)
}

func yardCount[T any](v authority.View) int { return len(slices.Collect(authority.Each[T](v))) }

func yardWant[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: %v, want %v", what, got, want)
	}
}

func (y *yard) await(what string, limit time.Duration, done func() bool) {
	y.t.Helper()
	if !y.Until(limit, done) {
		y.t.Fatalf("not within %v: %s", limit, what)
	}
}

// allPlay has each player jump and run, and checks that the host and every peer agree on that.
func (y *yard) allPlay(peers ...*yardPeer) {
	y.t.Helper()
	before := map[*yardPeer]yardHero{}
	for _, p := range peers {
		if p.id != 0 {
			before[p], p.keys = y.truth[p.id], yardKeys{Run: 1, Jump: true}
		}
	}
	y.Run(500 * time.Millisecond)
	for _, p := range peers {
		p.keys.Run = 0
	}
	y.Run(time.Second)
	for p, was := range before {
		now := y.truth[p.id]
		if now.Jumps != was.Jumps+1 || math.Abs(now.Pos.X-was.Pos.X-yardSpeed/2) > 0.5 {
			y.t.Errorf("player %d jumped and ran 3 m, but went %.1f m with %d jumps", p.id, now.Pos.X-was.Pos.X, now.Jumps-was.Jumps)
		}
		for _, viewer := range peers {
			if seen := viewer.sees(p); seen.Jumps != now.Jumps || seen.Pos.Sub(now.Pos).Len() > 0.002 {
				y.t.Errorf("player %d draws %+v, but the host has %+v", viewer.id, *seen, now)
			}
		}
	}
	for _, viewer := range peers {
		yardWant(y.t, "heroes drawn", yardCount[yardHero](viewer.game.Drawn()), len(y.truth))
		yardWant(y.t, "birds drawn", yardCount[yardBird](viewer.game.Drawn()), 1)
	}
}
