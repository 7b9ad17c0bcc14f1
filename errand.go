package tandem

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// An errand is a reliable message to the host. Its handlers run inside an update
// that also marks it, on top of the updates that are not confirmed yet.

const (
	// mostErrandsOpen bounds the updates that each handler has to read through.
	mostErrandsOpen = 128
	// An errand whose update the server keeps refusing, though it looked right here,
	// is given up after this many runs.
	errandRuns = 3
)

type errand struct {
	*room.Sent
	runsLeft int
	// update is the request that carries its last run.
	update protocol.RequestID
	// refusal is why its handler's last update failed.
	refusal error
	// needs is the updates that its last run read through, and blameless is set once
	// one of them has failed.
	needs           []protocol.RequestID
	blameless, void bool
}

func (*errand) isEvent() {}

type errands struct {
	// open ones have been run and await an answer. refused ones are run again, ahead
	// of the waiting ones, once nothing is open.
	open, refused, waiting []*errand
	// supposing is set inside a handler, and doubted once the handler has asked for
	// something that cannot succeed.
	supposing, doubted bool
}

// drop forgets the errands that the server has taken back.
func (q *errands) drop(gone func(*errand) bool) {
	for _, list := range []*[]*errand{&q.open, &q.refused, &q.waiting} {
		*list = slices.DeleteFunc(*list, func(e *errand) bool {
			e.void = gone(e)
			return e.void
		})
	}
}

func (q *errands) dropAll() { q.drop(func(*errand) bool { return true }) }

// add queues an errand, unless a Reset has brought back one that is still open.
func (q *errands) add(e *errand) {
	if !slices.ContainsFunc(q.open, func(open *errand) bool { return open.Errand == e.Errand }) {
		q.waiting = append(q.waiting, e)
	}
}

// forsaken reports whether a request is the run of an errand that has been dropped
// since, and so will be refused.
func (q *errands) forsaken(request *openRequest) bool {
	if len(request.update.Ops) == 0 {
		return false
	}
	_, marks := request.update.Ops[0].(*room.Handled)
	return marks && !slices.ContainsFunc(q.open, func(e *errand) bool { return e.update == request.id })
}

func (r *Room) runErrands() {
	q := &r.errands
	if len(q.open) == 0 && len(q.refused) > 0 {
		q.waiting, q.refused = append(q.refused, q.waiting...), nil
	}
	for len(q.waiting) > 0 && len(q.refused) == 0 && len(q.open) < mostErrandsOpen && r.gone() == nil && !q.supposing {
		e := q.waiting[0]
		q.waiting = q.waiting[1:]
		r.runErrand(e)
	}
}

func (r *Room) runErrand(e *errand) {
	q := &r.errands
	b := &batch{ops: []room.Op{&room.Handled{Errand: e.Errand}}, quiet: true}
	if e.runsLeft > 0 {
		r.transact(b, r.received(e.Sent))
	}
	// An update that fails before it is even sent would fail the same way again.
	hopeless, doubted := true, q.doubted
	done := &Request{client: r.client}
	done.Then(func(err error) {
		if !e.void {
			r.errandAnswered(e, err, hopeless)
		}
	})
	b.parts, q.open = append(b.parts, part{request: done}), append(q.open, e)
	e.update, e.needs, e.blameless = r.client.nextID(), b.needs, false
	r.send(b)
	hopeless = doubted
}

// transact runs an event's handlers into b.
func (r *Room) transact(b *batch, e Event) {
	r.state.Supposing(func() {
		for _, open := range r.client.open {
			if r.errands.forsaken(&open) || !slices.ContainsFunc(open.update.Ops, isNeeded) {
				continue
			}
			if r.state.Suppose(r.client.limits, r.self, &open.update) {
				b.needs = append(b.needs, open.id)
			}
		}
		r.batch, r.errands.supposing, r.errands.doubted = b, true, false
		defer func() { r.batch, r.errands.supposing = nil, false }()
		r.emit(e)
	})
}

// isNeeded reports whether a handler depends on an unconfirmed op: it may read its
// write, or must take effect after its mark.
func isNeeded(op room.Op) bool {
	_, marks := op.(*room.Handled)
	return marks || room.Supposable(op)
}

// noteRefusal excuses the errands that were built on an update.
func (q *errands) noteRefusal(id protocol.RequestID) {
	for _, e := range q.open {
		e.blameless = e.blameless || slices.Contains(e.needs, id)
	}
}

// suppose lets the rest of a handler read what it has just asked for.
func (r *Room) suppose(ops []room.Op) {
	if q := &r.errands; q.supposing && !r.state.Suppose(r.client.limits, r.self, &room.Update{Term: r.state.Term, Ops: ops}) {
		q.doubted = true
	}
}

func (r *Room) errandAnswered(e *errand, err error, hopeless bool) {
	q := &r.errands
	q.open = slices.DeleteFunc(q.open, func(other *errand) bool { return other == e })
	blameless := e.blameless || err != nil && fault.From(err, "").Limit == limits.SendQueueBytes.String()
	switch {
	case err == nil && e.runsLeft == 0:
		r.emit(Refused{e.refusal})
		return
	case err == nil:
		return
	case blameless:
	case e.runsLeft == 0:
		if errors.Is(err, ErrNotFound) {
			return // a run from before a Reset has marked it
		}
	case hopeless:
		e.runsLeft, e.refusal = 0, err
	default:
		e.runsLeft, e.refusal = e.runsLeft-1, err
	}
	q.refused = append(q.refused, e)
	slices.SortFunc(q.refused, func(a, b *errand) int { return cmp.Compare(a.Errand, b.Errand) })
}
