package motion_test

import (
	"encoding/csv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/tandem/tandem/motion"
)

const ghostTraces = "../../shared/data/motion"

type ghostFrame struct {
	t time.Duration
	motion.Pose
}

// ghostRows reads a trace. A step of over 2 m and over 80 m/s is a teleport.
func ghostRows(t testing.TB, name string) (rows []ghostFrame) {
	file, err := os.Open(filepath.Join(ghostTraces, name))
	if err != nil {
		t.Skip("the recorded traces are absent:", err)
	}
	defer file.Close()
	lines, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range lines[1:] {
		var n [8]float64
		for j := range n {
			if n[j], err = strconv.ParseFloat(line[j], 64); err != nil {
				t.Fatal(err)
			}
		}
		row := ghostFrame{t: time.Duration(n[0] * 1e9)}
		row.Position, row.Rotation = motion.Vec3{X: n[1], Y: n[2], Z: n[3]}, motion.Quat{X: n[4], Y: n[5], Z: n[6], W: n[7]}
		if i > 0 {
			step := row.Position.Sub(rows[i-1].Position).Len()
			row.Teleport = step > 2 && step > 80*(row.t-rows[i-1].t).Seconds()
		}
		rows = append(rows, row)
	}
	return rows
}

func (f ghostFrame) towards(next ghostFrame, t time.Duration) ghostFrame {
	if share := float64(t-f.t) / float64(next.t-f.t); !next.Teleport {
		f.Position = f.Position.Add(next.Position.Sub(f.Position).Scale(share))
		f.Rotation = f.Rotation.Slerp(next.Rotation, share)
	}
	f.t, f.Teleport = t, false
	return f
}

// atFrameRate is the rows as a game sees them whose frames are up to jitter late.
func atFrameRate(rows []ghostFrame, fps, jitter time.Duration) (frames []ghostFrame) {
	random := rand.New(rand.NewPCG(1, 2))
	for n, row := time.Duration(0), 0; ; n++ {
		t, teleport := rows[0].t+n*time.Second/fps+time.Duration(random.Int64N(int64(jitter)+1)), false
		for ; rows[row+1].t <= t; row++ {
			if teleport = teleport || rows[row+1].Teleport; row+2 == len(rows) {
				return frames
			}
		}
		frame := rows[row].towards(rows[row+1], t)
		frame.Teleport = teleport
		frames = append(frames, frame)
	}
}

func recordGhost(t testing.TB, frames []ghostFrame, options motion.GhostOptions) *motion.Ghost {
	recorder := motion.NewGhostRecorder(options)
	for _, frame := range frames {
		if err := recorder.Add(frame.t, frame.Pose); err != nil {
			t.Fatal(err)
		}
	}
	return recorder.Ghost()
}

// ghostSize packs a ghost of the frames, unpacks it, and seeks to every frame and to a
// time after each, in a random order.
func ghostSize(t testing.TB, frames []ghostFrame) int {
	file := recordGhost(t, frames, motion.GhostOptions{}).Bytes()
	ghost, err := motion.ParseGhost(file)
	if err != nil {
		t.Fatal(err)
	}
	random, worst := rand.New(rand.NewPCG(3, 4)), 0.0
	for _, i := range random.Perm(len(frames)) {
		wanted := []ghostFrame{frames[i]}
		if i+1 < len(frames) && frames[i+1].t-frames[i].t > 1 {
			wanted = append(wanted, frames[i].towards(frames[i+1], frames[i].t+1+time.Duration(random.Int64N(int64(frames[i+1].t-frames[i].t-1)))))
		}
		for _, want := range wanted {
			got := ghost.At(want.t - frames[0].t)
			off := got.Position.Sub(want.Position).Len()
			if worst = max(worst, off); !(off <= 0.001) || want.t == frames[i].t && (got.Teleport != want.Teleport || got.Rotation.AngleTo(want.Rotation) > 0.0015) {
				t.Fatalf("at %v the ghost has\n%+v, not\n%+v", want.t, got, want.Pose)
			}
		}
	}
	t.Logf("%d frames in %v: %d bytes, at most %.3f mm off", len(frames), ghost.Duration().Round(time.Second), len(file), worst*1000)
	return len(file)
}

func TestAGhostOfThreeMinutesOfPlatformingIsSmallAndWithinAMillimetre(t *testing.T) {
	rows := ghostRows(t, "platform_melee_a_fox.csv")
	if size := ghostSize(t, rows); size >= 15000 {
		t.Errorf("it takes %d bytes", size)
	}
	t.Run("a clock with 2 ms of jitter", func(t *testing.T) { ghostSize(t, atFrameRate(rows, 60, 2*time.Millisecond)) })
	t.Run("144 fps", func(t *testing.T) { ghostSize(t, atFrameRate(rows, 144, 0)) })
}

func TestAGhostOfEachTraceIsWithinAMillimetre(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(ghostTraces, "*.csv"))
	if len(paths) == 0 {
		t.Skip("the recorded traces are absent")
	}
	for _, path := range paths {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) { ghostSize(t, ghostRows(t, name)) })
	}
}

func BenchmarkGhost(b *testing.B) {
	ghost := recordGhost(b, ghostRows(b, "platform_melee_a_fox.csv"), motion.GhostOptions{})
	file, t := ghost.Bytes(), time.Duration(0)
	run := func(name string, work func()) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				work()
			}
		})
	}
	run("At", func() { t = (t + 7919*time.Millisecond) % ghost.Duration(); ghost.At(t) })
	run("Bytes", func() { ghost.Bytes() })
	run("Parse", func() { _, _ = motion.ParseGhost(file) })
}
