package motion_test

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/motion"
)

// ghostLap uses every field: it circles, rests from 2 s, teleports at 3 s and goes on.
// The file of format 1 was made from it, so it must not change.
func ghostLap(t time.Duration) motion.Pose {
	s := min(t.Seconds(), max(2, t.Seconds()-1))
	pose := motion.Pose{
		Position:  motion.Vec3{X: 10 * math.Cos(s), Y: s * s, Z: 10 * math.Sin(s)},
		Rotation:  motion.AxisAngle(motion.Vec3{X: 1, Y: 2, Z: 3}, 3*s),
		Animation: motion.Animation{ID: 1, Time: t, Speed: 1},
		Numbers:   [4]float64{s / 4, 3: -7},
	}
	if t >= 3*time.Second {
		pose.Position.X += 90
		pose.Animation = motion.Animation{ID: 40000, Time: (t - 3*time.Second) / 2, Speed: 0.5}
		pose.Data = "hat\x00\xff"
	}
	return pose
}

func ghostLapFrames(fps time.Duration) (frames []ghostFrame) {
	for n := range 4*fps + 1 {
		t := n * time.Second / fps
		frames = append(frames, ghostFrame{time.Hour + t, ghostLap(t)})
	}
	frames[3*fps].Teleport = true
	return frames
}

func expectGhostLap(t *testing.T, ghost *motion.Ghost) {
	t.Helper()
	if ghost.Duration() != 4*time.Second || ghost.Label() != "Ada, level 1" {
		t.Fatalf("it is %q, of %v", ghost.Label(), ghost.Duration())
	}
	for at := 4 * time.Second; at >= 0; at -= 50 * time.Millisecond {
		got, want := ghost.At(at), ghostLap(at)
		if got.Position.Sub(want.Position).Len() > 0.001 || got.Rotation.AngleTo(want.Rotation) > 0.0015 ||
			math.Abs(got.Numbers[0]-want.Numbers[0]) > 0.001 || got.Numbers[3] != -7 || got.Data != want.Data ||
			got.Animation.ID != want.Animation.ID || got.Animation.Speed != want.Animation.Speed ||
			(got.Animation.Time-want.Animation.Time).Abs() > time.Millisecond || got.Teleport != (at == 3*time.Second) {
			t.Fatalf("at %v it has\n%+v, not\n%+v", at, got, want)
		}
	}
}

func lapGhost(t testing.TB, fps time.Duration) *motion.Ghost {
	return recordGhost(t, ghostLapFrames(fps), motion.GhostOptions{Label: "Ada, level 1"})
}

func TestAGhostKeepsEveryFieldThroughItsFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "best.ghost")
	for _, fps := range []time.Duration{20, 60, 240} {
		ghost := lapGhost(t, fps)
		expectGhostLap(t, ghost)
		if err := ghost.Save(path); err != nil {
			t.Fatal(err)
		}
		loaded, err := motion.LoadGhost(path)
		if err != nil {
			t.Fatal(err)
		}
		if expectGhostLap(t, loaded); !bytes.Equal(loaded.Bytes(), ghost.Bytes()) {
			t.Error("it changes when packed again")
		}
	}
	for _, bad := range []string{folder, filepath.Join(folder, "absent", "best.ghost")} {
		if _, err := motion.LoadGhost(bad); err == nil || lapGhost(t, 20).Save(bad) == nil {
			t.Errorf("%s passes for a file", bad)
		}
	}
	if files, _ := os.ReadDir(folder); len(files) != 1 {
		t.Errorf("saving leaves %v", files)
	}
}

// Players keep their ghosts, so never write this file again: a later format gets one
// of its own beside it.
func TestAGhostInFormat1StillPlays(t *testing.T) {
	ghost, err := motion.LoadGhost("testdata/format1.ghost")
	if err != nil {
		t.Fatal(err)
	}
	expectGhostLap(t, ghost)
}

func TestAGhostCutsAtATeleportAndHasItsVelocityAtAnyFrameRate(t *testing.T) {
	ghost := lapGhost(t, 60)
	for _, fps := range []time.Duration{7, 60, 1000} {
		teleports := 0
		for frame, at := time.Second/fps, time.Duration(0); at < 5*time.Second; at += frame {
			if ghost.Teleported(at-frame, at) {
				teleports++
			}
			pose := ghost.At(at)
			if x := pose.Position.X; x > 10.001 && x < 79.999 || pose.Velocity.Len() > 12 {
				t.Fatalf("at %v it is in the gap: %+v", at, pose)
			}
		}
		if teleports != 1 {
			t.Errorf("at %d fps it teleports %d times", fps, teleports)
		}
	}
	for at, want := range map[time.Duration]motion.Vec3{
		time.Second: {X: -10 * math.Sin(1), Y: 2, Z: 10 * math.Cos(1)}, 2500 * time.Millisecond: {}, math.MinInt64: {}, math.MaxInt64: {},
	} {
		if got := ghost.At(at).Velocity; got.Sub(want).Len() > 0.06 {
			t.Errorf("at %v its velocity is %v, not %v", at, got, want)
		}
	}
	if !testing.Short() && testing.AllocsPerRun(10, func() { ghost.At(3500 * time.Millisecond) }) > 0 {
		t.Error("At allocates")
	}
}

func TestAGhostOfWildMovesOnAWildClockIsWithinAMillimetre(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		speed, gap := math.Pow(10, 8*random.Float64()-3), int64(math.Pow(10, 10*random.Float64()))+1
		frame := ghostFrame{t: -time.Hour, Pose: motion.Pose{Position: motion.Vec3{X: 1e5}}}
		var frames []ghostFrame
		for range 1 + random.IntN(200) {
			frames = append(frames, frame)
			frame.t += time.Duration(1 + gap*random.Int64N(3) + random.Int64N(1+gap>>(seed%20)))
			frame.Teleport = random.IntN(30) == 0
			if random.IntN(3) == 0 {
				frame.Position = frame.Position.Add(motion.Vec3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}.Scale(speed))
			}
		}
		ghostSize(t, frames)
	}
}

func TestAGhostsFileSaysWhatIsWrongWithIt(t *testing.T) {
	file := lapGhost(t, 20).Bytes()
	expect := func(file []byte, want error) {
		t.Helper()
		if _, err := motion.ParseGhost(file); !errors.Is(err, want) {
			t.Fatalf("%q gives %v, not %v", file, err, want)
		}
	}
	for i := range file {
		expect(file[:i], motion.ErrGhostCut)
		changed := slices.Clone(file)
		switch changed[i] ^= 0x10; {
		case i < 4:
			expect(changed, motion.ErrNotGhost)
		case i == 4:
			expect(changed, motion.ErrGhostTooNew)
		default:
			expect(changed, motion.ErrGhostDamaged)
		}
	}
	expect(append(file, 0), motion.ErrGhostDamaged)
}

func TestAGhostRecorderRefusesWhatItCannotKeepAndGoesOn(t *testing.T) {
	refuses := func(r *motion.GhostRecorder, now time.Duration, pose motion.Pose, want string) {
		t.Helper()
		if err := r.Add(now, pose); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("it gives %v, not %q", err, want)
		}
	}
	refuses(motion.NewGhostRecorder(motion.GhostOptions{Precision: math.NaN()}), 0, motion.Pose{}, "precision")
	refuses(motion.NewGhostRecorder(motion.GhostOptions{Label: strings.Repeat("a", 256)}), 0, motion.Pose{}, "label")

	r := motion.NewGhostRecorder(motion.GhostOptions{Precision: 0.5})
	if refuses(r, 0, motion.Pose{Position: motion.Vec3{X: math.Inf(1)}}, "position"); r.Ghost() != nil {
		t.Error("there is a ghost of no frames")
	}
	err := errors.Join(r.Add(time.Second, motion.Pose{}), r.Add(time.Second, motion.Pose{Teleport: true}))
	refuses(r, 0, motion.Pose{}, "went back")
	refuses(r, 25*time.Hour, motion.Pose{}, "full")
	early := r.Ghost()
	for now := 2 * time.Second; err == nil; now += time.Millisecond {
		err = r.Add(now, motion.Pose{Position: motion.Vec3{X: float64(now.Milliseconds()) + 0.1}})
	}
	if !strings.Contains(err.Error(), "524288 frames") || early.Duration() != 0 {
		t.Errorf("it ends with %v, and an early ghost has grown to %v", err, early.Duration())
	}
	if pose := r.Ghost().At(time.Second); !pose.Teleport || pose.Position.X != 2000 {
		t.Errorf("after a teleport in a pause, it has %+v", pose)
	}
}

func TestAGhostAtRestTakesNoRoom(t *testing.T) {
	frames := make([]ghostFrame, 100_000)
	for i := range frames {
		frames[i].t = time.Duration(i) * time.Second / 60
	}
	if size := len(recordGhost(t, frames, motion.GhostOptions{}).Bytes()); size > 100 {
		t.Errorf("it takes %d bytes", size)
	}
}
