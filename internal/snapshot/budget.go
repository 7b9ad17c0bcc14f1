package snapshot

import "math"

// A claim is an entity's bid for a place in the snapshot.
type claim struct {
	rank uint64 // the plan's claim, then its index, so that no two are equal
	bits int32  // an estimate
}

// enter puts in the bid of a plan. An entity that the peer has right needs none.
func (r *roster) enter(index int, priority float32) {
	p := &r.plans[index]
	if p.still {
		p.chosen = true
		return
	}
	if !(priority > 0) {
		priority = 1
	}
	p.claim += priority
	bits := p.bits
	if !p.known {
		bits = r.newBits[KindOf(p.id)]
	} else if p.wasNew {
		bits = r.newBits[KindOf(p.id)] / 2
	}
	r.claims = append(r.claims, claim{uint64(math.Float32bits(p.claim))<<32 | uint64(^uint32(index)), bits})
}

// choose grants the highest claims, until their estimates pass bits. It is a
// quickselect, so it takes linear time.
func (r *roster) choose(bits int) {
	grant := func(claims []claim) {
		for _, c := range claims {
			r.plans[^uint32(c.rank)].chosen = true
		}
	}
	open, left, total := r.claims, int64(max(bits, 1)), int64(0)
	for _, c := range open {
		total += int64(c.bits)
	}
	if total <= left {
		grant(open)
		return
	}
	for turn := uint32(1); len(open) > 0 && left > 0; turn++ {
		last, pivot := len(open)-1, turn*0x9e3779b1%uint32(len(open))
		open[pivot], open[last] = open[last], open[pivot]
		higher, cost := 0, int64(0)
		for i, c := range open[:last] {
			if c.rank > open[last].rank {
				open[i], open[higher] = open[higher], c
				higher++
				cost += int64(c.bits)
			}
		}
		if cost >= left {
			open = open[:higher]
			continue
		}
		open[higher], open[last] = open[last], open[higher]
		grant(open[:higher+1])
		left -= cost + int64(open[higher].bits)
		open = open[higher+1:]
	}
}

// sent notes that the entity of a plan is in the snapshot.
func (r *roster) sent(p *plan, bits int32) {
	p.claim, p.shown, p.sent = 0, true, true
	if p.still {
		return
	}
	p.bits, p.wasNew = bits, !p.known
	if !p.known {
		mean := &r.newBits[KindOf(p.id)]
		*mean += (bits - *mean) / 4
	}
}
