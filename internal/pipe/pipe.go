// Package pipe is a whole client behind lines of JSON, as docs/pipe.md describes.
// It uses only what packages tandem and motion export. A Pipe does no I/O and never blocks;
// Run is the shell that gives it a reader and a writer.
package pipe

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
)

// These keep memory bounded whatever the input, and keep a peer's own changes well
// within its backlog on the server.
const (
	mostRequests     = 4096
	mostRequestBytes = 1 << 20
	mostOutputBytes  = 1 << 20
	// mostStored is within a server's store_requests, so that a script's burst waits and does not fail.
	mostStored = 8
	// mostDeclared bounds the tallies, and the tracked kinds.
	mostDeclared = 256
)

// A Pipe turns input into requests of one client, and their answers and the room's
// events into output.
type Pipe struct {
	// Explain, if set, rewrites the detail of each error.
	Explain func(detail string) string

	client *tandem.Client
	lines  splitter
	output []byte
	// write, if set, writes output at once, and reports whether it could.
	write func(output []byte) bool

	// queue is the requests that have been read and not made; open is those that
	// have been made and not answered.
	queue        []*request
	queued, open load
	openStored   int
	// gated is set while a join or a leave is open.
	gated bool
	// moving counts, for each object, the open requests that may change its owner
	// or remove it.
	moving map[tandem.ObjectID]int

	watches   map[int64]func()
	lastWatch int64

	// tallies removes each message's handler. It and trackers are the present room's.
	tallies  map[string]func()
	trackers map[string]*motion.Tracker

	paused, inputEnded, toldOfEnd bool
}

// A load is an amount of requests.
type load struct{ requests, bytes int }

func (l *load) add(r *request)    { l.requests, l.bytes = l.requests+1, l.bytes+r.size }
func (l *load) remove(r *request) { l.requests, l.bytes = l.requests-1, l.bytes-r.size }
func (l load) full() bool         { return l.requests >= mostRequests || l.bytes >= mostRequestBytes }

// New returns a Pipe that drives client.
func New(client *tandem.Client) *Pipe {
	return &Pipe{client: client, moving: map[tandem.ObjectID]int{}, watches: map[int64]func(){}}
}

// Hungry reports whether the Pipe should be fed more input now.
func (p *Pipe) Hungry() bool { return !p.inputEnded && !p.queued.full() }

// Feed takes input, cut anywhere. It does not keep the slice.
func (p *Pipe) Feed(input []byte) { p.lines.feed(input, p.enqueue) }

// EndInput says that no more input will come.
func (p *Pipe) EndInput() {
	p.lines.endLine(p.enqueue)
	p.inputEnded = true
}

func (p *Pipe) enqueue(l line) {
	r := parse(l)
	p.queue = append(p.queue, r)
	p.queued.add(r)
}

// Step polls the client, makes the requests whose turn it is, and returns what to
// print, which is valid until the next Step. If again is set, there is more to do
// without new input or news from the client.
func (p *Pipe) Step() (output []byte, again bool) {
	p.client.Poll()
	if err := p.client.Err(); err != nil && !p.toldOfEnd {
		p.printClosed(err)
	}
	p.startQueued()
	// Nothing could end the pause, and answers wait for that.
	if p.paused && (p.gated || p.inputEnded || p.queued.full()) {
		p.setPaused(false)
	}
	if room := p.client.Room(); room != nil && p.drained() {
		p.gated = true
		room.Leave().Then(func(error) { p.gated = false })
	}
	output, p.output = p.output, p.output[:0]
	return output, len(output) >= mostOutputBytes
}

// Done reports whether the input has ended, all of it is answered and the room is
// left. Even with no input, that takes knowing whether the server is there.
func (p *Pipe) Done() bool { return p.drained() && p.client.Room() == nil && !p.connecting() }

func (p *Pipe) drained() bool {
	return p.inputEnded && len(p.queue) == 0 && p.open.requests == 0 && !p.gated
}

func (p *Pipe) connecting() bool { return !p.client.Connected() && p.client.Err() == nil }

func (p *Pipe) startQueued() {
	for len(p.queue) > 0 && !p.gated && len(p.output) < mostOutputBytes {
		if !p.start(p.queue[0]) {
			p.startLocal()
			return
		}
		p.queue[0] = nil
		p.queue = p.queue[1:]
	}
}

// startLocal lets what needs no server pass a request that has to wait.
func (p *Pipe) startLocal() {
	passing := true
	p.queue = slices.DeleteFunc(p.queue, func(r *request) bool {
		passing = passing && !r.gate && len(p.output) < mostOutputBytes
		return passing && r.local && p.start(r)
	})
}

// start makes a request, or reports false if it has to wait.
func (p *Pipe) start(r *request) bool {
	if p.open.full() && !r.local || r.stored && p.openStored >= mostStored {
		return false
	}
	p.setOpen(r, true)
	if err := p.run(r); errors.Is(err, errNotYet) {
		p.setOpen(r, false)
		return false
	} else if err != nil {
		p.answer(r, nil, err)
	}
	p.queued.remove(r)
	return true
}

func (p *Pipe) run(r *request) error {
	if r.malformed != nil {
		return r.malformed
	}
	if err := p.client.Err(); err != nil {
		return err
	}
	return r.run(p, r)
}

func (p *Pipe) setOpen(r *request, open bool) {
	step := 1
	if open {
		p.open.add(r)
	} else {
		p.open.remove(r)
		step = -1
	}
	if r.stored {
		p.openStored += step
	}
	if r.gate {
		p.gated = open
	}
	for _, id := range r.moves {
		if p.moving[id] += step; p.moving[id] == 0 {
			delete(p.moving, id)
		}
	}
}

// othersOpen reports whether the request being started has open ones before it.
func (p *Pipe) othersOpen() bool { return p.open.requests > 1 }

// unsettled reports whether an open request may move or remove the object.
func (p *Pipe) unsettled(id tandem.ObjectID) bool { return p.moving[id]+p.moving[anyObject] > 0 }

// answer ends an open request.
func (p *Pipe) answer(r *request, result record, err error) {
	p.setOpen(r, false)
	var answer record
	if r.id != nil {
		answer = answer.raw("id", r.id)
	}
	if answer = answer.flag("ok", err == nil); err == nil {
		answer = answer.merge(result)
	} else if answer = answer.merge(p.failure(err)); r.malformed != nil {
		answer = answer.number("line", int64(r.line))
	}
	p.print(answer)
}

func (p *Pipe) failure(err error) record {
	typed, ok := errors.AsType[*tandem.Error](err)
	if !ok {
		typed = &tandem.Error{Code: tandem.ErrBadRequest, Detail: err.Error()}
	}
	detail := typed.Detail
	if p.Explain != nil {
		detail = p.Explain(detail)
	}
	return record{}.text("error", string(typed.Code)).text("detail", detail).textIfAny("limit", typed.Limit)
}

func (p *Pipe) print(r record) { p.output = append(r.appendTo(p.output), '\n') }

func refusal(code tandem.Code, format string, args ...any) *tandem.Error {
	return &tandem.Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

func badRequest(format string, args ...any) error {
	return refusal(tandem.ErrBadRequest, format, args...)
}

func overLimit(code tandem.Code, limit, format string, args ...any) error {
	err := refusal(code, format, args...)
	err.Limit = limit
	return err
}
