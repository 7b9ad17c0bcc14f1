package room

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem/tandem/internal/seeded"
)

func TestATableAgreesWithAMap(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var table Table[int]
		model := map[string]int{}
		for n, key := range rapid.SliceOfN(rapid.StringMatching("-?[a-p]"), 40, 80).Draw(t, "edits") {
			switch {
			case key == "-a":
				for key, v := range table.All() {
					if v%2 == 0 {
						table.delete(key)
					}
				}
				maps.DeleteFunc(model, func(_ string, v int) bool { return v%2 == 0 })
			case key[0] == '-':
				table.delete(key[1:])
				delete(model, key[1:])
			default:
				table.put(key, n)
				model[key] = n
			}
			if got := maps.Collect(table.All()); table.Len() != len(model) || !maps.Equal(got, model) {
				t.Fatalf("the table has %v, want %v", got, model)
			}
			for letter := 'a'; letter <= 'p'; letter++ {
				want, wanted := model[string(letter)]
				if got, ok := table.Get(string(letter)); got != want || ok != wanted {
					t.Fatalf("%c is %d, %t; want %d, %t", letter, got, ok, want, wanted)
				}
			}
		}
	})
}

func TestARosterYieldsInOrderWhateverIsRemovedMeanwhile(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		ids := rapid.Uint64Range(1, 20)
		var roster Roster[uint64, uint64]
		model := map[uint64]bool{}
		for _, id := range rapid.SliceOf(ids).Draw(t, "ids") {
			roster.put(id, &id)
			model[id] = true
		}
		due := slices.Sorted(maps.Keys(model))
		for id := range roster.All() {
			if len(due) == 0 || *id != due[0] {
				t.Fatalf("got %d, want the first of %v", *id, due)
			}
			due = due[1:]
			for _, removed := range rapid.SliceOfN(ids, 0, 3).Draw(t, "removed") {
				roster.delete(removed)
				delete(model, removed)
				due = slices.DeleteFunc(due, func(id uint64) bool { return id == removed })
			}
		}
		if len(due) > 0 || roster.Len() != len(model) {
			t.Fatalf("skipped %v, and has %d of %d", due, roster.Len(), len(model))
		}
		for id := range uint64(22) {
			if got := roster.Get(id); (got != nil && *got == id) != model[id] {
				t.Fatalf("%d gives %v", id, got)
			}
		}
	})
}
