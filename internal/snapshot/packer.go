package snapshot

// A packer cuts one snapshot into parts.
type packer struct {
	partWriter
	encoder   *Encoder
	tick      int64
	passing   bool
	partBytes int
	emit      func(index int, part []byte)

	index    int
	part     []byte // so far its header
	room     int    // bits for this part's lists
	emitted  int    // bits in the parts before
	listOpen bool
}

// endBits is the most that it takes to end a part.
const endBits = shareBits + 2

func (p *packer) start(e *Encoder, tick int64, passing bool, firstPart, partBytes int, emit func(int, []byte)) {
	p.encoder, p.tick, p.passing, p.partBytes, p.emit = e, tick, passing, partBytes, emit
	p.index, p.emitted = 0, 0
	p.open(firstPart)
}

func (p *packer) open(size int) {
	e := p.encoder
	e.sent++
	p.passing = p.passing || e.backlog.full()
	p.part = header{e.sent, e.base.through, e.base.check, e.base.fresh, p.passing}.append(p.part[:0])
	p.room, p.listOpen = (min(size, 1<<20)-len(p.part))*8-endBits, false
	p.begin(&e.base, e.backlog.blank(e.sent, p.tick))
}

func (p *packer) flush() {
	p.part = p.end(p.part)
	p.record.bytes = len(p.part)
	if p.passing {
		p.encoder.backlog.discard(p.record)
	} else {
		p.encoder.backlog.keep(p.record)
	}
	p.emit(p.index, p.part)
	p.index++
	p.emitted += 8 * len(p.part)
}

// total returns the bits of the snapshot so far.
func (p *packer) total() int { return p.emitted + 8*len(p.part) + p.bits() }

// newList lets the next entity have a lower ID than the last.
func (p *packer) newList() { p.listOpen = false }

// add writes an entity, in the next part if need be, and returns its bits.
func (p *packer) add(id ID, row []int64, plan *plan) int {
	var m mark
	p.mark(&m)
	before, gone := p.bits(), p.gone
	if !p.listOpen {
		p.nextList()
		p.listOpen = true
	}
	p.entity(id, row, plan)
	if after := p.bits(); after <= p.room || p.index > 0 && gone {
		return after - before
	}
	p.backTo(&m)
	p.gone = gone
	p.flush()
	p.open(p.partBytes)
	return p.add(id, row, plan)
}
