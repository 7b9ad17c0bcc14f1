package api

import (
	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
)

var errNoRoom = fault.New(fault.NotInRoom, "the client is in no room; join one, and poll until TANDEM_EVENT_JOINED")

// A reply ends a request, with the results in an event.
type reply func(results Event, err error)

func (done reply) after(r *tandem.Request) { r.Then(func(err error) { done(Event{}, err) }) }

func replyWith[T any](done reply, r *tandem.RequestFor[T], results func(T) Event) {
	r.Then(func(result T, err error) {
		if err != nil {
			done(Event{}, err)
		} else {
			done(results(result), nil)
		}
	})
}

// ask numbers a request and makes it.
func (c *Client) ask(make func(reply)) (uint64, error) {
	if err := c.loop.checkRoom(); err != nil {
		return 0, err
	}
	c.lastRequest++
	request := c.lastRequest
	make(func(e Event, err error) {
		e.Type, e.Request = EventDone, request
		c.emit(e.with(err))
	})
	return request, nil
}

// askRoom is ask for a request that can be part of an update.
func (c *Client) askRoom(make func(*tandem.Room, reply)) (uint64, error) {
	switch room, u := c.room, c.update; {
	case room == nil:
		return 0, errNoRoom
	case u == nil:
		return c.ask(func(done reply) { make(room, done) })
	case len(u.parts) >= mostQueued:
		return 0, fault.New(fault.LimitReached, "the update has %d requests; commit or cancel it", mostQueued)
	default:
		return c.ask(func(done reply) { u.parts = append(u.parts, part{make, done}) })
	}
}

// change is askRoom for a request that has no result.
func (c *Client) change(make func(*tandem.Room) *tandem.Request) (uint64, error) {
	return c.askRoom(func(room *tandem.Room, done reply) { done.after(make(room)) })
}

// An update is requests that are made only when it is committed.
type update struct{ parts []part }

type part struct {
	make func(*tandem.Room, reply)
	done reply
}

var errNoUpdate = badRequest("no update is open; call tandem_update_begin first")

func UpdateBegin(c *Client) error {
	if c.room == nil {
		return errNoRoom
	} else if c.update != nil {
		return badRequest("an update is open already; commit or cancel it first")
	}
	c.update = &update{}
	return nil
}

func UpdateCommit(c *Client) (uint64, error) {
	u := c.update
	if u == nil {
		return 0, errNoUpdate
	}
	return c.ask(func(done reply) {
		c.update = nil
		done.after(c.room.Update(func() {
			for _, p := range u.parts {
				p.make(c.room, p.done)
			}
		}))
	})
}

func UpdateCancel(c *Client) error {
	if c.update == nil {
		return errNoUpdate
	}
	for _, p := range c.update.parts {
		p.done(Event{}, badRequest("the update was cancelled"))
	}
	c.update = nil
	return nil
}

// optionsOf turns flags into the client's options of type O. A flag that is no O is refused.
func optionsOf[O any](flags uint32) (options []O, _ error) {
	for bit, option := range []any{tandem.PerRound, tandem.Listed, tandem.Shared, tandem.Held, tandem.Unreliable} {
		if o, fits := option.(O); fits && flags&(1<<bit) != 0 {
			options, flags = append(options, o), flags&^(1<<bit)
		}
	}
	if flags != 0 {
		return nil, badRequest("the flags %#x have no meaning here; see tandem.h for those that do", flags)
	}
	return options, nil
}
