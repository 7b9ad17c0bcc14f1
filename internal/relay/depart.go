package relay

import (
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/wire"
)

// This file sends clients to other nodes.

// redirectTime is how long a link with no session stays open for its Redirect to arrive.
const redirectTime = 5 * time.Second

// A join is placed by load for up to placingHops. From localHops on, a quick join stays where it
// is, and mostHops ends one that nodes keep passing on.
const placingHops, localHops, mostHops = 1, 5, 8

// A ticket is what the nodes that a join has been to tell the next. The client could forge
// it, and would gain only a choice of node.
type ticket struct {
	hops   int
	placed bool
	tried  []lobby.Tried
	// home is the region that a join by code came from.
	home string
}

const ticketVersion = 1

func (t *ticket) layout(c *wire.Codec) {
	version := ticketVersion
	wire.Uint(c, &version)
	c.Require(version == ticketVersion)
	wire.Uint(c, &t.hops)
	c.Flags(&t.placed)
	wire.List(c, &t.tried, mostHops, func(tried *lobby.Tried, c *wire.Codec) {
		wire.Uint(c, &tried.Node)
		wire.Uint(c, &tried.Newest)
	})
	c.Text(&t.home)
}

// depart has a client in no room start a new session elsewhere, once it has all its
// answers from here. A join that is pending goes with it.
func (s *Session) depart(address string, t *ticket) {
	s.departing = &protocol.Redirect{Fresh: true, Address: address, Taken: s.tally.Count()}
	if t != nil {
		if encoded := wire.Encode(nil, t.layout); len(encoded) <= protocol.MostTicketBytes {
			s.departing.Ticket = encoded
		}
	}
	if s.joining != nil {
		s.loop.seats.Add(-s.joining.promised)
	}
	s.joining, s.views = nil, nil
	s.loop.node.updateToken(s, s)
	s.wake()
}

// sendOn has a client say its Hello elsewhere. This node keeps nothing of the session.
func (s *Session) sendOn(now time.Duration, address string) {
	s.accountBacklog(0)
	s.loop.node.forgetToken(s)
	redirect := &protocol.Redirect{Address: address}
	if s.hello != nil {
		redirect.Ticket = s.hello.Ticket
	}
	s.standing = standing{departing: redirect, skew: s.skew}
	s.hello, s.helloBy = nil, now+redirectTime
	s.wake()
}

// tellDeparture writes the Redirect, which must follow all that the session has for the client.
func (s *Session) tellDeparture() {
	if !s.toldToDepart && len(s.frames) == 0 && s.openTasks == 0 && s.link.Err() == nil {
		s.toldToDepart = true
		s.link.Write(protocol.Append(nil, s.departing))
	}
}

// turnAway is for a Hello at a node that is draining.
func (s *Session) turnAway(now time.Duration) {
	node := s.loop.node
	if node.cluster == nil {
		s.refuseHello(fault.New(fault.Closed, "the server is shutting down"))
	} else if address, found := node.cluster.Quieter(0, 1); found {
		s.sendOn(now, address)
	} else {
		s.refuseHello(fault.New(fault.Unreachable, "the server is restarting"))
	}
}
