package motion_test

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

func TestATeleportWhosePacketIsLostShowsNoPlaceInBetween(t *testing.T) {
	inBothModes(t, func(t *testing.T, options motion.Options) {
		sim := tandemtest.New(t, tandemtest.Options{Seed: 1})
		ada, bob := joinRace(t, sim, "rtt=40ms", options), joinRace(t, sim, "rtt=40ms", options)
		kart, jumped := ada.spawn("kart", tandem.SpawnOptions{}), false
		ada.drive(kart, func(s float64) motion.Pose {
			pose := atX(2 * s)
			if s >= 1 {
				pose.Position.X, pose.Teleport, jumped = 90+2*s, !jumped, true
			}
			return pose
		})
		film := bob.watch(kart)
		sim.After(990*time.Millisecond, func() { ada.SetLink("loss=100%") })
		sim.After(1120*time.Millisecond, func() { ada.SetLink("rtt=40ms") })
		sim.Run(3 * time.Second)

		cuts := 0
		for _, s := range *film {
			if s.Position.X > 3 && s.Position.X < 92 {
				t.Fatalf("a frame shows the kart at %v", s.Position)
			}
			if s.Teleport {
				cuts++
			}
		}
		if cuts != 1 || lastOf(film).Position.X < 95 {
			t.Errorf("%d frames are marked as a teleport, and the kart ends at %v", cuts, lastOf(film).Position)
		}
	})
}

func TestAnObjectThatIsTakenBackNeverReturnsToWhereItWasLeft(t *testing.T) {
	inBothModes(t, func(t *testing.T, options motion.Options) {
		for seed := range uint64(8) {
			sim := tandemtest.New(t, tandemtest.Options{Seed: seed})
			var racers []*racer
			for range 3 {
				racers = append(racers, joinRace(t, sim, "rtt=100ms,jitter=10ms,loss=3%", options))
			}
			ada, bob := racers[0], racers[1]
			crate := ada.spawn("kart", tandem.SpawnOptions{})
			ada.drive(crate, func(float64) motion.Pose {
				pose, _ := ada.karts.Get(crate)
				return pose
			})
			sim.Run(time.Second)
			if err := bob.own(crate).Take().Wait(t.Context()); err != nil {
				t.Fatal(err)
			}
			bob.drive(crate, func(s float64) motion.Pose { return atX(min(20*s, 20)) })
			// In half of the runs Ada takes it back while it still moves.
			sim.Run(time.Duration(900+seed%2*900) * time.Millisecond)

			var films []*[]still
			for _, r := range racers {
				films = append(films, r.watch(crate))
			}
			crate.Take()
			sim.Run(3 * time.Second)
			for i, film := range films {
				if j := slices.IndexFunc(*film, func(s still) bool { return s.Position.X < 10 }); j >= 0 {
					t.Fatalf("seed %d: peer %d draws it at %v", seed, i, (*film)[j].Position)
				}
				if !crate.Mine() || apart(lastOf(film).Pose, lastOf(films[0]).Pose) > 0.001 {
					t.Fatalf("seed %d: peer %d ends with it at %v, and its owner at %v", seed, i, lastOf(film).Position, lastOf(films[0]).Position)
				}
			}
		}
	})
}

func TestARiderStepsOnAndOffACarrierWithNoJumpAndDoesNotSlide(t *testing.T) {
	inBothModes(t, func(t *testing.T, options motion.Options) {
		for seed := range uint64(6) {
			const link = "rtt=80ms,jitter=10ms,loss=10%"
			sim := tandemtest.New(t, tandemtest.Options{Seed: seed})
			captain, rider, onlooker := joinRace(t, sim, link, options), joinRace(t, sim, link, options), joinRace(t, sim, link, options)
			raft, dog := captain.spawn("kart", tandem.SpawnOptions{}), rider.spawn("kart", tandem.SpawnOptions{})
			start := captain.drive(raft, func(s float64) motion.Pose {
				return motion.Pose{Position: motion.Vec3{X: 100 + 3*s, Y: math.Sin(s)}, Rotation: motion.Angle(s / 4)}
			})
			sim.Run(time.Second)
			spot := motion.Vec3{X: 1, Y: 2}
			var last motion.Pose
			rider.drive(dog, func(s float64) motion.Pose {
				under, _ := rider.karts.Get(rider.own(raft))
				if last.Carrier = 0; s < 4 {
					last.Position = under.Position.Add(under.Rotation.Rotate(spot))
				}
				if s > 1 && s < 4 {
					last.Carrier = raft.ID()
				}
				return last
			})
			rafts, dogs := onlooker.watch(raft), onlooker.watch(dog)
			sim.Run(6 * time.Second)

			// The raft moves 6 cm in a frame, and two peers see it up to a metre apart.
			if step := longestStep(*dogs); step > 0.35 {
				t.Errorf("seed %d: the rider jumps by %.2f m", seed, step)
			}
			aboard := 0
			for i, s := range *dogs {
				under := (*rafts)[len(*rafts)-len(*dogs)+i]
				if since := s.now - start; since > 2900*time.Millisecond && since < 5*time.Second {
					aboard++
					if on := under.Rotation.Inverse().Rotate(s.Position.Sub(under.Position)); on.Sub(spot).Len() > 0.002 || s.Carrier != raft.ID() {
						t.Fatalf("seed %d: at %v the rider is at %v on carrier %d", seed, since, on, s.Carrier)
					}
				}
			}
			if aboard < 100 || apart(lastOf(dogs).Pose, last) > 0.001 {
				t.Errorf("seed %d: after %d frames aboard, the rider ends at %v and not %v", seed, aboard, lastOf(dogs).Position, last.Position)
			}
		}
	})
}

// The same turn about each axis, either way, and with either sign of the quaternion.
func eachWayToTurn(test func(heading func(degrees float64) motion.Pose)) {
	for _, axis := range []motion.Vec3{{X: 1}, {Y: 1}, {Z: 1}, {Y: -1}, {X: 1, Y: -2, Z: 3}} {
		for _, flip := range []float64{1, -1} {
			sign := 1.0
			test(func(degrees float64) motion.Pose {
				q := motion.AxisAngle(axis, degrees*degree)
				sign *= flip
				return motion.Pose{Rotation: motion.Quat{X: q.X * sign, Y: q.Y * sign, Z: q.Z * sign, W: q.W * sign}}
			})
		}
	}
}

func TestAHeadingTurnsThroughZero(t *testing.T) {
	eachWayToTurn(func(heading func(float64) motion.Pose) {
		receiver := told(t, motion.Options{Delay: time.Second}, 250*time.Millisecond, heading(330), heading(350), heading(10))
		for step := range 11 {
			pose, _ := receiver.At(1250*time.Millisecond + time.Duration(step)*25*time.Millisecond)
			if off := pose.Rotation.AngleTo(heading(float64(2*step - 10)).Rotation); off > 0.2*degree {
				t.Fatalf("at step %d the heading is %.1f° off", step, off/degree)
			}
		}
	})
}

func TestPredictionTurnsOnAndTapersToAStop(t *testing.T) {
	eachWayToTurn(func(heading func(float64) motion.Pose) {
		receiver := told(t, motion.Options{Predict: true}, 250*time.Millisecond, heading(40), heading(50))
		last, _ := receiver.At(250 * time.Millisecond)
		var rates []float64
		for now := 300 * time.Millisecond; now <= 2*time.Second; now += 50 * time.Millisecond {
			pose, _ := receiver.At(now)
			rates, last = append(rates, last.Rotation.AngleTo(pose.Rotation)/degree*20), pose
		}
		for i := 1; i < len(rates); i++ {
			if drop := rates[i-1] - rates[i]; drop < -0.01 || drop > 6 {
				t.Fatalf("the turn does not taper: %.1f° a second", rates)
			}
		}
		if math.Abs(rates[0]-40) > 1 || rates[len(rates)-1] > 1e-9 || last.Rotation.AngleTo(heading(84).Rotation) > degree {
			t.Fatalf("it turns at %.1f° a second, to %v", rates, last.Rotation)
		}
	})
}

func TestPredictionSpeedsUpToTheTopSpeedAndComesToRest(t *testing.T) {
	for name, poses := range map[string][]motion.Pose{
		"sent velocities": {{}, {Position: motion.Vec3{X: 0.5}, Velocity: motion.Vec3{X: 10}}},
		"positions alone": {atX(0), atX(0), atX(0.6667)},
	} {
		receiver := told(t, motion.Options{Predict: true, TopSpeed: 12, Limit: time.Second}, 100*time.Millisecond, poses...)
		start := time.Duration(len(poses)-1) * 100 * time.Millisecond
		last, _ := receiver.At(start)
		var speeds []float64
		for now := start + 10*time.Millisecond; now < start+2*time.Second; now += 10 * time.Millisecond {
			pose, _ := receiver.At(now)
			speeds, last = append(speeds, (pose.Position.X-last.Position.X)*100), pose
		}
		if top := slices.Max(speeds); speeds[0] < 10 || speeds[0] > 11 || math.Abs(top-12) > 1e-6 || slices.Min(speeds) < 0 {
			t.Errorf("%s: the speed starts at %.2f and reaches %.3f", name, speeds[0], top)
		}
		if speeds[100] == 0 || slices.Max(speeds[110:]) != 0 {
			t.Errorf("%s: it does not come to rest a second after an update was due: %.1f", name, speeds[100:])
		}
	}
}

func TestAPoseThatIsNotFiniteIsRefused(t *testing.T) {
	sender := motion.NewSender(20, motion.Options{})
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e300} {
		for _, pose := range []motion.Pose{
			atX(bad), {Velocity: motion.Vec3{Y: bad}}, {Rotation: motion.Quat{W: bad}},
			{Numbers: [4]float64{3: bad}}, {Animation: motion.Animation{Speed: bad}},
		} {
			if packet, err := sender.Set(0, pose); packet != nil || !errors.Is(err, tandem.ErrBadValue) {
				t.Errorf("%+v gives %x and %v", pose, packet, err)
			}
		}
	}
	packet, _ := sender.Set(0, atX(3))
	receiver := motion.NewReceiver(20, motion.Options{})
	if err := receiver.Receive(0, 0, packet); err != nil {
		t.Fatal(err)
	}
	if pose, _ := receiver.At(time.Second); pose.Position != (motion.Vec3{X: 3}) {
		t.Errorf("after those, a good pose shows as %+v", pose)
	}
}

func TestUpdatesThatComeTwiceOrOutOfOrderNeverStepBack(t *testing.T) {
	inBothModes(t, func(t *testing.T, options motion.Options) {
		parcels := usualWire(options, 5*time.Second).send(t, func(s float64) motion.Pose { return atX(5 * s) })
		receiver, last := motion.NewReceiver(20, options), math.Inf(-1)
		for i, newest := range parcels {
			order := []int{i, i, i - 1, i - 7}
			if i%4 == 2 {
				order = order[2:] // overtaken by the next
			}
			for _, j := range order {
				if p := parcels[max(j, 0)]; receiver.Receive(newest.arrives, p.written, p.bytes) != nil {
					t.Fatal("an old update is an error")
				}
			}
			for frame := range 3 {
				pose, _ := receiver.At(newest.arrives + nth(frame, 60))
				if !(pose.Position.X >= last) {
					t.Fatalf("it steps from %v to %v", last, pose.Position.X)
				}
				last = pose.Position.X
			}
		}
		if last < 24 {
			t.Errorf("it ends at %v", last)
		}
	})
}
