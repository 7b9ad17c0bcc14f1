package snapshot

import (
	"cmp"
	"slices"
)

// A roster is what only the encoder knows: which entities the peer should have,
// and which it may have and should not.
type roster struct {
	plans    []plan // one for each entity of the latest snapshot
	previous []plan
	musts    []int32 // indexes into plans
	claims   []claim
	newBits  []int32 // for each kind, what a new entity has cost lately

	gone     []departure // by ID
	left     []departure // in this snapshot
	nextGone ID          // where the last report ran out of room
}

// A plan is how one entity stands with the peer.
type plan struct {
	id     ID
	claim  float32 // the sum of its priorities since it was last sent
	bits   int32   // what it cost when it was last sent with a change
	at     int32   // its place in the baseline,
	known  bool    // and whether it is there
	still  bool    // its row is the baseline's
	wasNew bool    // bits is the cost of a whole row
	shown  bool    // the peer may have it
	chosen bool
	sent   bool
}

// A departure is an entity that the peer must be told is gone.
type departure struct {
	id    ID
	since partNumber // reports before this part were of an earlier departure
}

// maxUnheardGone is how many departures a silent peer may gather before it is shown
// no new entities but the Must ones.
const maxUnheardGone = 1024

// plan compares the entities with those of the last snapshot and with the baseline.
func (e *Encoder) plan(entities []Entity, silent bool) {
	r := &e.roster
	previous := r.plans
	r.plans, r.previous = slices.Grow(r.previous[:0], len(entities))[:len(entities)], previous
	r.musts, r.claims, r.left = r.musts[:0], r.claims[:0], r.left[:0]
	room := MaxEntities - len(r.gone)
	for i := range previous {
		if previous[i].shown {
			room--
		}
	}
	closed, returned, at := silent && len(r.gone) > maxUnheardGone, false, 0
	for i := range entities {
		entity, p := &entities[i], &r.plans[i]
		for ; len(previous) > 0 && previous[0].id < entity.ID; previous = previous[1:] {
			r.leave(&previous[0], e.sent+1)
		}
		if len(previous) > 0 && previous[0].id == entity.ID {
			*p, previous = previous[0], previous[1:]
		} else {
			*p = plan{id: entity.ID, wasNew: true}
			if g, found := r.findGone(entity.ID); found {
				r.gone[g].since, p.shown, returned = 0, true, true
			}
		}
		at, p.known = e.base.seek(at, entity.ID)
		p.at, p.chosen, p.sent = int32(at), false, false
		p.still = p.known && slices.Equal(e.visible(entity), e.base.known[at].row)
		if p.known {
			at++
		}
		if !p.shown {
			if room <= 0 || closed && !entity.Must {
				continue
			}
			room--
		}
		if entity.Must {
			r.musts = append(r.musts, int32(i))
		} else {
			r.enter(i, entity.Priority)
		}
	}
	for i := range previous {
		r.leave(&previous[i], e.sent+1)
	}
	if returned {
		r.sweepGone()
	}
	r.mergeLeft()
}

func (r *roster) leave(p *plan, next partNumber) {
	if p.shown {
		r.left = append(r.left, departure{p.id, next})
	}
}

func (r *roster) findGone(id ID) (int, bool) {
	return slices.BinarySearchFunc(r.gone, id, func(d departure, id ID) int { return cmp.Compare(d.id, id) })
}

// sweepGone drops the departures whose since has been cleared.
func (r *roster) sweepGone() {
	r.gone = slices.DeleteFunc(r.gone, func(d departure) bool { return d.since == 0 })
}

func (r *roster) mergeLeft() {
	old := len(r.gone) - 1
	r.gone = append(r.gone, r.left...)
	for i := len(r.left) - 1; i >= 0; {
		if old >= 0 && r.gone[old].id > r.left[i].id {
			r.gone[old+i+1] = r.gone[old]
			old--
		} else {
			r.gone[old+i+1] = r.left[i]
			i--
		}
	}
}

// reportGone writes as many departures as fit, taking turns if not all do.
func (r *roster) reportGone(w *partWriter, bits int) {
	from, _ := r.findGone(r.nextGone)
	if r.nextGone = 0; from == len(r.gone) {
		from = 0
	}
	for _, d := range r.gone[from:] {
		if w.bits() > bits {
			r.nextGone = d.id
			return
		}
		w.goneEntity(d.id)
	}
}

// confirmGone forgets the departures that an acknowledged part reported.
func (r *roster) confirmGone(acked *record) {
	if len(acked.gone) == 0 {
		return
	}
	for _, id := range acked.gone {
		if g, found := r.findGone(id); found && r.gone[g].since <= acked.number {
			r.gone[g].since = 0
		}
	}
	r.sweepGone()
}
