package motion_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

const crowd = 1000

// crowdedRace returns a racer who sees 1,000 of another's karts move and turn.
func crowdedRace(t testing.TB, options motion.Options) (*tandemtest.Sim, *racer) {
	sim := tandemtest.New(t, tandemtest.Options{Seed: 1})
	ada, bob := joinRace(t, sim, "perfect", options), joinRace(t, sim, "rtt=60ms,jitter=5ms", options)
	for i := range crowd {
		ada.drive(ada.spawn("kart", tandem.SpawnOptions{}), func(s float64) motion.Pose { return strolling(s + float64(i)) })
	}
	sim.Run(3 * time.Second)
	return sim, bob
}

func drawAll(t testing.TB, karts *motion.Tracker) {
	moving := 0
	for _, pose := range karts.All() {
		if pose.Velocity != (motion.Vec3{}) {
			moving++
		}
	}
	if moving < crowd*9/10 {
		t.Fatalf("%d karts move", moving)
	}
}

// Each op is one frame. The simulator runs between frames, so each starts with cold caches.
func BenchmarkShow1000(b *testing.B) {
	for _, mode := range []string{"interpolate", "predict"} {
		b.Run(mode, func(b *testing.B) {
			sim, bob := crowdedRace(b, motion.Options{Predict: mode == "predict"})
			var drawing time.Duration
			for b.Loop() {
				sim.Run(time.Second / 60)
				start := time.Now()
				drawAll(b, bob.karts)
				drawing += time.Since(start)
			}
			b.ReportMetric(float64(drawing)/float64(b.N), "ns/op")
		})
	}
}

// Each op is one frame of 1,000 objects, with the 333 packets that come in it.
func BenchmarkReceiveAndShow1000(b *testing.B) {
	for _, mode := range []string{"interpolate", "predict"} {
		b.Run(mode, func(b *testing.B) {
			options := motion.Options{Predict: mode == "predict"}
			parcels := usualWire(options, time.Minute).send(b, strolling)
			var receivers [crowd]*motion.Receiver
			for i := range receivers {
				receivers[i] = motion.NewReceiver(20, options)
			}
			frame := func(n int) {
				now := nth(n, 60)
				for i, receiver := range receivers {
					if (n+i)%3 == 0 {
						_ = receiver.Receive(now, now-30*time.Millisecond, parcels[(n+i)/3%len(parcels)].bytes)
					}
					receiver.At(now)
				}
			}
			n := 0
			for ; n < 60; n++ {
				frame(n)
			}
			for ; b.Loop(); n++ {
				frame(n)
			}
		})
	}
}

func BenchmarkSet(b *testing.B) {
	sender, poses := motion.NewSender(20, motion.Options{}), make([]motion.Pose, 6000)
	for i := range poses {
		poses[i] = strolling(nth(i, 60).Seconds())
	}
	for i := 0; b.Loop(); i++ {
		_, _ = sender.Set(nth(i, 60), poses[i%len(poses)])
	}
}

func TestSendingReceivingAndShowingAllocateNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector allocates")
	}
	inBothModes(t, func(t *testing.T, options motion.Options) {
		sender, receiver, frame := motion.NewSender(20, options), motion.NewReceiver(20, options), 0
		second := func() {
			for range 60 {
				frame++
				now := nth(frame, 60)
				pose := strolling(now.Seconds())
				pose.Data, pose.Animation.ID = "hat", frame/20
				if packet, _ := sender.Set(now, pose); frame%3 == 0 {
					_ = receiver.Receive(now, now, packet)
				}
				receiver.At(now)
			}
		}
		if allocations := testing.AllocsPerRun(5, second); allocations > 0 {
			t.Errorf("a second of one object makes %v allocations", allocations)
		}
	})
	_, bob := crowdedRace(t, motion.Options{})
	if allocations := testing.AllocsPerRun(5, func() { drawAll(t, bob.karts) }); allocations > 0 {
		t.Errorf("a frame of 1,000 makes %v allocations", allocations)
	}
}
