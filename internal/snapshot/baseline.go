package snapshot

import (
	"cmp"
	"slices"

	"github.com/tandem/tandem/internal/prefetch"
)

// A baseline is what both ends know: the sum of the parts that have been
// acknowledged, folded in the order of their numbers. Both run this same code on
// the same parts, so whatever it learns is shared at no cost in bytes.
type baseline struct {
	through partNumber // each part up to this one is folded in, or never will be
	fresh   bool       // none has been folded in
	check   uint16     // a hash of the numbers of those that have
	known   []known    // by ID
	numbers int        // in their rows
	odds    odds

	reach  reach
	added  []known
	spares [][]known // for each kind, the storage of entities that have gone
	spared int       // the numbers in that
}

// The limits of the spares, for each kind and in all.
const maxSpares, maxSpareNumbers = 4096, 1 << 18

// known is an entity in a baseline.
type known struct {
	id     ID
	tick   int64 // of row
	stride int64 // ticks from the row before
	row    []int64
	tracks []track // none if it rests
}

func (b *baseline) restart(through partNumber) {
	for _, k := range b.known {
		b.release(k)
	}
	clear(b.known)
	b.through, b.fresh, b.check, b.known, b.odds = through, true, 0, b.known[:0], *firstOdds
}

func (b *baseline) release(k known) {
	b.numbers -= len(k.row)
	if spares := &b.spares[KindOf(k.id)]; len(*spares) < maxSpares && b.spared+len(k.row) <= maxSpareNumbers {
		*spares, b.spared = append(*spares, k), b.spared+len(k.row)
	}
}

// seek returns the place of the first entity at or above id, which is not before from.
func (b *baseline) seek(from int, id ID) (at int, found bool) {
	for at = from; at < min(from+8, len(b.known)); at++ {
		if b.known[at].id >= id {
			return at, b.known[at].id == id
		}
	}
	n, found := slices.BinarySearchFunc(b.known[at:], id, func(k known, id ID) int { return cmp.Compare(k.id, id) })
	return at + n, found
}

func checkWith(check uint16, part partNumber) uint16 {
	return uint16((uint64(check)<<32 + uint64(part) + 1) * 0x9e3779b97f4a7c15 >> 48)
}

func (b *baseline) fold(kinds []Kind, r *record) {
	b.fresh, b.check = false, checkWith(b.check, r.number)
	b.odds.learn(r.symbols)
	b.remove(r.gone)
	rows, at, last := r.rows, 0, ID(0)
	for _, id := range r.ids {
		if id <= last { // the next list starts
			b.insertAdded()
			at = 0
		}
		width, found := kinds[KindOf(id)].Width, false
		if at, found = b.seek(at, id); found {
			b.prefetch(at + 3)
			b.known[at].follow(r.tick, rows[:width], &b.reach)
		} else if len(b.known)+len(b.added) < MaxEntities && b.numbers+width <= MaxNumbers {
			b.add(id, r.tick, rows[:width])
		}
		rows, last = rows[width:], id
	}
	b.insertAdded()
}

// prefetch asks for an entity's storage. A host's encoders take turns, so each
// finds its baseline out of the cache.
func (b *baseline) prefetch(at int) {
	if at >= len(b.known) || len(b.known[at].tracks) == 0 {
		return
	}
	k := &b.known[at]
	prefetch.Value(&k.row[0])
	prefetch.Value(&k.row[len(k.row)-1])
	for i := len(k.tracks) - 1; i >= 0; i -= 2 {
		prefetch.Value(&k.tracks[i])
	}
}

func (b *baseline) remove(gone []ID) {
	if len(gone) == 0 {
		return
	}
	kept := 0
	for i := range b.known {
		for len(gone) > 0 && gone[0] < b.known[i].id {
			gone = gone[1:]
		}
		if len(gone) > 0 && gone[0] == b.known[i].id {
			b.release(b.known[i])
			continue
		}
		if kept != i {
			b.known[kept] = b.known[i]
		}
		kept++
	}
	b.known = slices.Delete(b.known, kept, len(b.known))
}

func (b *baseline) add(id ID, tick int64, row []int64) {
	var spare known
	if spares := &b.spares[KindOf(id)]; len(*spares) > 0 {
		last := len(*spares) - 1
		spare = (*spares)[last]
		*spares = slices.Delete(*spares, last, last+1)
	}
	b.numbers, b.spared = b.numbers+len(row), b.spared-len(spare.row)
	b.added = append(b.added, known{id: id, tick: tick, stride: 1, row: append(spare.row[:0], row...), tracks: spare.tracks[:0]})
}

func (b *baseline) insertAdded() {
	end := len(b.known)
	b.known = append(b.known, b.added...)
	for i := len(b.added) - 1; i >= 0; i-- {
		at := end
		for at > 0 && b.known[at-1].id > b.added[i].id {
			at--
		}
		copy(b.known[at+i+1:], b.known[at:end])
		b.known[at+i], end = b.added[i], at
	}
	clear(b.added)
	b.added = b.added[:0]
}

// follow takes in the entity's next row.
func (k *known) follow(tick int64, row []int64, r *reach) {
	stride := strideOf(tick - k.tick)
	if stride != k.stride {
		r.set(stride, k.stride)
		for i := range k.tracks {
			k.tracks[i].rescale(r)
		}
	}
	k.tick, k.stride = tick, stride
	old, idlest := k.row[:len(row)], uint8(0)
	for i := range k.tracks {
		t := &k.tracks[i]
		t.follow(row[t.field] - old[t.field])
		old[t.field], idlest = row[t.field], max(idlest, t.idle)
	}
	if idlest >= maxIdle {
		k.tracks = slices.DeleteFunc(k.tracks, func(t track) bool { return t.idle >= maxIdle })
	}
	for field, v := range row {
		if v != old[field] {
			at := 0
			for at < len(k.tracks) && int(k.tracks[at].field) < field {
				at++
			}
			k.tracks, old[field] = slices.Insert(k.tracks, at, newTrack(field, v-old[field])), v
		}
	}
}
