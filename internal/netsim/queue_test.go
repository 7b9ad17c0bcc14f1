package netsim

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func TestAQueueAgreesWithAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var queue Queue[int]
	var want []timed[int]
	for step := 0; step < 2000 || len(want) > 0; step++ {
		if step < 2000 && (len(want) == 0 || random.IntN(5) < 3) {
			at := time.Duration(random.IntN(20))
			queue.Push(at, step)
			want = append(want, timed[int]{at: at, value: step})
			slices.SortStableFunc(want, func(a, b timed[int]) int { return int(a.at - b.at) })
			continue
		}
		next, ok := queue.Next()
		at, value := queue.Pop()
		if !ok || next != at || at != want[0].at || value != want[0].value || queue.Len() != len(want)-1 {
			t.Fatalf("step %d: got %d at %v, want %+v", step, value, at, want[0])
		}
		want = want[1:]
	}
	if _, ok := queue.Next(); ok {
		t.Error("an empty queue has a next time")
	}
}
