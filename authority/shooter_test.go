package authority_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
)

// The shooter is seen from above. It has a beam that hits at once, shells that fly, and respawns.
type (
	shooterKeys struct {
		Move  motion.Vec2 `net:"step=0.125,min=-1,max=1"`
		Aim   float64     `net:"step=0.01,min=-4,max=4"`
		Beam  bool
		Shell authority.Press
	}
	shooterTank struct {
		authority.Entity
		Pos          motion.Vec2
		Wounds, Heat int
		Bounty       int `net:"host"`
	}
	shooterShell struct {
		authority.Entity
		Pos, Vel motion.Vec2
		Age      int
	}
	shooterScore struct {
		authority.Entity
		Level, Kills int
	}
	shooterFlash struct {
		By       tandem.PlayerID
		From, To motion.Vec2
	}
	shooterHit   struct{ By, On tandem.PlayerID }
	shooterWorld = authority.World[shooterKeys]
)

func shooterRules(tickRate int) authority.Rules[shooterKeys] {
	return authority.Rules[shooterKeys]{
		TickRate: tickRate,
		Types: []authority.Type{
			authority.Kind[shooterTank]{Range: 30}, authority.Kind[shooterShell]{Range: 30}, authority.Kind[shooterScore]{},
			authority.Effect[shooterFlash]{}, authority.Effect[shooterHit]{},
		},
		Start: func(w *shooterWorld) { authority.Spawn(w, shooterScore{}) },
		Join: func(w *shooterWorld, player tandem.PlayerID) {
			authority.Spawn(w, shooterTank{Entity: authority.Entity{Player: player}, Pos: shooterBase(player), Bounty: 7})
		},
		Step: func(w *shooterWorld) {
			for tank := range authority.Each[shooterTank](w) {
				tank.step(w)
			}
			for shell := range authority.Each[shooterShell](w) {
				shell.Pos, shell.Age = shell.Pos.Add(shell.Vel.Scale(w.Dt())), shell.Age+1
				if shooterStrike(w, shell.Player, shell.Pos) || float64(shell.Age)*w.Dt() > 1 {
					w.Remove(shell)
				}
			}
		},
	}
}

func shooterBase(player tandem.PlayerID) motion.Vec2 { return motion.Vec2{X: 3 * float64(player)} }

func (tank *shooterTank) step(w *shooterWorld) {
	keys := w.Input(tank.Player)
	tank.Pos = tank.Pos.Add(keys.Move.Scale(4 * w.Dt()))
	sin, cos := math.Sincos(keys.Aim)
	aim := motion.Vec2{X: cos, Y: sin}
	if tank.Heat = max(tank.Heat-1, 0); keys.Beam && tank.Heat == 0 {
		tank.Heat = int(math.Round(0.1 / w.Dt()))
		end := tank.Pos
		for range 10 {
			if end = end.Add(aim); shooterStrike(w, tank.Player, end) {
				break
			}
		}
		w.Emit(shooterFlash{tank.Player, tank.Pos, end})
	}
	if keys.Shell {
		authority.Spawn(w, shooterShell{Entity: authority.Entity{Player: tank.Player}, Pos: tank.Pos, Vel: aim.Scale(12 + w.Rand().Float64())})
	}
	if w.IsHost() && tank.Wounds >= 10 {
		*tank = shooterTank{Entity: authority.Entity{Player: tank.Player}, Pos: shooterBase(tank.Player), Bounty: tank.Bounty}
		w.Teleport(tank)
		for score := range authority.Each[shooterScore](w) {
			score.Kills++
		}
	}
}

func shooterStrike(w *shooterWorld, by tandem.PlayerID, at motion.Vec2) bool {
	for seen := range authority.Near[shooterTank](w.SeenBy(by), at.Vec3(), 0.6) {
		if tank := authority.Get[shooterTank](w, seen.ID()); tank != nil && tank.Player != by {
			tank.Wounds++
			w.Emit(shooterHit{by, tank.Player})
			return true
		}
	}
	return false
}

// shooterBot circles, and fires at the first rival that it draws.
func shooterBot(s *stage[shooterKeys], p *stagePeer[shooterKeys]) {
	random := rand.New(rand.NewPCG(uint64(p.me), s.seed))
	p.play = func(me tandem.PlayerID) shooterKeys {
		sin, cos := math.Sincos(2*s.Now().Seconds() + float64(me))
		var own, rival motion.Vec2
		for tank := range authority.Each[shooterTank](p.Drawn()) {
			if tank.Player == me {
				own = tank.Pos
			} else {
				rival = tank.Pos
			}
		}
		return shooterKeys{Move: motion.Vec2{X: cos, Y: sin}, Aim: math.Atan2(rival.Y-own.Y, rival.X-own.X), Beam: true, Shell: random.IntN(30) == 0}
	}
}

func TestEveryShotOfABusyFightIsHeardAndGetsItsOutcome(t *testing.T) {
	for _, link := range []string{stageLossy, "satellite"} {
		s := newStage(t, stageSetting{seed: 1, link: link, headless: true}, shooterRules(60))
		ada, bo := s.join("a", "b", "c", "d"), s.join("e", "f", "g", "h")
		s.Run(2 * time.Second)
		var fired, heard, hits, outcomes int
		authority.On(s.host.Game, func(shooterFlash) { fired++ })
		authority.On(ada.Game, func(shooterFlash) { heard++ })
		authority.On(ada.Game, func(shooterHit) { hits++ })
		authority.OnOutcome(ada.Game, func(shooterHit, bool) { outcomes++ })
		shooterBot(s, ada)
		shooterBot(s, bo)
		s.Run(4 * time.Second)
		if outcomes < hits*3/4 {
			t.Errorf("%s: in mid-fight, %d of %d hits have had their outcome", link, outcomes, hits)
		}
		ada.hold(shooterKeys{})
		bo.hold(shooterKeys{})
		if s.Run(3 * time.Second); fired < 300 || heard != fired || outcomes != hits {
			t.Errorf("%s: Ada heard %d of %d shots, and %d of %d hits had an outcome", link, heard, fired, outcomes, hits)
		}
	}
}

func TestARespawnThatOverwritesTheWholeEntityIsNeverDrawnInBetween(t *testing.T) {
	s := newStage(t, stageSetting{seed: 1, link: stageSteady}, shooterRules(60))
	ada, bo := s.join(), s.join()
	away := motion.Vec2{X: 20}
	for _, p := range []*stagePeer[shooterKeys]{ada, bo} {
		p.watch(func() {
			for tank := range authority.Each[shooterTank](p.Drawn()) {
				if tank.Pos != away && tank.Pos != shooterBase(tank.Player) {
					t.Fatalf("player %d draws the tank of player %d at %v", p.me, tank.Player, tank.Pos)
				}
			}
		})
	}
	for range 3 {
		s.Run(time.Second)
		ada.Do(func(w *shooterWorld) {
			var ids []authority.ID
			for tank := range authority.Each[shooterTank](w) {
				ids = append(ids, tank.ID())
			}
			for _, id := range ids {
				tank := authority.Get[shooterTank](w, id)
				*tank = shooterTank{Entity: authority.Entity{Player: tank.Player}, Pos: away}
				if w.Teleport(tank); authority.Get[shooterTank](w, id).ID() != id {
					t.Error("a tank has lost its id")
				}
			}
		})
		s.Run(time.Second)
		ada.Do(func(w *shooterWorld) {
			for tank := range authority.Each[shooterTank](w) {
				tank.Wounds = 10
			}
		})
	}
	s.Run(time.Second)
	yardWant(t, "kills", stageFirst[shooterScore](bo.Drawn()).Kills, 6)
}
