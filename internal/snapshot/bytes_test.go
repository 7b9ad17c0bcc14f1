package snapshot

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem/tandem/internal/snapshot/workload"
	"github.com/tandem/tandem/internal/trace"
)

const headerFields = 5

func idOf(kind int, spawn int64, ordinal int) ID {
	return ID(kind+1)<<kindShift | ID(spawn)%(1<<33)<<24 | ID(ordinal)
}

// place brings the entities up to date with a workload's objects.
func place(entities []Entity, w *workload.Workload) []Entity {
	for i := len(entities); i < len(w.Poses); i++ {
		entities = append(entities, Entity{ID: idOf(0, 1, i), Row: []int64{1, 0, 7, 0, -1}, Priority: 1})
	}
	for i := range entities {
		entities[i].Row = w.AppendFields(entities[i].Row[:headerFields], i)
	}
	return entities
}

// kilobytesASecond plays a workload, and counts what the real server would add to each
// part. On the lossy link a baseline is 3 or 4 snapshots old, and 2% is lost each way.
func kilobytesASecond(t testing.TB, w *workload.Workload, seconds int, lossy bool) float64 {
	entities := place(nil, w)
	kinds := []Kind{{Width: len(entities[0].Row)}}
	e, d, r := NewEncoder(kinds), NewDecoder(kinds), rand.New(rand.NewPCG(1, 1))
	acks, bytes := map[int][][]byte{}, 0
	for step := range 20 * seconds {
		for _, ack := range acks[step] {
			must(t, e.Ack(ack))
		}
		tick := int64(3 * step)
		e.Encode(tick, entities, 1<<20, 1090, 1100, func(index int, part []byte) {
			if bytes += len(part) + 75; index == 0 {
				bytes += 10
			}
			if lossy && r.IntN(50) == 0 {
				return
			}
			must(t, d.Decode(tick, part, func(id ID, row []int64) {
				if want := entities[uint16(id)].Row; !slices.Equal(row, want) {
					t.Fatalf("tick %d: %x is %v, want %v", tick, id, row, want)
				}
			}, nil))
		})
		if due := step + 3 + r.IntN(2); !lossy {
			acks[step+1] = append(acks[step+1], d.AppendAck(nil))
		} else if r.IntN(50) != 0 {
			acks[due] = append(acks[due], d.AppendAck(nil))
		}
		w.Step()
		place(entities, w)
	}
	return float64(bytes) / 1000 / float64(seconds)
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func TestTheWorkloadsMeetTheirTargets(t *testing.T) {
	seconds := 60
	if testing.Short() {
		seconds = 20
	}
	for _, c := range []struct {
		start          func(int, uint64) *workload.Workload
		perfect, lossy float64
	}{{workload.MoveY, 6, 9}, {workload.AllAxes, 16, 32}, {workload.Wander, 33, 56}} {
		w := c.start(500, 1)
		perfect, lossy := kilobytesASecond(t, w, seconds, false), kilobytesASecond(t, c.start(500, 1), seconds, true)
		t.Logf("%s: %.1f kB/s on a perfect link, %.1f on a lossy one", w.Name, perfect, lossy)
		if perfect > c.perfect || lossy > c.lossy {
			t.Errorf("%s misses its targets of %v and %v kB/s", w.Name, c.perfect, c.lossy)
		}
	}
}

func TestRealMovementTakesUnderTwoBytesAField(t *testing.T) {
	traces, err := trace.ReadDir("../../../shared/data/motion")
	if err != nil {
		t.Skipf("no recorded movement beside the repository: %v", err)
	}
	perfect := kilobytesASecond(t, workload.Traces(500, 1, traces), 20, false)
	lossy := kilobytesASecond(t, workload.Traces(500, 1, traces), 20, true)
	t.Logf("%.1f kB/s on a perfect link, %.1f on a lossy one", perfect, lossy)
	if limit := 500 * 7 * 2 * 20 / 1000.0; max(perfect, lossy) > limit {
		t.Errorf("that is over %v kB/s", limit)
	}
}
