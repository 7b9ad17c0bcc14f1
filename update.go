package tandem

import (
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// Update makes all the requests that change makes into one: they take effect
// together, or, if any fails, not at all, and no peer sees a part without the
// rest. Each sees the effect of those before it. Streams and unreliable
// messages are not part of it, nor is a request on a zero Player or Object,
// which knows no room and fails alone.
func (r *Room) Update(change func()) *Request {
	request := &Request{client: r.client}
	if r.batch != nil {
		r.batch.parts = append(r.batch.parts, part{request: request})
		change()
		return request
	}
	b := new(batch)
	func() {
		r.batch = b
		defer func() { r.batch = nil }()
		change()
	}()
	b.parts = append(b.parts, part{request: request})
	r.send(b)
	return request
}

// A batch is the requests that go to the server as one update.
type batch struct {
	ops   []room.Op
	parts []part
	err   *Error
	needs []protocol.RequestID
	// quiet keeps a failure from being a Refused event.
	quiet bool
}

// A part is a request in a batch.
type part struct {
	request *Request
	// keep takes the op's result, for an op that has one.
	keep func(int64)
}

// request asks for ops, unless preparing them gave an error.
func (r *Room) request(err *Error, ops ...room.Op) *Request {
	request := new(Request)
	r.submit(part{request: request}, err, ops...)
	return request
}

// requestFor asks for an op that gives a result.
func requestFor[T any](r *Room, err *Error, op room.Op, convert func(int64) T) *RequestFor[T] {
	request := new(RequestFor[T])
	r.submit(part{&request.request, func(n int64) { request.result = convert(n) }}, err, op)
	return request
}

// submit may be called on a nil Room: that of a zero Player or Object.
func (r *Room) submit(p part, err *Error, ops ...room.Op) {
	if r == nil {
		p.request.finish(errNoRoom())
		return
	}
	p.request.client = r.client
	b := r.batch
	if b == nil {
		b = new(batch)
		defer r.send(b)
	}
	b.ops, b.parts = append(b.ops, ops...), append(b.parts, p)
	if b.err == nil {
		b.err = err
	}
	if err == nil {
		r.suppose(ops)
	}
}

func errNoRoom() *Error {
	return fault.New(fault.NotFound, "this player or object is a zero value, and in no room")
}

func (r *Room) send(b *batch) {
	c := r.client
	update := &protocol.Update{ID: c.nextID(), Needs: b.needs, Update: room.Update{Term: r.state.Term, Round: r.state.Round, Ops: b.ops}}
	err := b.err
	if r.leaving || r.ended {
		err = r.errLeft()
	}
	if err == nil {
		err = update.Check(c.limits)
	}
	if err == nil {
		err = c.ask(update, func(results []int64, err *Error) {
			if err != nil {
				r.errands.noteRefusal(update.ID)
			}
			if err != nil && !b.quiet {
				r.emit(Refused{err})
			}
			b.finish(results, err)
		})
	}
	if err != nil {
		if !b.quiet {
			r.report(Refused{err})
		}
		b.finish(nil, err)
	}
}

func (b *batch) finish(results []int64, err *Error) {
	for _, p := range b.parts {
		if p.keep != nil && len(results) > 0 {
			p.keep(results[0])
			results = results[1:]
		}
	}
	for _, p := range b.parts {
		p.request.finish(err)
	}
}
