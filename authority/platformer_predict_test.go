package authority_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/internal/platformer"
	"github.com/tandem/tandem/motion"
)

type (
	platInput = platformer.Input
	platStage = stage[platInput]
	platPeer  = stagePeer[platInput]
)

func platHero(p *platPeer) *platformer.Hero   { return platformer.HeroOf(p.Drawn(), p.me) }
func platThing(p *platPeer) *platformer.Thing { return stageFirst[platformer.Thing](p.Drawn()) }

// platHall has a hero start at each of some places on its floor.
func platHall(width float64, starts ...float64) *platformer.Level {
	level := platformer.Hall(width)
	level.Starts = nil
	for _, x := range starts {
		level.Starts = append(level.Starts, motion.Vec2{X: x, Y: platformer.HeroRadius})
	}
	return level
}

func platBot(s *platStage, p *platPeer, errands ...platformer.Errand) {
	bot := platformer.Bot{Player: p.me, Rand: rand.New(rand.NewPCG(s.seed, uint64(p.me))), Errands: errands}
	p.play = func(tandem.PlayerID) platInput { return bot.Input(p.Drawn()) }
}

// platStandAside removes the hero of the host's own player, who would be a rival for the coins.
func platStandAside(s *platStage) {
	s.host.Do(func(w *platformer.World) { w.Remove(platformer.HeroOf(w, s.host.me)) })
}

// platNextFrame runs until the peer has drawn one more.
func platNextFrame(s *platStage, p *platPeer) {
	drawn := false
	p.watch(func() { drawn = true })
	s.Until(time.Second, func() bool { return drawn })
	p.watchers = p.watchers[:len(p.watchers)-1]
}

func TestMovesPickupsAndThrowsShowInTheFrameOfThePress(t *testing.T) {
	level := platHall(40, 10)
	level.Rocks = []motion.Vec2{{X: 10.5, Y: platformer.ThingRadius}}
	platEachScreen(t, level, 8, func(t *testing.T, s *platStage, p *platPeer) {
		press := func(what string, input platInput, place func() motion.Vec2, done func() bool) {
			s.Run(time.Second + time.Duration(s.Rand().Int64N(int64(time.Second/10))))
			before := place()
			p.tap(input, platInput{})
			if platNextFrame(s, p); place() == before || !done() {
				t.Errorf("%v: %s does not show in its frame", s.stageSetting, what)
			}
		}
		hero, thing := func() motion.Vec2 { return platHero(p).Pos }, func() motion.Vec2 { return platThing(p).Pos }
		press("a step", platInput{Run: 1}, hero, func() bool { return platHero(p).Vel.X > 0 })
		press("a jump", platInput{Jump: true}, hero, func() bool { return !platHero(p).Grounded })
		press("a pickup", platInput{Grab: true}, thing, func() bool { return platThing(p).Carrier() == platHero(p).ID() })
		press("a throw", platInput{Grab: true}, thing, func() bool { return platThing(p).Thrown() })
	})
}

func TestACatchOfARivalsThrowShowsInTheFrameOfThePress(t *testing.T) {
	level := platHall(40, 10, 8.9)
	level.Rocks = []motion.Vec2{{X: 10.5, Y: platformer.ThingRadius}}
	for seed := range stageSeeds(6) {
		s := platScene{platStage: newStage(t, stageSetting{seed: seed, link: stageLossy, fps: 144}, platformer.Rules(level))}
		s.thrower, s.rival = s.join(), s.join()
		s.Run(time.Second)
		s.grab(s.thrower)
		s.throw(true)
		s.until("the fall", func() bool { return platThing(s.rival).Vel.Y < 0 && platThing(s.rival).Pos.Y < 1 })
		before := platThing(s.rival).Pos
		s.rival.tap(platInput{Grab: true}, platInput{})
		platNextFrame(s.platStage, s.rival)
		if thing := platThing(s.rival); thing.Carrier() == 0 || thing.Pos == before || thing.Pos.Sub(before).Len() > 0.1 {
			t.Errorf("%v: the catch takes the rock from %v to %+v", s.stageSetting, before, thing)
		}
	}
}

func TestAStompAndACoinShowInTheFrameOfTheTouch(t *testing.T) {
	platEachScreen(t, platformer.Meadow(), 1, func(t *testing.T, s *platStage, p *platPeer) {
		stomps, coins := 0, 0
		authority.On(p.Game, func(e platformer.Stomped) {
			stomps++
			if authority.Get[platformer.Enemy](p.Drawn(), e.Enemy) != nil || stageFirst[platformer.Body](p.Drawn()) == nil {
				t.Errorf("%v: the frame of a stomp has the enemy, or no body", s.stageSetting)
			}
			// The hero may be drawn up to two ticks from the touch.
			if apart := platHero(p).Pos.Sub(e.At).Len(); apart > platformer.HeroRadius+platformer.EnemyRadius+0.5 {
				t.Errorf("%v: a stomp shows when the hero is %.2f m from it", s.stageSetting, apart)
			}
		})
		authority.On(p.Game, func(e platformer.Collected) {
			if coins++; authority.Get[platformer.Coin](p.Drawn(), e.Coin) != nil {
				t.Errorf("%v: a coin is drawn in the frame that collects it", s.stageSetting)
			}
		})
		platBot(s, p, platformer.Stomp, platformer.Collect)
		if !s.Until(time.Minute, func() bool { return stomps >= 4 && coins >= 4 }) {
			t.Errorf("%v: only %d stomps and %d coins", s.stageSetting, stomps, coins)
		}
	})
}

// platEachScreen plays as the host's own player and as a client, at three frame rates.
func platEachScreen(t *testing.T, level *platformer.Level, seeds uint64, play func(*testing.T, *platStage, *platPeer)) {
	for _, fps := range []int{30, 60, 144} {
		for _, who := range []string{"host", "client"} {
			t.Run(fmt.Sprintf("%s at %d", who, fps), func(t *testing.T) {
				for seed := range seeds {
					s := newStage(t, stageSetting{seed: seed, link: stageLossy, fps: fps}, platformer.Rules(level))
					p := s.join()
					if who == "client" {
						platStandAside(s)
						p = s.join()
					}
					play(t, s, p)
				}
			})
		}
	}
}

// A platRecord is how a lone player's predictions fared.
type platRecord struct {
	ticks, mispredictions, corrections uint64
	coins, grabs, stomps               stageTally
}

func (r platRecord) String() string {
	return fmt.Sprintf("%d ticks, %d mispredictions (%.3f%%), %d corrections (%.3f%%); confirmed: coins %v, grabs %v, stomps %v",
		r.ticks, r.mispredictions, 100*float64(r.mispredictions)/float64(r.ticks), r.corrections, 100*float64(r.corrections)/float64(r.ticks), r.coins, r.grabs, r.stomps)
}

// platAlone has a bot play from its first tick on, for each of some seeds.
func platAlone(t *testing.T, setting stageSetting, seeds uint64, level *platformer.Level) (r platRecord) {
	for setting.seed = range seeds {
		s := newStage(t, setting, platformer.Rules(level))
		if !setting.headless {
			s.join()
			platStandAside(s)
		}
		p := s.join()
		authority.OnOutcome(p.Game, func(_ platformer.Collected, confirmed bool) { r.coins.add(confirmed) })
		authority.OnOutcome(p.Game, func(_ platformer.Grabbed, confirmed bool) { r.grabs.add(confirmed) })
		authority.OnOutcome(p.Game, func(_ platformer.Stomped, confirmed bool) { r.stomps.add(confirmed) })
		platBot(s, p)
		s.Run(time.Minute)
		stats := p.Stats()
		r.ticks, r.mispredictions, r.corrections = r.ticks+stats.Ticks, r.mispredictions+stats.Mispredictions, r.corrections+stats.Corrections
	}
	return r
}

func TestALonePlayerIsSeldomCorrectedAndWhatItShowsIsConfirmed(t *testing.T) {
	t.Parallel()
	for _, headless := range []bool{false, true} {
		setting := stageSetting{link: stageLossy, headless: headless}
		r := platAlone(t, setting, stageSeeds(4), platformer.Meadow())
		t.Logf("headless %v: %v", headless, r)
		if max(r.mispredictions, r.corrections)*100 >= r.ticks {
			t.Error("1% of ticks or more were corrected")
		}
		if pickups := (stageTally{r.coins.good + r.grabs.good, r.coins.all + r.grabs.all}); !(min(pickups.share(), r.stomps.share()) >= 0.99) {
			t.Error("under 99% were confirmed")
		}

		setting.options.Rewind = -1
		off := platAlone(t, setting, stageSeeds(1), platformer.Meadow())
		if t.Logf("headless %v, without lag compensation: %v", headless, off); !(off.stomps.share() < 0.9) {
			t.Error("lag compensation makes no odds in this level, so the figures above say little")
		}
	}
}

func TestALonePlayerIsNeverCorrectedOnASteadyLink(t *testing.T) {
	t.Parallel()
	for _, setting := range []stageSetting{
		{link: stageSteady}, {link: stageSteady, headless: true}, {link: stageSteady, fps: 30}, {link: stageSteady, fps: 144},
		{link: stageSteady, stepped: true}, {},
	} {
		r := platAlone(t, setting, stageSeeds(1), platformer.Meadow())
		if t.Logf("%v: %v", setting, r); r.corrections+r.mispredictions > 0 {
			t.Errorf("%v: a prediction was wrong", setting)
		}
	}
}

func TestHitsOnAMovingRivalThatTheThrowerSawAreConfirmed(t *testing.T) {
	t.Parallel()
	measure := func(setting stageSetting, seeds uint64) (hits stageTally) {
		for setting.seed = range seeds {
			s := newStage(t, setting, platformer.Rules(platformer.Meadow()))
			rivals, thrower := []*platPeer{s.join(), s.join()}, s.join()
			for _, rival := range rivals {
				run := 1.0
				rival.play = func(tandem.PlayerID) platInput {
					if hero := platHero(rival); hero != nil && (run*(hero.Pos.X-16) > 14 || s.Rand().IntN(120) == 0) {
						run = -run
					}
					return platInput{Run: run, Jump: s.Rand().IntN(150) == 0}
				}
			}
			platBot(s, thrower, platformer.Pelt)
			// A hit that the thrower did not predict comes as confirmed too, but Stats does not count it.
			before := uint64(0)
			authority.OnOutcome(thrower.Game, func(_ platformer.Hit, confirmed bool) {
				if !confirmed || thrower.Stats().Confirmed > before {
					hits.add(confirmed)
				}
			})
			thrower.watch(func() { before = thrower.Stats().Confirmed })
			s.Run(40 * time.Second)
		}
		return hits
	}
	for _, headless := range []bool{false, true} {
		on := measure(stageSetting{link: stageLossy, headless: headless}, stageSeeds(2))
		off := measure(stageSetting{link: stageLossy, headless: headless, options: authority.Options{Rewind: -1}}, stageSeeds(1))
		if t.Logf("headless %v: %v are confirmed, and without lag compensation %v", headless, on, off); !(on.share() >= 0.95) {
			t.Error("that is under 95%")
		}
	}
}
