package snapshot

import (
	"errors"
	"testing"
)

const widest = 1 << 16

// wideCrowd is so many of the widest entities. They are alike, so they cost few bytes.
func wideCrowd(kind, count int) (entities []Entity) {
	row := make([]int64, widest)
	for i := range count {
		entities = append(entities, Entity{ID: ID(kind+1)<<kindShift + ID(i+1), Row: row, Must: true})
	}
	return entities
}

func TestAPartWithMoreNumbersThanAPeerMayHaveIsMalformed(t *testing.T) {
	kinds := []Kind{{Width: widest}}
	for count, want := range map[int]error{MaxNumbers / widest: nil, MaxNumbers/widest + 1: ErrMalformed} {
		NewEncoder(kinds).Encode(1, wideCrowd(0, count), 0, 1<<24, 1<<24, func(_ int, part []byte) {
			if err := NewDecoder(kinds).Decode(1, part, func(ID, []int64) {}, nil); !errors.Is(err, want) {
				t.Errorf("%d entities give %v", count, err)
			}
		})
	}
}

func TestABaselineThatIsFilledWithOneKindAfterAnotherStaysWithinItsLimits(t *testing.T) {
	kinds := []Kind{{Width: widest}, {Width: widest}, {Width: widest}}
	base := &NewDecoder(kinds).base
	for kind := range kinds {
		base.restart(0)
		for _, entity := range wideCrowd(kind, MaxNumbers/widest+8) {
			base.fold(kinds, &record{ids: []ID{entity.ID}, rows: entity.Row})
		}
		held := len(base.known)
		for _, spares := range base.spares {
			held += len(spares)
		}
		if len(base.known) != MaxNumbers/widest || held*widest > MaxNumbers+maxSpareNumbers {
			t.Errorf("with kind %d it knows %d entities, and holds %d", kind, len(base.known), held)
		}
	}
}
