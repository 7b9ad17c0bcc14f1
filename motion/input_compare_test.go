package motion_test

import (
	"slices"
	"sort"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

// A watched is what an InputSync and a Tracker both are to an onlooker.
type watched interface {
	Get(tandem.Object) (motion.Pose, bool)
	Time(tandem.Object) time.Duration
}

type placeAt struct {
	at    time.Duration
	place motion.Vec3
}

type runScore struct{ bytes, packets, changes, error, jolt, delay float64 }

// mashAndScore plays a minute in a small arena, after the clocks have settled.
func mashAndScore(t *testing.T, seed uint64, asPoses, bothMove bool) (score runScore) {
	const warmUp, length = 10 * time.Second, time.Minute
	sim := tandemtest.New(t, tandemtest.Options{Seed: seed, Link: "rtt=60ms,jitter=10ms,loss=5%"})
	ada, bob, pad := enterLevel(t, sim), enterLevel(t, sim), newMasher(seed)
	o, rules := ada.spawn(tandem.SpawnOptions{}), heroRules
	rules.Step = func(h *hero, k keys, _ time.Duration) { moveHero(h, k, 20) }

	var own, shown watched
	var play func(keys) error
	if asPoses {
		tracker, body := motion.Track(ada.room, "hero", motion.Options{}), hero{}
		local, err := motion.NewInputSender(rules)
		ada.check(err)
		own, shown = tracker, motion.Track(bob.room, "hero", motion.Options{})
		play = func(k keys) error {
			_, _, err := local.Set(ada.room.Time(), &body, k)
			ada.check(err)
			pose, _ := local.At(ada.room.Time())
			return tracker.Set(o, pose)
		}
	} else {
		heroes, err := motion.SyncInputs(ada.room, "hero", rules)
		ada.check(err)
		shown, err = motion.SyncInputs(bob.room, "hero", rules)
		bob.check(err)
		own, play = heroes, func(k keys) error { return heroes.Set(o, k) }
	}

	bobPlays := func() {}
	if bothMove {
		bobPlays = bob.mash(sim, newMasher(seed+100), rules, shown)
		bob.OnFrame(bobPlays)
	}

	var truth, frames []placeAt
	ada.OnFrame(func() {
		ada.check(play(pad.at(sim.Now())))
		pose, _ := own.Get(o)
		truth = append(truth, placeAt{ada.room.Time(), pose.Position})
	})
	sim.Run(warmUp)
	var delays time.Duration
	bob.OnFrame(func() {
		bobPlays()
		pose, _ := shown.Get(bob.room.Object(o.ID()))
		at := shown.Time(bob.room.Object(o.ID()))
		frames, delays = append(frames, placeAt{at, pose.Position}), delays+bob.room.Time()-at
	})
	before, changes := ada.Stats(), pad.changes
	sim.Run(length)
	score.bytes = float64(ada.Stats().BytesSent-before.BytesSent) / length.Seconds()
	score.packets = float64(ada.Stats().PacketsSent-before.PacketsSent) / length.Seconds()
	score.changes = float64(pad.changes-changes) / length.Seconds()
	score.delay = delays.Seconds() / float64(len(frames))
	score.error, score.jolt = errorAndJolt(truth, frames)
	return score
}

// mash spawns a hero, and returns a frame of playing it in the way that others are shown.
func (g *gamer) mash(sim *tandemtest.Sim, pad *masher, rules motion.Rules[hero, keys], way watched) (frame func()) {
	o := g.spawn(tandem.SpawnOptions{})
	if heroes, ok := way.(*motion.InputSync[hero, keys]); ok {
		return func() { g.check(heroes.Set(o, pad.at(sim.Now()))) }
	}
	driver, err := motion.InputDriver(rules, func(*hero) keys { return pad.at(sim.Now()) })
	g.check(err)
	var body hero
	return func() {
		pose, _, err := driver.Drive(g.room.Time(), &body, false)
		g.check(err)
		g.check(way.(*motion.Tracker).Set(o, pose))
	}
}

// errorAndJolt are the mean distance from where the hero was at the moment that a
// frame stands for, and the 99th percentile of how far a frame's step is from the real one.
func errorAndJolt(truth, frames []placeAt) (mean, jolt float64) {
	var last motion.Vec3
	var jolts []float64
	for n, frame := range frames {
		i := min(max(sort.Search(len(truth), func(i int) bool { return truth[i].at > frame.at }), 1), len(truth)-1)
		a, b := truth[i-1], truth[i]
		miss := frame.place.Sub(a.place.Add(b.place.Sub(a.place).Scale(float64(frame.at-a.at) / float64(b.at-a.at))))
		if mean += miss.Len() / float64(len(frames)); n > 0 {
			jolts = append(jolts, miss.Sub(last).Len())
		}
		last = miss
	}
	slices.Sort(jolts)
	return mean, jolts[len(jolts)*99/100]
}

func meanScores(t *testing.T, bothMove bool) (inputs, poses runScore) {
	const seeds = 8
	var means [2]runScore
	for i, name := range []string{"inputs", "poses"} {
		m := &means[i]
		for seed := range uint64(seeds) {
			s := mashAndScore(t, seed, name == "poses", bothMove)
			t.Logf("seed %d, %s: %+.5f", seed, name, s)
			*m = runScore{m.bytes + s.bytes/seeds, m.packets + s.packets/seeds, m.changes + s.changes/seeds, m.error + s.error/seeds, m.jolt + s.jolt/seeds, m.delay + s.delay/seeds}
		}
		t.Logf("%s: %.0f B/s in %.1f packets for %.1f changes, error %.2f mm, jolt %.2f mm, delay %.0f ms", name, m.bytes, m.packets, m.changes, m.error*1000, m.jolt*1000, m.delay*1000)
	}
	return means[0], means[1]
}

// Nearly one change in ten is lost on one of the hops, so the delay has to cover a resend.
func TestALostChangeCostsAboutARoundTripWithBothPlayersMoving(t *testing.T) {
	if inputs, poses := meanScores(t, true); inputs.delay > 0.22 || inputs.error > poses.error || inputs.jolt > poses.jolt {
		t.Errorf("inputs score %+v, and poses %+v", inputs, poses)
	}
}

func TestInputsTakeAThirdOfTheBytesOfPosesAndLookNoWorse(t *testing.T) {
	if inputs, poses := meanScores(t, false); inputs.bytes > poses.bytes/3 || inputs.error > poses.error || inputs.jolt > poses.jolt {
		t.Errorf("inputs have %.3f of the bytes of poses, %.2f of their error and %.2f of their jolt", inputs.bytes/poses.bytes, inputs.error/poses.error, inputs.jolt/poses.jolt)
	}
}
