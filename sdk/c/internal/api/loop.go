package api

import (
	"github.com/tandem/tandem/internal/fault"
)

// mostQueued bounds the events and chores that wait for the next frame.
const mostQueued = 1 << 16

// A loop turns handlers inside out. A frame runs in a goroutine of its own, which stops
// inside each handler while C deals with the event. Only one of the two ever runs, so C
// sees and may do exactly what a Go handler would, in a message's transaction too.
//
// iter.Pull cannot do this: it is tied to the thread of a call from C.
type loop struct {
	stops  chan stop
	resume chan struct{}
	// running is set from a frame's start to its end, and inside while its goroutine has the turn.
	running, inside bool
	muted           bool
	// queued is the events from C's turn. They wait for the next frame, since this one
	// may stop next inside a transaction that they are no part of.
	queued []Event
	// chores run after the next Poll, where they can stop for events.
	chores  []func()
	current Event
}

// A stop is an event, or with err the end of the frame.
type stop struct {
	event Event
	err   error
}

func newLoop() loop { return loop{stops: make(chan stop), resume: make(chan struct{})} }

func (l *loop) hasWork() bool { return l.running || len(l.queued)+len(l.chores) > 0 }

func (l *loop) checkRoom() error {
	if len(l.queued)+len(l.chores) >= mostQueued {
		return fault.New(fault.LimitReached, "%d events wait for a poll; call tandem_poll every frame", mostQueued)
	}
	return nil
}

func (l *loop) emit(e Event) {
	switch {
	case l.muted:
	case l.inside:
		l.stops <- stop{event: e}
		<-l.resume
	default:
		l.queued = append(l.queued, e)
	}
}

// next runs the frame up to its next stop, and starts one if none is under way.
func (l *loop) next(frame func()) (Event, error) {
	if l.inside = true; l.running {
		l.resume <- struct{}{}
	} else {
		l.running = true
		go l.run(frame)
	}
	s := <-l.stops
	l.inside, l.running, l.current = false, s.err == nil, s.event
	return s.event, s.err
}

func (l *loop) run(frame func()) {
	var end error = errNone
	defer func() {
		if cause := recover(); cause != nil {
			end = Panicked(cause)
		}
		l.stops <- stop{err: end}
	}()
	frame()
}

// finish lets a muted frame run to its end.
func (l *loop) finish() error {
	if l.running {
		if _, err := l.next(nil); err != error(errNone) { //nolint:errorlint // it is never wrapped
			return err
		}
	}
	return nil
}

func Poll(c *Client) (Event, error) {
	if c.update != nil {
		return Event{}, badRequest("an update is open; commit or cancel it before polling")
	}
	c.guard.reclaim()
	return c.loop.next(c.frame)
}

func (c *Client) frame() {
	l := &c.loop
	queued := l.queued
	l.queued = nil
	for _, e := range queued {
		if e.Handle == 0 || c.children[e.Handle] != nil {
			l.emit(e)
		}
	}
	c.client.Poll()
	c.tellConnected()
	chores := l.chores
	l.chores = nil
	for _, chore := range chores {
		chore()
	}
	if c.match != nil && c.room != nil {
		c.match.match.Tick()
	}
	if len(chores) > 0 {
		c.client.Flush()
	}
	if err := c.client.Err(); err != nil && !c.told.disconnected {
		c.told.disconnected = true
		l.emit(Event{Type: EventDisconnected}.with(err))
	}
}

// emit keeps CONNECTED ahead of all that the connection brings.
func (c *Client) emit(e Event) {
	if c.loop.inside {
		c.tellConnected()
	}
	c.loop.emit(e)
}

func (c *Client) tellConnected() {
	if !c.told.connected && c.client.Connected() {
		c.told.connected = true
		c.loop.emit(Event{Type: EventConnected})
	}
}
