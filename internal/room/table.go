package room

import (
	"iter"
)

// A Table maps keys to values. Its order follows from what was done to it and
// from nothing else, so it can be walked without sorting.
type Table[V any] struct {
	rows []row[V]
	// index exists once the table has been too long to search.
	index map[string]int
}

type row[V any] struct {
	key   string
	value V
}

const longestSearched = 8

// Len is the number of keys.
func (t *Table[V]) Len() int { return len(t.rows) }

// Get returns the value of key.
func (t *Table[V]) Get(key string) (value V, ok bool) {
	if i, ok := t.find(key); ok {
		return t.rows[i].value, true
	}
	return value, false
}

// All yields every key and value. The one just yielded may be deleted.
func (t *Table[V]) All() iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for i := 0; i < len(t.rows); {
			r := t.rows[i]
			if !yield(r.key, r.value) {
				return
			}
			if i < len(t.rows) && t.rows[i].key == r.key {
				i++
			}
		}
	}
}

func (t *Table[V]) find(key string) (int, bool) {
	if t.index != nil {
		i, ok := t.index[key]
		return i, ok
	}
	for i := range t.rows {
		if t.rows[i].key == key {
			return i, true
		}
	}
	return 0, false
}

func (t *Table[V]) put(key string, value V) {
	if i, ok := t.find(key); ok {
		t.rows[i].value = value
		return
	}
	t.rows = append(t.rows, row[V]{key, value})
	if t.index != nil {
		t.index[key] = len(t.rows) - 1
	} else if len(t.rows) > longestSearched {
		t.index = make(map[string]int)
		for i := range t.rows {
			t.index[t.rows[i].key] = i
		}
	}
}

func (t *Table[V]) delete(key string) {
	i, ok := t.find(key)
	if !ok {
		return
	}
	last := len(t.rows) - 1
	t.rows[i] = t.rows[last]
	if t.index != nil {
		t.index[t.rows[i].key] = i
		delete(t.index, key)
	}
	t.rows[last] = row[V]{}
	if t.rows = t.rows[:last]; last == 0 {
		*t = Table[V]{}
	} else if last < cap(t.rows)/4 {
		t.shrink()
	}
}

// shrink gives memory back, which would otherwise grow past what the limits count.
func (t *Table[V]) shrink() {
	rows := t.rows
	*t = Table[V]{}
	for _, r := range rows {
		t.put(r.key, r.value)
	}
}

// restore takes back a put or a delete of the key that was in row i. The order
// must come back too, or the server's would differ from its replicas'.
func (t *Table[V]) restore(i int, key string, value V) {
	t.put(key, value)
	j, _ := t.find(key)
	t.rows[i], t.rows[j] = t.rows[j], t.rows[i]
	if t.index != nil {
		t.index[t.rows[i].key], t.index[t.rows[j].key] = i, j
	}
}
