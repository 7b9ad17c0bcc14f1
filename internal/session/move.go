package session

import (
	"slices"
	"time"

	"github.com/tandem/tandem/internal/clock"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/udp"
)

// This file follows a session from node to node.

// A Place is a server, and the ways to it, best first.
type Place struct {
	Address string
	Routes  []Route
	// Pin is the address's key, or else the one that a link has met there: the session's
	// secret goes to no other server.
	Pin *udp.PublicKey
}

// A Locator reads an address. It must not block.
type Locator func(address string) (Place, *fault.Error)

const (
	// Two nodes whose directories lag can point at each other for a moment.
	promptRedirects = 3
	redirectPause   = 250 * time.Millisecond
	mostFormer      = 3
)

// whereabouts are the nodes that a session knows of.
type whereabouts struct {
	locate Locator
	// here is where the session is, or has been sent. entry is where it came in.
	here, entry *Place
	// others are nodes to ask if here does not answer. former are those that only earlier
	// Welcomes named: one that comes during a deploy lacks the nodes that are restarting.
	others, former []string
	// redirects counts those since the last Welcome.
	redirects int
	// clockID names the server's clock, and era counts how often it has been another.
	clockID uint64
	era     int
}

// places are those to dial, in order.
func (w *whereabouts) places() []*Place {
	places := w.appendPlaces([]*Place{w.here}, w.others)
	if w.entry != w.here {
		places = append(places, w.entry)
	}
	return w.appendPlaces(places, w.former)
}

func (w *whereabouts) appendPlaces(places []*Place, addresses []string) []*Place {
	for _, address := range addresses {
		if address == w.here.Address {
			continue
		}
		if place, err := w.locate(address); err == nil {
			places = append(places, &place)
		}
	}
	return places
}

func (c *Core) takeRedirect(now time.Duration, frame protocol.Frame) {
	var redirect protocol.Redirect
	if frame.Decode(&redirect) != nil || redirect.Fresh && (redirect.Taken < c.log.First() || !c.log.Confirm(redirect.Taken)) {
		c.Fail(ErrMalformed(frame.Type))
		return
	}
	if redirect.Address != "" {
		place, err := c.locate(redirect.Address)
		if err != nil {
			c.Fail(fault.New(fault.Unreachable, "the server sent this client to a node that it cannot dial: %v", err))
			return
		}
		c.here = &place
	}
	if c.noteHeard(); now >= c.giveUpAt() {
		c.Fail(fault.New(fault.Unreachable, "the session is on the node at %s, which does not answer", c.here.Address))
		return
	}
	c.hello.Resumes, c.hello.Ticket = c.hello.Resumes && !redirect.Fresh, redirect.Ticket
	c.stopDialling()
	if c.redirects++; c.redirects > promptRedirects || redirect.Address == "" {
		c.redialAt = now + redirectPause
	} else {
		c.redialAt = now
	}
	c.redirected = true
	c.link.Close(fault.New(fault.Closed, "the client has gone to another node"))
}

// arrive takes in what a Welcome says of the node.
func (c *Core) arrive(welcome *protocol.Welcome) {
	if c.hello.Tenure != 0 && welcome.Tenure != c.hello.Tenure {
		c.inbox.addFrame(protocol.Frame{Type: protocol.TypeRedirect})
	}
	c.offerSoon()
	if c.hello.Tenure != 0 && welcome.Clock != c.clockID {
		c.clock = clock.Clock{}
		c.era++
	}
	c.learn(welcome.Nodes)
	if welcome.Region != c.greeting.Region && c.hello.Tenure != 0 {
		c.entry, c.former = c.here, nil // the region that it came from does not know the session
	}
	c.hello.Tenure, c.hello.Ticket = welcome.Tenure, nil
	c.clockID, c.redirects = welcome.Clock, 0
}

func (c *Core) takeNodes(frame protocol.Frame) {
	var nodes protocol.Nodes
	if frame.Decode(&nodes) != nil {
		c.Fail(ErrMalformed(frame.Type))
		return
	}
	c.learn(nodes.Addresses)
}

func (w *whereabouts) learn(nodes []string) {
	w.former = slices.DeleteFunc(slices.Concat(w.others, w.former), func(address string) bool { return slices.Contains(nodes, address) })
	w.others, w.former = nodes, w.former[:min(len(w.former), mostFormer)]
}

// Nodes are the addresses that the server last gave, to ask if this node falls silent.
func (c *Core) Nodes() []string { return c.others }

// Era rises when ServerTime starts anew on another node's clock, which it does only
// outside a room.
func (c *Core) Era() int { return c.era }

// noteWritten and noteTaken keep what a node that has lost the session needs to know.
func (c *Core) noteWritten(frame []byte) {
	if f, _, ok := protocol.Cut(frame); ok && f.Type.IsRequest() {
		if c.hello.Asked = f.RequestID(); f.Type == protocol.TypeLeave {
			c.hello.Seated = 0
		}
	}
}

func (c *Core) noteTaken(t protocol.Type) {
	switch t {
	case protocol.TypeEntered:
		c.hello.Seated = c.visit
	case protocol.TypeRemoved:
		c.hello.Seated = 0
		c.leavePaths()
	}
}
