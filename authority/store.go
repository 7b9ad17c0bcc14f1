package authority

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/tandem/tandem"
)

// A record is an entity that the rules step.
type record struct {
	id      ID
	kind    *kind
	value   unsafe.Pointer
	removed bool
	// cuts counts its teleports. The entity has a copy, which the rules may overwrite.
	cuts    uint8
	roaming roaming
	// cause is the player in whose turn it was spawned, if this world did that.
	cause tandem.PlayerID
	// place is where the last tick left it.
	place [3]int64
	dice  dice
	// past has the ticks that it was stepped through at once, if it was spawned in the past.
	past *track
	// drawn is the host's copy for its own screen.
	drawn unsafe.Pointer
}

func (r *record) entity() *Entity { return r.kind.entity(r.value) }

// itself is the entity, for the rules. They may have overwritten the whole struct, and so its id.
func (r *record) itself() unsafe.Pointer {
	r.entity().id = r.id
	return r.value
}

func (r *record) load(row []int64) {
	r.kind.unpack(r.id, row, r.value)
	r.removed, r.cuts, r.dice, r.roaming = false, cutsOf(row), dice{}, roaming{}
	r.moveTo(row)
}

// moveTo notes the row's place, and reports whether that is another.
func (r *record) moveTo(row []int64) (moved bool) {
	for axis, at := range r.kind.place {
		moved = moved || r.place[axis] != row[at]
		r.place[axis] = row[at]
	}
	return moved
}

// A store is the records of one kind, by rising id.
type store []*record

func (s store) search(id ID) (int, bool) {
	return slices.BinarySearchFunc(s, id, func(r *record, id ID) int { return cmp.Compare(r.id, id) })
}

func (s store) find(id ID) *record {
	if i, found := s.search(id); found && !s[i].removed {
		return s[i]
	}
	return nil
}

func (s *store) add(r *record) {
	if i, found := s.search(r.id); found {
		(*s)[i] = r
	} else {
		*s = slices.Insert(*s, i, r)
	}
}

// each yields the records in order, also those that are added ahead of it meanwhile.
func (s *store) each(yield func(*record) bool) {
	for i := 0; i < len(*s); i++ {
		r := (*s)[i]
		if !r.removed && !yield(r) {
			return
		}
		if (*s)[i] != r {
			i, _ = s.search(r.id)
		}
	}
}

// An arena hands out values of one kind, which last until it is reset.
type arena struct {
	values []unsafe.Pointer
	used   int
}

func (a *arena) take(k *kind) unsafe.Pointer {
	if a.used == len(a.values) {
		a.values = append(a.values, k.fresh())
	}
	a.used++
	return a.values[a.used-1]
}
