package trace

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/table"
)

const (
	ms         = time.Millisecond
	fullHeader = "t,x,y,z,qx,qy,qz,qw\n"
)

func parse(text string) (*Trace, error) {
	rows, err := table.Parse("in.csv", text, columns...)
	if err != nil {
		return nil, err
	}
	return fromTable("in.csv", rows)
}

func mustParse(t testing.TB, text string) *Trace {
	t.Helper()
	tr, err := parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return tr
}

func yaw(degrees float64) [4]float64 {
	sin, cos := math.Sincos(degrees * math.Pi / 360)
	return [4]float64{0, sin, 0, cos}
}

func yawRow(seconds, degrees float64) string {
	q := yaw(degrees)
	return fmt.Sprintf("%g,%g,0,0,0,%g,0,%g\n", seconds, degrees, q[1], q[3])
}

// spinning returns ten seconds of a player who turns as it goes, at 60 rows a second.
func spinning(t testing.TB) *Trace {
	text := fullHeader
	for row := range 601 {
		text += yawRow(float64(row)/60, float64(row*7))
	}
	return mustParse(t, text)
}

func isUnit(q [4]float64) bool { return math.Abs(dot(q, q)-1) < 1e-9 }

func TestPositionsAreLinearFromTheFirstRowAndStopAtTheEnds(t *testing.T) {
	tr := mustParse(t, "t,x,y,z\n10,0,0,8\n11,4,-2,8\n11,100,0,0\n13,102,0,0\n")
	if tr.Start() != 10*time.Second || tr.Duration() != 3*time.Second || tr.HasRotation() {
		t.Errorf("start %v, duration %v, has rotation %v", tr.Start(), tr.Duration(), tr.HasRotation())
	}
	for at, position := range map[time.Duration][3]float64{
		-time.Hour: {0, 0, 8},
		250 * ms:   {1, -0.5, 8},
		1000 * ms:  {100, 0, 0}, // two rows with one time are a jump
		2000 * ms:  {101, 0, 0},
		time.Hour:  {102, 0, 0},
	} {
		if got, want := tr.At(at), (Pose{position, identity}); got != want {
			t.Errorf("at %v: %v, want %v", at, got, want)
		}
	}
}

func TestRotationsTurnEvenlyTheShortWay(t *testing.T) {
	for _, c := range []struct{ from, to, quarterWay float64 }{
		{0, 160, 40},
		{10, 330, 0},
		{30, 390, 30}, // the same rotation with its sign flipped
		{30, 30, 30},
	} {
		got := mustParse(t, fullHeader+yawRow(0, c.from)+yawRow(1, c.to)).At(250 * ms).Rotation
		if want := yaw(c.quarterWay); !isUnit(got) || math.Abs(dot(got, want)) < 1-1e-12 {
			t.Errorf("a quarter from %v° to %v° is %v, want %v", c.from, c.to, got, want)
		}
	}
}

func TestRoundedRotationsBecomeUnits(t *testing.T) {
	if got := mustParse(t, fullHeader+"0,0,0,0,0,0.7,0,0.7\n1,0,0,0,0,0,0,1\n").At(0).Rotation; !isUnit(got) {
		t.Errorf("%v is not of length 1", got)
	}
}

func TestACursorAgreesWithTheTraceThroughStepsAndLeaps(t *testing.T) {
	tr, random := spinning(t), rand.New(rand.NewPCG(1, 2))
	cursor, at := tr.Cursor(), time.Duration(0)
	for range 20000 {
		at += time.Duration(random.IntN(50)) * ms
		if random.IntN(50) == 0 {
			at = time.Duration(random.IntN(12000)-1000) * ms
		}
		if got, want := cursor.At(at), tr.At(at); got != want {
			t.Fatalf("at %v: %v, want %v", at, got, want)
		}
	}
	if n := testing.AllocsPerRun(1000, func() { at = (at + 16*ms) % tr.Duration(); cursor.At(at) }); n != 0 {
		t.Errorf("%v allocations a call", n)
	}
}

func TestABadTraceNamesItsFault(t *testing.T) {
	for text, want := range map[string]string{
		"t,x,y\n0,0,0\n":                    "lacks z; it needs the columns t,x,y,z",
		"t,x,y,z,qx,qy,qz\n0,0,0,0,0,0,0\n": "in.csv lacks qw",
		"t,x,y,z\n0,0,0,0\n":                "in.csv lasts no time",
		"t,x,y,z\n1,0,0,0\n0,0,0,0\n":       "in.csv:3: t goes back",
		"t,x,y,z\n0,0,1e300,0\n":            "in.csv:2: y is 1e+300",
		fullHeader + "0,0,0,0,0,90,0,0\n":   "in.csv:2: qx,qy,qz,qw is [0 90 0 0], of length 90",
		fullHeader + "0,0,0,0,,,,\n":        "in.csv:2: qx is empty",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestReadDirTakesTheCSVFilesByName(t *testing.T) {
	dir := t.TempDir()
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	expectError := func(dir, want string) {
		t.Helper()
		if _, err := ReadDir(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	write("notes.txt", "not a trace")
	write("._a.csv", "not a trace")
	expectError(dir, "holds no .csv files")
	expectError(filepath.Join(dir, "gone"), "cannot read the folder")

	write("b.CSV", "t,x,y,z\n0,0,0,0\n2,0,0,0\n")
	write("a.csv", "t,x,y,z\n0,0,0,0\n1,0,0,0\n")
	traces, err := ReadDir(dir)
	if err != nil || len(traces) != 2 || traces[0].Duration() != time.Second || traces[1].Duration() != 2*time.Second {
		t.Errorf("got %v, %v; want a.csv and then b.CSV", traces, err)
	}

	write("c.csv", "t,x,y,z\n0,0,zero,0\n")
	expectError(dir, "c.csv:2: y is")
}

// expectSound fails unless the trace gives finite places and unit rotations all along.
func expectSound(t *testing.T, tr *Trace) {
	t.Helper()
	const steps = 997
	cursor := tr.Cursor()
	for step := range time.Duration(steps) {
		pose := cursor.At(tr.Duration() / steps * step)
		if sum := pose.Position[0] + pose.Position[1] + pose.Position[2]; math.IsNaN(sum) || math.IsInf(sum, 0) || !isUnit(pose.Rotation) {
			t.Fatalf("step %d is %v", step, pose)
		}
	}
}

func TestRealRecordingsPlay(t *testing.T) {
	const dir = "../../../shared/data/motion"
	if _, err := os.Stat(dir); err != nil {
		t.Skip("no recordings in ../shared/data/motion")
	}
	traces, err := ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, tr := range traces {
		expectSound(t, tr)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(fullHeader + "0,1,2,3,0,1,0,0\n0.5,1,2,4,0,-0.7,0,0.7\n")
	f.Add("T;X;Y;Z\n-4e9;1,5;2;3\n4e9;1e12;2;3\n")
	f.Fuzz(func(t *testing.T, text string) {
		if tr, err := parse(text); err == nil {
			expectSound(t, tr)
		}
	})
}

func BenchmarkCursor(b *testing.B) {
	tr := spinning(b)
	cursor, at := tr.Cursor(), time.Duration(0)
	for b.Loop() {
		at = (at + 16*ms) % tr.Duration()
		cursor.At(at)
	}
}
