package tandem

import (
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// This file is the hand-over: the state that a host leaves for its successor.

func (a authority) Bequeath(state []byte, done func(error)) {
	r, c := a.room, a.room.client
	finish := func(_ []int64, err *Error) {
		if done != nil {
			done(plain(err))
		}
	}
	err := r.gone()
	if err == nil && !r.IsHost() {
		err = fault.New(fault.NotHost, "only the host (peer %d) can leave a hand-over", r.state.Host)
	}
	if err == nil {
		err = room.CheckHandOver(c.limits, uint64(len(state)))
	}
	if err == nil {
		err = c.ask(&protocol.Bequeath{ID: c.nextID(), Term: r.state.Term, State: state}, finish)
	}
	if err != nil {
		finish(nil, err)
	} else if r.inherited.Term == r.state.Term {
		r.inherited = protocol.Inherited{}
	}
}

func (a authority) Inheritance() []byte {
	if r := a.room; r.inherited.Term == r.state.Term {
		return r.inherited.State
	}
	return nil
}

func (a authority) BeforeParting(f func()) (remove func()) {
	return a.room.partingHandlers.add(func(struct{}) { f() })
}

func (r *Room) announceParting() {
	if r.parting || r.gone() != nil {
		return
	}
	r.parting = true
	defer func() { r.parting = false }()
	r.partingHandlers.call(struct{}{})
}

// inherit keeps a hand-over for the frame that starts its term, which may be Entered.
func (c *Client) inherit(m *protocol.Inherited) bool {
	switch {
	case c.inRoom():
		c.room.inherited = *m
	case c.joining != nil:
		c.joining.room.inherited = *m
	default:
		return false
	}
	return true
}

// dropOldInheritance frees a hand-over whose term is over.
func (r *Room) dropOldInheritance() {
	if r.ended || r.inherited.Term < r.state.Term {
		r.inherited = protocol.Inherited{}
	}
}
