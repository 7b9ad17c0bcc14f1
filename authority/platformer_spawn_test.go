package authority_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/internal/platformer"
	"github.com/tandem/tandem/motion"
)

// A stageLife is what one screen showed of an entity.
type stageLife struct {
	last  motion.Vec2
	frame int
	speed float64
}

// stageLives follows a type's entities on a screen. It fails the test if one flickers, or takes a
// step that its speed does not account for.
func stageLives[T, I any](s *stage[I], p *stagePeer[I], look func(*T) (id authority.ID, pos, vel motion.Vec2)) map[authority.ID]*stageLife {
	lives, frame := map[authority.ID]*stageLife{}, 0
	p.watch(func() {
		frame++
		for entity := range authority.Each[T](p.Drawn()) {
			id, pos, vel := look(entity)
			life := lives[id]
			if life == nil {
				lives[id] = &stageLife{pos, frame, vel.Len()}
				continue
			}
			if life.frame != frame-1 {
				s.t.Errorf("%v: a %T is back after %d frames", s.stageSetting, *entity, frame-life.frame)
			} else if step, most := pos.Sub(life.last).Len(), max(life.speed, vel.Len())*p.frame/60; step > 1.5*most+0.02 {
				s.t.Errorf("%v: a %T jumps by %.3f m, where its speed takes it %.3f m", s.stageSetting, *entity, step, most)
			}
			// A velocity that is blended across a bounce dips for a frame or two.
			life.last, life.frame, life.speed = pos, frame, max(vel.Len(), 0.7*life.speed)
		}
	})
	return lives
}

func TestABodyStartsWhereTheStomperSawTheKillAndNeverJumps(t *testing.T) {
	level := platHall(12, 2)
	level.Dens = []motion.Vec2{{X: 6, Y: 2}}
	platEachScreen(t, level, stageSeeds(2), func(t *testing.T, s *platStage, p *platPeer) {
		lives := stageLives(s, p, func(b *platformer.Body) (authority.ID, motion.Vec2, motion.Vec2) { return b.ID(), b.Pos, b.Vel })
		stomps, enemy := 0, motion.Vec2{}
		p.watch(func() {
			if e := stageFirst[platformer.Enemy](p.Drawn()); e != nil {
				enemy = e.Pos
			}
		})
		authority.On(p.Game, func(platformer.Stomped) {
			stomps++
			for body := range authority.Each[platformer.Body](p.Drawn()) {
				// It flies at 0.16 m a tick, and the enemy was last drawn a frame ago.
				if apart := body.Pos.Sub(enemy).Len(); lives[body.ID()] == nil && apart > 0.17*max(p.frame, 1) {
					t.Errorf("%v: the body starts %.2f m from where the enemy was drawn", s.stageSetting, apart)
				}
			}
		})
		platBot(s, p, platformer.Stomp)
		s.Until(time.Minute, func() bool { return stomps == 5 })
		p.hold(platInput{})
		if s.Run(2 * time.Second); stomps < 5 || len(lives) != stomps {
			t.Errorf("%v: %d stomps left %d bodies", s.stageSetting, stomps, len(lives))
		}
	})
}

func TestSpilledCoinsShowAtOnceAndJoinUpWithTheHosts(t *testing.T) {
	level := platHall(60, 34, 30)
	level.Rocks, level.Chest = []motion.Vec2{{X: 30.5, Y: platformer.ThingRadius}}, motion.Vec2{X: 1}
	for seed := range stageSeeds(8) {
		s := platScene{platStage: newStage(t, stageSetting{seed: seed, link: stageLossy}, platformer.Rules(level))}
		s.rival, s.thrower = s.join(), s.join()
		s.host.Do(func(w *platformer.World) { platformer.HeroOf(w, s.rival.me).Coins = 12 })
		lives := stageLives(s.platStage, s.thrower, func(c *platformer.Coin) (authority.ID, motion.Vec2, motion.Vec2) { return c.ID(), c.Pos, c.Vel })
		atOnce := 0
		authority.On(s.thrower.Game, func(platformer.Hit) {
			for range authority.Each[platformer.Coin](s.thrower.Drawn()) {
				atOnce++
			}
		})
		s.Run(time.Second)
		s.grab(s.thrower)
		s.throw(false)
		s.Run(3 * time.Second)
		if atOnce != 6 || len(lives) != 6 || platformer.Coins(s.thrower.Drawn()) != 12 {
			t.Errorf("%v: of 6 coins, %d showed at once and %d in all", s.stageSetting, atOnce, len(lives))
		}
		for coin := range authority.Each[platformer.Coin](s.host.Drawn()) {
			if lives[coin.ID()] == nil {
				t.Errorf("%v: the host has a coin that the thrower never drew", s.stageSetting)
			}
		}
	}
}

func TestLocalPlayersPassARockBetweenThem(t *testing.T) {
	level := platHall(40, 10, 11)
	level.Rocks = []motion.Vec2{{X: 10.5, Y: platformer.ThingRadius}}
	for _, hosting := range []bool{true, false} {
		s := platScene{platStage: newStage(t, stageSetting{seed: 1, link: stageLossy, headless: !hosting}, platformer.Rules(level))}
		couch := s.join("Ada", "Bo")
		s.Run(time.Second)
		stageLives(s.platStage, couch, func(t *platformer.Thing) (authority.ID, motion.Vec2, motion.Vec2) {
			return t.ID(), t.Pos, motion.Vec2{Y: 14}
		})
		for pass := range 8 {
			player := couch.room.Self().Players()[pass%2]
			couch.SetInput(player, platInput{Grab: true})
			platNextFrame(s.platStage, couch)
			if platThing(couch).Carrier() != platformer.HeroOf(couch.Drawn(), player.ID()).ID() {
				t.Fatalf("hosting %v: pass %d is not caught at once", hosting, pass)
			}
			s.Run(300 * time.Millisecond)
			couch.SetInput(player, platInput{Grab: true, Up: true})
			s.Run(500 * time.Millisecond)
			s.until("the fall", func() bool { return platThing(couch).Pos.Y < 1.2 })
		}
		s.Run(time.Second)
		if stats := couch.Stats(); stats.Mispredictions+stats.Corrections+stats.Cancelled > 0 {
			t.Errorf("hosting %v: %+v", hosting, stats)
		}
	}
}
