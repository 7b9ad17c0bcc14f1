package motion_test

import (
	"errors"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

func standingOn(carrier tandem.Object, under motion.Pose) motion.Pose {
	return motion.Pose{Position: under.Position.Add(motion.Vec3{Y: 1}), Carrier: carrier.ID()}
}

// rafting has Bob stand on Ada's raft, whose course is hers, as Cy sees it.
func rafting(t *testing.T, course func(float64) motion.Pose) (sim *tandemtest.Sim, bob *racer, raft, rider tandem.Object, film *[]still) {
	sim, ada, bob, raft := twoRacers(t, "rtt=60ms", motion.Options{})
	cy := joinRace(t, sim, "rtt=100ms", motion.Options{})
	rider = bob.spawn("kart", tandem.SpawnOptions{})
	ada.drive(raft, course)
	bob.drive(rider, func(float64) motion.Pose {
		under, ok := bob.karts.Get(bob.own(raft))
		if !ok {
			under, _ = bob.karts.Get(rider)
			under.Position.Y -= 1.1
		}
		return standingOn(raft, under)
	})
	sim.Run(time.Second)
	return sim, bob, raft, rider, cy.watch(rider)
}

func sailing(s float64) motion.Pose { return atX(10 * s) }

func TestARiderIsShownToTeleportWithItsCarrier(t *testing.T) {
	moved := false
	sim, _, _, _, film := rafting(t, func(s float64) motion.Pose {
		pose := sailing(s)
		if s > 2 {
			pose.Position.X, pose.Teleport, moved = pose.Position.X+100, !moved, true
		}
		return pose
	})
	sim.Run(2 * time.Second)
	for i, s := range (*film)[1:] {
		if step := apart(s.Pose, (*film)[i].Pose); step > 50 != s.Teleport {
			t.Errorf("a step of %.1f m has Teleport %v", step, s.Teleport)
		}
	}
}

func TestARiderWhoseCarrierIsDespawnedGoesOnInTheWorld(t *testing.T) {
	sim, _, raft, _, film := rafting(t, sailing)
	raft.Despawn()
	sim.Run(2 * time.Second)
	if s := lastOf(film); s.Position.Y > -5 || s.Carrier != 0 || longestStep(*film) > 0.5 {
		t.Errorf("it falls to %v, with steps of up to %.2f m", s.Position, longestStep(*film))
	}
}

func TestCargoThatIsNoLongerSetRidesOnAndOutlastsItsCarrier(t *testing.T) {
	sim, bob, raft, crate, film := rafting(t, func(s float64) motion.Pose { return sailing(min(s, 2)) })
	bob.tasks = nil
	sim.Run(2 * time.Second)
	raft.Despawn()
	sim.Run(time.Second)
	films := []*[]still{film, bob.watch(crate), joinRace(t, sim, "perfect", motion.Options{}).watch(crate)}
	sim.Run(time.Second)
	for i, film := range films {
		if len(*film) == 0 || apart(lastOf(film).Pose, standingOn(raft, sailing(2))) > 0.002 {
			t.Errorf("peer %d does not have it where the raft sank", i)
		}
	}
}

func TestObjectsThatBoardEachOtherDoNotRunAway(t *testing.T) {
	sim, ada, bob, first := twoRacers(t, "rtt=60ms", motion.Options{})
	cy := joinRace(t, sim, "rtt=100ms", motion.Options{})
	second := bob.spawn("kart", tandem.SpawnOptions{})
	hugging := func(other tandem.Object) func(float64) motion.Pose {
		return func(s float64) motion.Pose {
			pose := sailing(s)
			if s > 1 {
				pose.Carrier = other.ID()
			}
			return pose
		}
	}
	ada.drive(first, hugging(second))
	bob.drive(second, hugging(first))
	film := cy.watch(first)
	sim.Run(5 * time.Second)
	if miss := apart(lastOf(film).Pose, sailing(5)); miss > 3 {
		t.Errorf("it ends %.1f m from its owner's", miss)
	}
	if err := ada.karts.Set(first, motion.Pose{Carrier: first.ID()}); !errors.Is(err, tandem.ErrBadRequest) {
		t.Errorf("riding on itself gives %v", err)
	}
}

func TestARiderThatIsSetBeforeItsCarrierSendsNothingAtRest(t *testing.T) {
	for _, tick := range []time.Duration{time.Second / 50, time.Second / 150} {
		sim, ada, bob, raft := twoRacers(t, "rtt=60ms", motion.Options{Tick: tick})
		rider := ada.spawn("kart", tandem.SpawnOptions{})
		start, ticked := ada.room.Time(), time.Duration(0)
		ada.tasks = append(ada.tasks, func() {
			for ; ticked < ada.room.Time()-start; ticked += tick {
				under := sailing(ticked.Seconds())
				if err := errors.Join(ada.karts.Set(rider, standingOn(raft, under)), ada.karts.Set(raft, under)); err != nil {
					t.Fatal(err)
				}
			}
		})
		sim.Run(time.Second)
		sent := 0
		tandem.On(bob.room, func(e tandem.Streamed) {
			if e.Object.ID() == rider.ID() {
				sent++
			}
		})
		sim.Run(time.Second)
		above, _ := bob.karts.Get(bob.own(rider))
		below, _ := bob.karts.Get(bob.own(raft))
		if off := apart(above, standingOn(raft, below)); sent > 0 || off > 0.002 {
			t.Errorf("with a tick of %v it is sent %d times, and is %.3f m off", tick, sent, off)
		}
	}
}
