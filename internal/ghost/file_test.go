package ghost

import (
	"errors"
	"os"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/rangecode"
)

func smallRun() *Run {
	run := &Run{Label: "dogs", Precision: 0.001, Teleports: []int{3}, Animations: []Animation{{1, 2, 3, 4}, {5, 2, 9, -4}}, Notes: []Note{{2, "hat"}, {4, "h"}}}
	for i := range int64(8) {
		run.Add(time.Duration(i*i)*time.Millisecond, &[Columns]int64{i, 7, -i * i, 6: RotationSteps - i, 9: i % 2 * mostSteps})
	}
	return run.Snapshot()
}

func TestAFileThatOnlyClaimsFramesTakesNoMemoryForThem(t *testing.T) {
	head := smallRun().Encode()[:labelAt+len("dogs")]
	b := body{coder: rangecode.NewWriter(head)}
	for _, n := range []int{MostFrames, 1, 1} {
		b.count(n, 1, MostFrames)
	}
	file := seal(append(b.coder.Finish(), make([]byte, 16)...))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := Decode(file)
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, ErrDamaged) || taken > 500_000 {
		t.Errorf("it gives %v, and takes %d bytes", err, taken)
	}
}

// FuzzDecode mends the checksum, to reach the body.
func FuzzDecode(f *testing.F) {
	f.Add(smallRun().Encode())
	if golden, err := os.ReadFile("../../motion/testdata/format1.ghost"); err == nil {
		f.Add(golden)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if _, _ = Decode(file); len(file) < labelAt {
			return
		}
		run, err := Decode(seal(slices.Clone(file)))
		if err != nil {
			return
		}
		if again, err := Decode(run.Encode()); err != nil || !reflect.DeepEqual(again, run) {
			t.Errorf("packed again, it gives %v and\n%+v, not\n%+v", err, again, run)
		}
	})
}
