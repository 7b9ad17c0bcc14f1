package authority_test

import (
	"math"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
)

// The lane is a game on a line, whose every movement is at a known speed.
type (
	laneInput struct {
		Run              float64
		Fire, Warp, Lift authority.Press
	}
	laneWalker struct {
		authority.Entity
		Pos   motion.Vec2
		Angle float64 `net:"blend=angle"`
		Turn  motion.Quat
		Holds authority.ID
	}
	laneShot struct {
		authority.Entity
		Pos motion.Vec2
	}
	laneWorld = authority.World[laneInput]
	lanePeer  = stagePeer[laneInput]
)

const laneStep, laneWarp = 0.1, 100

var laneRules = authority.Rules[laneInput]{
	Types: []authority.Type{authority.Kind[laneWalker]{}, authority.Kind[laneShot]{}},
	Join: func(w *laneWorld, player tandem.PlayerID) {
		authority.Spawn(w, laneWalker{Entity: authority.Entity{Player: player}, Angle: 3, Turn: laneTurn(3)})
	},
	Step: func(w *laneWorld) {
		for walker := range authority.Each[laneWalker](w) {
			if walker.Carrier() == 0 {
				walker.obey(w, w.Input(walker.Player))
			}
		}
		for walker := range authority.Each[laneWalker](w) {
			if carrier := authority.Get[laneWalker](w, walker.Carrier()); carrier != nil {
				way := carrier.Pos.Add(motion.Vec2{Y: 1}).Sub(walker.Pos)
				walker.Pos = walker.Pos.Add(way.Scale(min(1, 1.5*laneStep/max(way.Len(), 0.001))))
			} else if walker.Pos.Y = max(walker.Pos.Y-laneStep, 0); walker.Pos.Y == 0 {
				w.PutDown(walker)
			}
		}
		for shot := range authority.Each[laneShot](w) {
			shot.Pos.Y += laneStep
		}
	},
}

func (walker *laneWalker) obey(w *laneWorld, input laneInput) {
	walker.Pos.X += input.Run * laneStep
	switch {
	case bool(input.Fire):
		authority.Spawn(w, laneShot{Pos: walker.Pos})
	case bool(input.Warp):
		walker.Pos.X += laneWarp
		w.Teleport(walker)
	case bool(input.Lift) && walker.Holds != 0:
		w.Throw(authority.Get[laneWalker](w, walker.Holds))
		walker.Holds = 0
	case bool(input.Lift):
		for other := range authority.Near[laneWalker](w.SeenBy(walker.Player), walker.Pos.Vec3(), 1) {
			if walker.Holds == 0 && w.Carry(walker, other) {
				walker.Holds = other.ID()
			}
		}
	}
}

func laneTurn(angle float64) motion.Quat {
	return motion.Quat{Z: math.Sin(angle / 2), W: math.Cos(angle / 2)}
}

func laneWalkerOf(v authority.View, p *lanePeer) *laneWalker {
	for walker := range authority.Each[laneWalker](v) {
		if walker.Player == p.me {
			return walker
		}
	}
	return nil
}

// laneOfThree has a host and two clients, who have settled in.
func laneOfThree(t *testing.T, setting stageSetting) (s *stage[laneInput], peers []*lanePeer) {
	s = newStage(t, setting, laneRules)
	peers = []*lanePeer{s.join(), s.join(), s.join()}
	s.Run(2 * time.Second)
	return s, peers
}

// laneFollow has each screen compare each frame's walker of one peer with the last frame's.
func laneFollow(screens []*lanePeer, of *lanePeer, compare func(screen *lanePeer, last, now laneWalker)) {
	for _, screen := range screens {
		last := *laneWalkerOf(screen.Drawn(), of)
		screen.watch(func() {
			now := *laneWalkerOf(screen.Drawn(), of)
			compare(screen, last, now)
			last = now
		})
	}
}

func TestDrawingIsSmoothAtAnyFrameRate(t *testing.T) {
	for name, setting := range map[string]stageSetting{
		"30": {fps: 30}, "60": {fps: 60}, "144": {fps: 144}, "uneven": {fps: 240, uneven: true}, "stepped": {fps: 60, stepped: true},
	} {
		t.Run(name, func(t *testing.T) {
			var even stageTally
			for setting.seed = range stageSeeds(2) {
				setting.link = stageLossy
				s, peers := laneOfThree(t, setting)
				for _, p := range peers {
					p.hold(laneInput{Run: 1})
				}
				s.Run(2 * time.Second)
				for _, of := range peers[:2] {
					laneFollow(peers, of, func(screen *lanePeer, last, now laneWalker) {
						even.add(math.Abs((now.Pos.X-last.Pos.X)/(laneStep*screen.frame)-1) < 0.15)
						if now.Pos.X < last.Pos.X {
							t.Errorf("%v: a walker steps back", setting)
						}
					})
				}
				s.Run(15 * time.Second)
			}
			// Step now and then runs two ticks or none, and a run of lost snapshots stops the others.
			if t.Logf("%v steps are within 15%%", even); even.share() < 0.995 {
				t.Error("that is too few")
			}
		})
	}
}

func TestNobodyDrawsATeleportInBetween(t *testing.T) {
	for _, fps := range []int{30, 60, 144} {
		s, peers := laneOfThree(t, stageSetting{seed: uint64(fps), link: stageLossy, fps: fps})
		mover, warps := peers[1], 0
		laneFollow(peers, mover, func(screen *lanePeer, last, now laneWalker) {
			if step := now.Pos.X - last.Pos.X; math.Abs(step-laneWarp) < 5 {
				warps++
			} else if math.Abs(step) > 1 {
				t.Errorf("at %d fps, player %v draws a step of %.2f m", fps, screen.me, step)
			}
		})
		const rounds = 10
		for range rounds {
			mover.tap(laneInput{Run: 1, Warp: true}, laneInput{Run: 1})
			s.Run(1010 * time.Millisecond)
			s.host.Do(func(w *laneWorld) { laneWalkerOf(w, mover).obey(w, laneInput{Warp: true}) })
			s.Run(time.Second)
		}
		if warps != 2*rounds*len(peers) {
			t.Errorf("at %d fps, %d teleports were drawn of %d", fps, warps, 2*rounds*len(peers))
		}
	}
}

func TestACorrectionTurnsTheShortWayRound(t *testing.T) {
	s, peers := laneOfThree(t, stageSetting{seed: 1, link: stageLossy})
	turned := peers[1]
	var angle, arc float64
	laneFollow(peers[1:2], turned, func(_ *lanePeer, last, now laneWalker) {
		byAngle, byArc := math.Abs(math.Remainder(now.Angle-last.Angle, 2*math.Pi)), last.Turn.AngleTo(now.Turn)
		angle, arc = angle+byAngle, arc+byArc
		if q := now.Turn; max(byAngle, byArc) > 0.3 || math.Abs(q.Z*q.Z+q.W*q.W-1) > 0.01 {
			t.Errorf("one frame turns the angle by %.2f and the rotation by %.2f, to %v", byAngle, byArc, q)
		}
	})
	// From 3 to 4 radians, written the other way round: the angle wraps, and the rotation changes sign.
	const goal = 4 - 2*math.Pi
	s.host.Do(func(w *laneWorld) {
		walker := laneWalkerOf(w, turned)
		walker.Angle, walker.Turn = goal, laneTurn(goal)
	})
	s.Run(2 * time.Second)
	walker := laneWalkerOf(turned.Drawn(), turned)
	if math.Abs(angle-1)+math.Abs(arc-1) > 0.05 || math.Abs(walker.Angle-goal)+walker.Turn.AngleTo(laneTurn(goal)) > 0.01 {
		t.Errorf("the angle went %.2f to %.2f, and the rotation %.2f to %v", angle, walker.Angle, arc, walker.Turn)
	}
}

func TestWhatALatePressSpawnsJoinsUpWithTheHosts(t *testing.T) {
	for seed := range stageSeeds(6) {
		s, peers := laneOfThree(t, stageSetting{seed: seed, link: stageSteady})
		shooter := peers[1]
		lives := stageLives(s, shooter, func(shot *laneShot) (authority.ID, motion.Vec2, motion.Vec2) {
			return shot.ID(), shot.Pos, motion.Vec2{Y: 60 * laneStep}
		})
		shooter.client.SetLink(stageSteady + ",loss=100%")
		shooter.tap(laneInput{Fire: true}, laneInput{})
		s.Run(time.Duration(90+5*(seed%6)) * time.Millisecond)
		shooter.client.SetLink(stageSteady)
		s.Run(3 * time.Second)
		if s.host.Stats().LateInputs == 0 {
			t.Fatalf("seed %d: the press was not late", seed)
		}
		if shot := stageFirst[laneShot](s.host.Drawn()); shot == nil || len(lives) != 1 || lives[shot.ID()] == nil {
			t.Errorf("seed %d: the shooter drew %d shots, and the host has %+v", seed, len(lives), shot)
		}
	}
}

func TestAHeroCarriesAnotherPlayersHero(t *testing.T) {
	for seed := range stageSeeds(3) {
		s, peers := laneOfThree(t, stageSetting{seed: seed, link: stageLossy})
		carrier, carried := peers[1], peers[2]
		s.host.Do(func(w *laneWorld) { laneWalkerOf(w, s.host).Pos.X = -10 })
		s.Run(time.Second)
		laneFollow(peers, carried, func(screen *lanePeer, last, now laneWalker) {
			if step := now.Pos.Sub(last.Pos).Len(); step > 2.5*laneStep {
				t.Errorf("seed %d: player %v draws a step of %.2f m, from %v", seed, screen.me, step, last.Pos)
			}
		})
		carrier.tap(laneInput{Lift: true}, laneInput{Run: 1})
		s.Run(2 * time.Second)
		// The struggle of the one who is carried does nothing, until it is on its feet again.
		carried.hold(laneInput{Run: -1})
		s.Run(time.Second)
		for _, screen := range peers {
			above, below := laneWalkerOf(screen.Drawn(), carried), laneWalkerOf(screen.Drawn(), carrier)
			if above.Carrier() != below.ID() || above.Pos.Sub(below.Pos).Sub(motion.Vec2{Y: 1}).Len() > 0.01 {
				t.Errorf("seed %d: player %v draws one at %v and the other at %v", seed, screen.me, above.Pos, below.Pos)
			}
		}
		carrier.tap(laneInput{Lift: true}, laneInput{})
		s.Run(3 * time.Second)
		if walker := laneWalkerOf(carried.Drawn(), carried); walker.Keeper() != carried.me || carried.DrawnTick(walker.ID()) <= s.host.DrawnTick(0) {
			t.Errorf("seed %d: the player does not predict its hero again", seed)
		}
		carried.hold(laneInput{})
		s.Run(2 * time.Second)
		for _, screen := range peers {
			if at, real := laneWalkerOf(screen.Drawn(), carried).Pos, laneWalkerOf(s.host.Drawn(), carried).Pos; at != real {
				t.Errorf("seed %d: player %v has it at %v, and the host at %v", seed, screen.me, at, real)
			}
		}
	}
}
