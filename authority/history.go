package authority

import (
	"slices"
	"sort"
)

// A frame is the whole world at the end of one tick.
type frame struct {
	tick   int64
	tables []table
}

// A table is the rows of one kind, by rising id.
type table struct {
	ids   []ID
	rows  []int64
	width int
}

func (t *table) row(i int) []int64 { return t.rows[i*t.width : (i+1)*t.width] }

// reserve makes room in an empty table, with little to spare: a history has many.
func (t *table) reserve(rows int) {
	const small, spare = 64, 16
	if held := cap(t.rows) / t.width; held < rows || held > 4*rows+small {
		rows += rows / spare
		t.ids, t.rows = make([]ID, 0, rows), make([]int64, 0, rows*t.width)
	}
}

func (t *table) add(id ID) []int64 {
	t.ids, t.rows = append(t.ids, id), slices.Grow(t.rows, t.width)[:len(t.rows)+t.width]
	return t.row(len(t.ids) - 1)
}

// row is an entity's, or nil.
func (f *frame) row(id ID) []int64 {
	t := &f.tables[id.kind()]
	if i, found := slices.BinarySearch(t.ids, id); found {
		return t.row(i)
	}
	return nil
}

func (f *frame) begin(tick int64, kinds []*kind) {
	if f.tick = tick; f.tables == nil {
		f.tables = make([]table, len(kinds))
	}
	for i, k := range kinds {
		f.tables[i] = table{f.tables[i].ids[:0], f.tables[i].rows[:0], k.width}
	}
}

// A history is the latest frames.
type history struct {
	ring  []frame
	taken int
}

func (h *history) len() int { return min(h.taken, len(h.ring)) }

// back is the frame so many before the newest.
func (h *history) back(frames int) *frame { return &h.ring[(h.taken-1-frames)%len(h.ring)] }

func (h *history) newest() *frame { return h.back(0) }

// at is the last frame up to a tick, or else the oldest.
func (h *history) at(tick int64) *frame {
	if ago := h.newest().tick - tick; ago >= 0 && ago < int64(h.len()) && h.back(int(ago)).tick == tick {
		return h.back(int(ago))
	}
	return h.back(sort.Search(h.len()-1, func(frames int) bool { return h.back(frames).tick <= tick }))
}

// record ends the world's tick, and keeps it in place of the oldest.
func (h *history) record(w *world) {
	f := &h.ring[h.taken%len(h.ring)]
	f.begin(w.tick, w.kinds)
	for i, records := range w.stores {
		f.tables[i].reserve(len(records))
	}
	w.finish(func(r *record) []int64 { return f.tables[r.kind.index].add(r.id) }, func(*record) {})
	h.taken++
	h.noteRoaming(w)
}

// restore makes a frame's entities the world's.
func (w *world) restore(f *frame) {
	w.count = census{}
	for i, k := range w.kinds {
		t := &f.tables[i]
		w.stores[i] = make(store, len(t.ids))
		w.count.add(k, len(t.ids))
		for j, id := range t.ids {
			w.stores[i][j] = &record{id: id, kind: k, value: k.fresh()}
			w.stores[i][j].load(t.row(j))
		}
	}
}
