package motion_test

import (
	"math"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
)

func placeHero(h *hero, pose motion.Pose) { h.Pos, h.Vel = pose.Position.Vec2(), pose.Velocity.Vec2() }

func holding(k keys) func(*hero) keys { return func(*hero) keys { return k } }

func localDriver(t *testing.T, input func(*hero) keys) motion.Driver[hero] {
	driver, err := motion.InputDriver(heroRules, input)
	if err != nil {
		t.Fatal(err)
	}
	return driver
}

// A filmedAvatar is the game's player code, which is the same for every driver.
type filmedAvatar struct {
	motion.Avatar[hero]
	frames []motion.Pose
}

func (a *filmedAvatar) frame(t *testing.T, now time.Duration) {
	pose, ok, err := a.Update(now)
	if err != nil {
		t.Fatal(err)
	}
	if ok {
		a.frames = append(a.frames, pose)
	}
}

func TestAPadABotAndAGhostTakeTurnsWithNoJump(t *testing.T) {
	var avatar filmedAvatar
	var now time.Duration
	play := func(driver motion.Driver[hero], wantX float64) {
		t.Helper()
		avatar.SetDriver(driver)
		for range 60 {
			avatar.frame(t, now)
			now += heroTick
		}
		if x := avatar.frames[len(avatar.frames)-1].Position.X; math.Abs(x-wantX) > 1 || math.Abs(x-avatar.Body.Pos.X) > 0.2 {
			t.Fatalf("the model is at %v and the body at %v, want %v", x, avatar.Body.Pos.X, wantX)
		}
	}
	pad := localDriver(t, holding(keys{Right: true}))
	play(pad, 7)
	recorder := motion.NewGhostRecorder(motion.GhostOptions{})
	for i, pose := range avatar.frames {
		if err := recorder.Add(time.Duration(i)*heroTick, pose); err != nil {
			t.Fatal(err)
		}
	}
	play(localDriver(t, func(h *hero) keys { return keys{Left: h.Pos.X > 3} }), 2)
	play(motion.GhostDriver(recorder.Ghost(), now, placeHero), 7)
	play(pad, 14.5)
	if longest, cuts := strides(avatar.frames); cuts != 0 || longest > longestStride {
		t.Errorf("%d cuts, and a stride of %v", cuts, longest)
	}

	avatar.Teleport(hero{})
	play(motion.GhostDriver(recorder.Ghost(), now, placeHero), 7)
	if longest, cuts := strides(avatar.frames); cuts != 1 || longest > longestStride {
		t.Errorf("after a retry, %d cuts and a stride of %v", cuts, longest)
	}
}

func TestTheHostsBotTakesOverFromAPlayerWhoLeaves(t *testing.T) {
	sim, ada, bob, first := twoGamers(t, tandem.SpawnOptions{})
	first.Despawn()
	o := bob.spawn(tandem.SpawnOptions{Keep: true})
	var onHost, onBob filmedAvatar
	onHost.SetDriver(ada.heroes.Driver(ada.room.Object(o.ID()), holding(keys{Right: true})))
	onBob.SetDriver(bob.heroes.Driver(o, holding(keys{Right: true})))
	onBob.Teleport(hero{Pos: motion.Vec2{X: -50}})
	ada.OnFrame(func() { onHost.frame(t, ada.room.Time()) })
	bob.OnFrame(func() { onBob.frame(t, bob.room.Time()) })
	sim.Run(3 * time.Second)
	bob.OnFrame(func() {})
	bob.room.Leave()
	sim.Run(3 * time.Second)
	longest, cuts := strides(onHost.frames)
	if x := onHost.Body.Pos.X; cuts != 0 || longest > 1.5*longestStride || math.Abs(x-(-50+6*runSpeed)) > 2 {
		t.Errorf("%d cuts, a stride of %v and an end at %v", cuts, longest, x)
	}
}

func TestATrackerDrivesAnAvatar(t *testing.T) {
	sim, ada, bob, _ := twoGamers(t, tandem.SpawnOptions{})
	kart, err := ada.room.Spawn("kart", tandem.SpawnOptions{}).Wait(t.Context())
	ada.check(err)
	ada.check(motion.Track(ada.room, "kart", motion.Options{}).Set(kart, motion.Pose{Position: motion.Vec3{X: 5}}))
	var avatar filmedAvatar
	karts, seen := motion.Track(bob.room, "kart", motion.Options{}), bob.room.Object(kart.ID())
	avatar.SetDriver(motion.PoseDriver(func(time.Duration) (motion.Pose, bool) { return karts.Get(seen) }, placeHero))
	bob.OnFrame(func() { avatar.frame(t, bob.room.Time()) })
	if sim.Run(time.Second); avatar.Body.Pos.X != 5 {
		t.Errorf("the body is %+v", avatar.Body)
	}
}

func TestAGhostsTeleportCutsOnceAtAnyFrameRate(t *testing.T) {
	recorder := motion.NewGhostRecorder(motion.GhostOptions{})
	for frame := range 120 {
		pose := atX(float64(frame/61*100) + float64(frame)/60)
		pose.Teleport = frame == 61
		if err := recorder.Add(nth(frame, 60), pose); err != nil {
			t.Fatal(err)
		}
	}
	for _, fps := range []int{7, 30, 60, 144, 1000} {
		var avatar filmedAvatar
		avatar.SetDriver(motion.GhostDriver(recorder.Ghost(), time.Minute, placeHero))
		for frame := range 3 * fps {
			avatar.frame(t, time.Minute+nth(frame, fps))
		}
		if longest, cuts := strides(avatar.frames); cuts != 1 || longest > 0.2 {
			t.Errorf("at %d frames a second, %d cuts and a stride of %v", fps, cuts, longest)
		}
	}
}
