package session

import (
	"errors"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/udp"
)

const (
	// redialPause keeps a route that fails at once from being dialled in a loop.
	redialPause = time.Second
)

// A connector is how a session gets its links.
type connector struct {
	whereabouts
	// pinned is set if the user's address has a key, and redirected while a link is ending for that.
	pinned, redirected bool
	race               *race
	// heardAt is when the session's node was last heard.
	heardAt, redialAt time.Duration
	grace             time.Duration
	transport         string
	// past is the counters of the links before this one.
	past lane.Stats
}

// Dial starts to connect.
func (c *Core) Dial(now time.Duration, address string, locate Locator) {
	place, err := locate(address)
	if err != nil {
		c.Fail(err)
		return
	}
	c.locate, c.here, c.entry, c.pinned, c.heardAt = locate, &place, &place, place.Pin != nil, now
}

// Drop breaks the link as a fault of the network would.
func (c *Core) Drop() {
	if c.link != nil {
		c.link.Close(fault.New(fault.Unreachable, "the connection was dropped"))
		c.stirred = true
	}
}

// Reconnecting reports whether the session has had a link and is dialling another.
func (c *Core) Reconnecting() bool {
	return c.err == nil && c.hello.Link > 0 && (c.link == nil || c.race != nil)
}

// connect dials while there is no link, or the link is silent. A silent link is
// kept meanwhile, since a stalled network often comes back by itself.
func (c *Core) connect(now time.Duration, out lane.Output) (deadline time.Duration) {
	if c.link != nil {
		c.noteHeard()
		if quietAt := c.link.HeardAt() + protocol.Patience; now < quietAt {
			c.stopDialling()
			return quietAt
		}
	}
	if c.here == nil {
		return lane.Never
	}
	if c.race == nil {
		if now < c.redialAt {
			return c.redialAt
		}
		c.race, c.redialAt = newRace(c.places(), c.transport), now+redialPause
	}
	deadline = c.race.advance(now, out)
	if race := c.race; race.over {
		c.race = nil
		c.finishRace(now, race, out)
		return max(c.redialAt, now)
	}
	return deadline
}

func (c *Core) finishRace(now time.Duration, r *race, out lane.Output) {
	switch resuming := c.hello.Link > 0; {
	case r.link != nil:
		c.adopt(now, r, out)
	case resuming && r.err.Code == fault.WrongKey && !c.pinned:
		c.Fail(fault.New(fault.Expired, "the server has restarted, and this session is gone; connect again"))
	case !resuming || r.err.Code != fault.Unreachable && r.err.Code != fault.LimitReached:
		c.Fail(r.err)
	case now >= c.giveUpAt():
		c.Fail(fault.New(fault.Unreachable, "the connection was lost, and could not be made again: %v", r.err))
	}
}

// A node that only points the way is no sign that the session lives.
func (c *Core) noteHeard() {
	if c.welcomed {
		c.heardAt = c.link.HeardAt()
	}
}

func (c *Core) giveUpAt() time.Duration { return c.heardAt + protocol.Patience + c.grace }

func (c *Core) stopDialling() {
	if c.race != nil {
		c.race.cancel()
		c.race = nil
	}
}

// adopt starts or resumes the session on a new link. All that the server has not
// confirmed follows the Hello at once, and it skips what it has.
func (c *Core) adopt(now time.Duration, r *race, out lane.Output) {
	c.dropLink(now, out)
	c.link, c.transport, c.here = r.link, r.won.Name(), r.won.place
	c.packets, _ = r.link.(packetLink)
	if key := r.link.ServerKey(); key != (udp.PublicKey{}) {
		c.here.Pin = &key
	}
	c.hello.Link++
	c.hello.Sent, c.hello.Received, c.hello.Skipped = now, c.tally.Count(), c.log.First()
	c.hello.Queued = c.log.End()
	c.link.Write(protocol.Append(nil, &c.hello))
	c.log.Replay(c.link)
}

func (c *Core) dropLink(now time.Duration, out lane.Output) {
	if c.link == nil {
		return
	}
	c.noteHeard()
	c.Drop()
	c.link.Flush(now, c, out)
	c.past = c.Stats()
	c.link, c.packets, c.welcomed, c.assembler = nil, nil, false, protocol.Assembler{}
	c.redirected = false
}

// linkEnded ends the session, unless it was the network that ended the link.
func (c *Core) linkEnded(now time.Duration, out lane.Output) {
	if err := c.link.Err(); c.err != nil || !c.redirected && !errors.Is(err, fault.Unreachable) {
		c.Fail(fault.From(err, fault.Closed))
	} else {
		c.dropLink(now, out)
	}
}

// Transport is the name of the route that the last link took.
func (c *Core) Transport() string { return c.transport }

// Stats describes the link. Its counters include those of earlier links.
func (c *Core) Stats() lane.Stats {
	if c.link == nil {
		return c.past
	}
	s := c.link.Stats()
	s.BytesSent += c.past.BytesSent
	s.BytesReceived += c.past.BytesReceived
	s.PacketsSent += c.past.PacketsSent
	s.PacketsReceived += c.past.PacketsReceived
	s.DatagramsDropped += c.past.DatagramsDropped
	return s
}
