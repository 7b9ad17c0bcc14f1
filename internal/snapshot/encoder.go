package snapshot

import "github.com/tandem/tandem/internal/prefetch"

// An Encoder makes the snapshots for one peer.
type Encoder struct {
	kinds   []Kind
	base    baseline
	backlog backlog
	roster  roster
	packer  packer

	sent      partNumber
	settled   partNumber // acks have told the fate of all parts up to this
	restarted partNumber // the last part before the last restart
	resume    ID         // where the budget ran out in the last snapshot

	hidden  [][]int // for each kind, its hidden fields
	row     []int64
	bits    tally
	leftOut uint64
	receipt Receipt
}

// NewEncoder returns an encoder for a peer that has nothing yet.
func NewEncoder(kinds []Kind) *Encoder {
	e := &Encoder{kinds: kinds, bits: make(tally, len(kinds)), hidden: make([][]int, len(kinds))}
	e.base.spares, e.roster.newBits = make([][]known, len(kinds)), make([]int32, len(kinds))
	for i, kind := range kinds {
		e.roster.newBits[i] = int32(8 * kind.Width)
		for field := range kind.Width {
			if kind.hides(field) {
				e.hidden[i] = append(e.hidden[i], field)
			}
		}
	}
	e.base.restart(0)
	return e
}

// Encode makes one snapshot of the entities that the peer should have, which are
// sorted by ID. Ticks must rise. Entities that the peer had and that are not listed
// are reported gone until it acknowledges that, in up to half of the first part.
//
// It emits at least one part. The first has at most firstPart bytes (200 or more)
// and the others at most partBytes, unless a single entity needs more. Together
// they have about budget bytes at most, beyond the Must entities. A part is valid
// until emit returns.
func (e *Encoder) Encode(tick int64, entities []Entity, budget, firstPart, partBytes int, emit func(index int, part []byte)) {
	prefetch.Value(&e.base.odds)
	e.foldSettled()
	passing := e.backlog.snapshots() >= maxBacklogSnapshots
	e.plan(entities, passing)
	p := &e.packer
	p.start(e, tick, passing, firstPart, partBytes, emit)
	e.roster.reportGone(&p.partWriter, firstPart*8/2)
	left := min(budget, 1<<27)*8 - p.total()

	p.newList()
	for _, i := range e.roster.musts {
		e.write(&entities[i], &e.roster.plans[i])
	}
	if budget > 0 {
		e.roster.choose(left)
		e.writeChosen(entities, p.total()+left)
	}
	p.flush()
	p.emit = nil
	for i := range e.roster.plans {
		if plan := &e.roster.plans[i]; !plan.sent && !plan.still {
			e.leftOut++
		}
	}
}

// writeChosen writes entities until the snapshot has limit bits. They were chosen
// by estimates, so some may miss out; the next snapshot then starts with those.
func (e *Encoder) writeChosen(entities []Entity, limit int) {
	plans, start, progress := e.roster.plans, 0, false
	for start < len(plans) && plans[start].id < e.resume {
		start++
	}
	e.resume = 0
	for _, span := range [2][2]int{{start, len(plans)}, {0, start}} {
		e.packer.newList()
		for i := span[0]; i < span[1]; i++ {
			if !plans[i].chosen {
				continue
			}
			if progress && e.packer.total() >= limit {
				e.resume = plans[i].id
				return
			}
			e.write(&entities[i], &plans[i])
			progress = progress || !plans[i].still || e.packer.total() >= limit+64
		}
	}
}

func (e *Encoder) write(entity *Entity, p *plan) {
	kind := KindOf(entity.ID)
	bits := e.packer.add(entity.ID, e.visible(entity), p)
	e.bits[kind] += uint64(bits)
	e.roster.sent(p, int32(bits))
}

// visible returns an entity's row with its hidden fields at 0, until the next call.
func (e *Encoder) visible(entity *Entity) []int64 {
	hidden := e.hidden[KindOf(entity.ID)]
	if len(hidden) == 0 {
		return entity.Row
	}
	e.row = append(e.row[:0], entity.Row...)
	for _, field := range hidden {
		e.row[field] = 0
	}
	return e.row
}

// foldSettled is put off from Ack to Encode, which then finds the baseline in the cache.
func (e *Encoder) foldSettled() {
	for _, r := range e.backlog.upTo(e.settled) {
		if !r.lost {
			e.base.fold(e.kinds, r)
			e.roster.confirmGone(r)
		}
	}
	e.backlog.dropUpTo(e.settled)
	e.base.through = e.settled
}

// Restart makes the next snapshot a keyframe, at which a fresh Decoder can join in.
// One that is following carries on, and still learns what is gone.
func (e *Encoder) Restart() {
	for _, r := range e.backlog.upTo(e.settled) {
		if !r.lost {
			e.roster.confirmGone(r)
		}
	}
	e.backlog.dropUpTo(e.sent)
	e.base.restart(e.sent)
	e.settled, e.restarted = e.sent, e.sent
}

// BytesByKind returns running totals of the bytes made for each kind, near enough.
func (e *Encoder) BytesByKind() []uint64 { return e.bits.bytes() }

// LeftOut returns a running count of the updates that the budget left out.
func (e *Encoder) LeftOut() uint64 { return e.leftOut }
