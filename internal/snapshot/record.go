package snapshot

import "slices"

// A partNumber counts an encoder's parts from 1. It is too wide ever to wrap.
type partNumber uint64

// A record is what a part will add to the baseline if it is acknowledged.
type record struct {
	number  partNumber
	tick    int64
	gone    []ID
	ids     []ID    // but for the entities that rest
	rows    []int64 // of ids, end to end
	symbols []symbol
	lost    bool
	bytes   int // of the part, on the sender's side
}

func (r *record) size() int     { return len(r.gone) + len(r.ids) + len(r.rows) + len(r.symbols) }
func (r *record) capacity() int { return cap(r.gone) + cap(r.ids) + cap(r.rows) + cap(r.symbols) }

// A backlog holds the records whose fate is not yet in the baseline, by number.
type backlog struct {
	records []*record
	size    int // of all records
	held    int // their capacity
	spares  []*record
}

// The limits of a backlog. Parts beyond them are still sent and decoded, but
// never become part of the baseline.
const (
	maxBacklogSnapshots = 64
	maxBacklogParts     = 1024
	maxBacklogSize      = 1 << 21
	maxSpareRecords     = 64
	maxSpareSize        = 1 << 16
)

func (b *backlog) full() bool {
	return len(b.records) >= maxBacklogParts || b.size >= maxBacklogSize
}

func (b *backlog) blank(number partNumber, tick int64) *record {
	if len(b.spares) == 0 {
		return &record{number: number, tick: tick}
	}
	r := b.spares[len(b.spares)-1]
	b.spares = b.spares[:len(b.spares)-1]
	*r = record{number: number, tick: tick, gone: r.gone[:0], ids: r.ids[:0], rows: r.rows[:0], symbols: r.symbols[:0]}
	return r
}

func (b *backlog) discard(r *record) {
	if len(b.spares) < maxSpareRecords && r.capacity() <= maxSpareSize {
		b.spares = append(b.spares, r)
	}
}

func (b *backlog) keep(r *record) {
	if b.held > 2*maxBacklogSize { // small records must not sit on the storage of large ones
		r.gone, r.ids, r.rows, r.symbols = slices.Clone(r.gone), slices.Clone(r.ids), slices.Clone(r.rows), slices.Clone(r.symbols)
	}
	b.records = slices.Insert(b.records, len(b.upTo(r.number)), r)
	b.size, b.held = b.size+r.size(), b.held+r.capacity()
}

// upTo returns the records with numbers up to and including last.
func (b *backlog) upTo(last partNumber) []*record {
	n := len(b.records)
	for n > 0 && b.records[n-1].number > last {
		n--
	}
	return b.records[:n]
}

func (b *backlog) dropUpTo(last partNumber) {
	dropped := b.upTo(last)
	for _, r := range dropped {
		b.size, b.held = b.size-r.size(), b.held-r.capacity()
		b.discard(r)
	}
	b.records = slices.Delete(b.records, 0, len(dropped))
}

func (b *backlog) snapshots() (n int) {
	for i, r := range b.records {
		if i == 0 || r.tick != b.records[i-1].tick {
			n++
		}
	}
	return n
}
