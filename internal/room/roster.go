package room

import (
	"iter"
	"slices"
)

// A Roster holds things in the order of their ids.
type Roster[K ~uint64, V any] struct{ entries []enrolled[K, V] }

type enrolled[K ~uint64, V any] struct {
	id   K
	item *V
}

// Len is the number of things.
func (r *Roster[K, V]) Len() int { return len(r.entries) }

// Get returns nil if there is no such id.
func (r *Roster[K, V]) Get(id K) *V {
	if i, ok := r.find(id); ok {
		return r.entries[i].item
	}
	return nil
}

// find is written out because every stream value goes through it.
func (r *Roster[K, V]) find(id K) (place int, present bool) {
	for end := len(r.entries); place < end; {
		if middle := (place + end) / 2; r.entries[middle].id < id {
			place = middle + 1
		} else {
			end = middle
		}
	}
	return place, place < len(r.entries) && r.entries[place].id == id
}

// All yields the things, lowest id first. Any of them may be removed meanwhile.
func (r *Roster[K, V]) All() iter.Seq[*V] {
	return func(yield func(*V) bool) {
		for i := 0; i < len(r.entries); {
			entry := r.entries[i]
			if !yield(entry.item) {
				return
			}
			if i < len(r.entries) && r.entries[i].id == entry.id {
				i++
			} else {
				i, _ = r.find(entry.id + 1)
			}
		}
	}
}

func (r *Roster[K, V]) put(id K, item *V) {
	if i, ok := r.find(id); ok {
		r.entries[i].item = item
	} else {
		r.entries = slices.Insert(r.entries, i, enrolled[K, V]{id, item})
	}
}

func (r *Roster[K, V]) delete(id K) {
	if i, ok := r.find(id); ok {
		r.entries = slices.Delete(r.entries, i, i+1)
	}
}
