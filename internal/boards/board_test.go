package boards

import (
	"cmp"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem/tandem/internal/seeded"
)

// Each step changes many scores, so that runs split, empty and join.
func TestTheIndexAgreesWithASortedSlice(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		lowerWins := rapid.Bool().Draw(t, "lowerWins")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		index, model := newBoard(lowerWins), []*score(nil)
		for range rapid.IntRange(1, 6).Draw(t, "steps") {
			from := rapid.IntRange(0, len(model)).Draw(t, "from")
			to := rapid.IntRange(from, len(model)).Draw(t, "to")
			for _, s := range model[from:to] {
				index.remove(s.Entrant)
			}
			model = slices.Delete(model, from, to)
			values := rapid.SampledFrom([]int{1, 10, 1 << 30}).Draw(t, "values")
			for range rapid.SampledFrom([]int{0, 1, 7, longestRun + 1}).Draw(t, "added") {
				s := &score{Entrant{Account: strconv.Itoa(random.Int())}, record{value: float64(random.IntN(values)), turn: index.lastTurn + 1}}
				index.add(s)
				model = append(model, s)
			}
			slices.SortStableFunc(model, func(a, b *score) int {
				if lowerWins {
					a, b = b, a
				}
				return cmp.Compare(b.value, a.value)
			})

			if !slices.Equal(slices.Collect(index.ladder.from(0)), model) || len(index.scores) != len(model) {
				t.Fatal("the order differs")
			}
			for place := 0; place < len(model); place += 1 + random.IntN(40) {
				s := model[place]
				if rank, page := index.rank(s.Entrant), index.page(place, 1); rank != place+1 || !reflect.DeepEqual(page[0], s.at(place)) {
					t.Fatalf("place %d has rank %d and page %v", place, rank, page)
				}
			}
			if runs := len(index.ladder.runs); runs > 1+len(model)*4/longestRun {
				t.Fatalf("%d scores take %d runs", len(model), runs)
			}
		}
	})
}
