package motion_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

func longestStepBack(film []still) (longest float64) {
	furthest := film[0].Position.X
	for _, s := range film {
		furthest = max(furthest, s.Position.X)
		longest = max(longest, furthest-s.Position.X)
	}
	return longest
}

func TestANewOwnerCarriesOnFromWhereTheOthersReckonItIs(t *testing.T) {
	for name, options := range map[string]motion.Options{
		"predicted": {Predict: true}, "with a tolerance": {Tolerance: 0.05}, "both": {Predict: true, Tolerance: 0.05},
	} {
		t.Run(name, func(t *testing.T) {
			sim, ada, bob, ball := twoRacers(t, "rtt=100ms", options)
			cy := joinRace(t, sim, "rtt=60ms", options)
			ada.drive(ball, func(s float64) motion.Pose { return atX(10 * s) })
			bob.drive(ball, func(float64) motion.Pose {
				pose, _ := bob.karts.Get(bob.own(ball))
				pose.Position.X += 10.0 / 60
				return pose
			})
			films := []*[]still{bob.watch(ball), cy.watch(ball)}
			sim.Run(1800 * time.Millisecond)
			bob.own(ball).Take()
			sim.Run(time.Second)
			for i, film := range films {
				if back := longestStepBack(*film); back > 0.01 {
					t.Errorf("peer %d sees it go back by %.2f m", i, back)
				}
			}
		})
	}
}

func TestAMovingObjectThatItsNewOwnerNeverSetsRestsInOnePlaceForAll(t *testing.T) {
	inBothModes(t, func(t *testing.T, options motion.Options) {
		sim, ada, bob, _ := twoRacers(t, "rtt=60ms", options)
		cy := joinRace(t, sim, "rtt=200ms", options)
		crate := ada.spawn("kart", tandem.SpawnOptions{Keep: true})
		ada.drive(crate, func(s float64) motion.Pose { return atX(10 * s) })
		films := []*[]still{bob.watch(crate), cy.watch(crate)}
		sim.Run(time.Second)
		ada.tasks = nil
		ada.Close()
		sim.Run(3 * time.Second)
		films = append(films, joinRace(t, sim, "rtt=60ms", options).watch(crate))
		sim.Run(time.Second)
		for i, film := range films {
			if s := lastOf(film); apart(s.Pose, lastOf(films[0]).Pose) > 0.002 || s.Velocity != (motion.Vec3{}) {
				t.Errorf("peer %d has it at %v, moving by %v, and its owner at %v", i, s.Position, s.Velocity, lastOf(films[0]).Position)
			}
		}
	})
}

func TestAnObjectThatWasAnothersDuringAResetIsSentAgain(t *testing.T) {
	sim := tandemtest.New(t, tandemtest.Options{Seed: 1, Limits: map[string]int{"backlog_bytes": 1 << 18}})
	ada, bob := joinRace(t, sim, "rtt=40ms", motion.Options{}), joinRace(t, sim, "rtt=40ms", motion.Options{})
	kart, resets := ada.spawn("kart", tandem.SpawnOptions{}), 0
	tandem.On(ada.room, func(tandem.Reset) { resets++ })
	ada.drive(kart, func(float64) motion.Pose { return atX(1) })
	bob.drive(kart, func(float64) motion.Pose { return atX(20) })
	film := bob.watch(kart)
	sim.Run(time.Second)
	ada.SetLink("loss=100%")
	for i := range 20 {
		tandem.Message[[]byte]("map").Send(bob.room, tandem.Others, make([]byte, 30<<10))
		if sim.Run(100 * time.Millisecond); i == 14 {
			bob.own(kart).Take()
		}
	}
	bob.own(kart).Give(bob.room.Peer(ada.room.Self().ID()))
	sim.Run(200 * time.Millisecond)
	ada.SetLink("rtt=40ms")
	sim.Run(8 * time.Second)
	if resets != 1 || !kart.Mine() || lastOf(film).Position.X != 1 {
		t.Errorf("after %d resets it is shown at %v", resets, lastOf(film).Position)
	}
}
