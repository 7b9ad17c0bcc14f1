// Package session is the client's half of a session: it keeps the connection,
// the clock and the streams going, and queues what comes for the game to poll.
// It does no I/O and knows nothing of the room's state.
package session

import (
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/clock"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/resend"
	"github.com/tandem/tandem/internal/room"
)

const (
	// Linger is the longest that closing waits for queued requests to arrive.
	Linger = 2 * time.Second
	// longestFrame holds the snapshot of the largest room that a server can allow.
	longestFrame = 1 << 30
)

// DefaultLimits stand in until the server has told its own.
var DefaultLimits = limits.Defaults()

// A Core is one session. One goroutine at a time may use it.
type Core struct {
	link Link
	// packets is link, if that lives on packets.
	packets packetLink
	err     *fault.Error
	// stirred is set when Advance has something to do before its last deadline.
	stirred bool
	// welcomed is set once the present link has had its Welcome.
	welcomed bool
	visit    protocol.Visit
	closeBy  time.Duration
	limits   *limits.Set
	activity

	sender    sender
	paths     *paths
	inbox     Inbox
	assembler protocol.Assembler
	clock     clock.Clock
	tally     resend.Tally
	log       resend.Log

	hello    protocol.Hello
	greeting Greeting
	connector
}

// New returns a session that starts once it is told to Dial.
func New(now time.Duration, hello protocol.Hello) Core {
	return Core{
		hello: hello, limits: DefaultLimits, closeBy: lane.Never, sender: sender{due: lane.Never},
		activity: activity{polledAt: now, sure: true}, connector: connector{grace: room.DefaultGrace},
	}
}

// Fail ends the session, unless it has ended.
func (c *Core) Fail(err *fault.Error) {
	if c.err == nil {
		c.err, c.stirred = err, true
	}
}

// Err is why the session ended, or nil.
func (c *Core) Err() *fault.Error { return c.err }

// Close ends the session once what was written has arrived, or after Linger.
func (c *Core) Close(now time.Duration) { c.closeBy, c.stirred = min(c.closeBy, now+Linger), true }

// Stirred reports whether Advance should be called before its deadline.
func (c *Core) Stirred() bool { return c.stirred }

// Receive takes one packet. Advance must follow.
func (c *Core) Receive(now time.Duration, from netip.AddrPort, packet []byte) {
	if c.paths != nil && c.paths.Receive(now, from, packet) {
		return
	}
	if c.race != nil {
		for _, attempt := range c.race.attempts {
			if a, ok := attempt.(packetAttempt); ok {
				a.Receive(now, from, packet)
			}
		}
	}
	if c.packets != nil {
		c.packets.Receive(now, from, packet, c)
	}
}

// Advance does what is due, and returns when to call it again.
func (c *Core) Advance(now time.Duration, out lane.Output) (deadline time.Duration) {
	if c.err == nil {
		deadline = c.connect(now, out)
	}
	if c.link != nil {
		c.readFrames(now)
	}
	if c.closeBy != lane.Never && (now >= c.closeBy || c.hello.Link == 0 || c.link != nil && c.link.Unacked() == 0) {
		c.Fail(fault.New(fault.Closed, "the client is closed"))
	}
	if c.paths != nil {
		deadline = min(deadline, c.advancePaths(now, out))
	}
	if c.link != nil {
		if c.err != nil {
			c.link.Close(c.err)
		}
		if deadline = min(deadline, c.link.Flush(now, c, out)); c.link.Err() != nil {
			c.linkEnded(now, out)
			deadline = now
		}
	}
	if c.stirred = false; c.err != nil {
		c.stopDialling()
		return lane.Never
	}
	// What is overdue is waiting for the link, whose deadline covers it.
	for _, due := range [...]time.Duration{c.sender.due, c.pingDeadline(now), c.tally.Deadline(), c.closeBy} {
		if due > now {
			deadline = min(deadline, due)
		}
	}
	return deadline
}

// readFrames moves whole frames to the inbox. When the game lets it fill up, the
// rest stays in the link and slows the server down.
func (c *Core) readFrames(now time.Duration) {
	for c.err == nil && !c.redirected && !c.assembler.Idle(c.link) && !c.inbox.full() {
		frame, ok, err := c.assembler.Next(c.link, longestFrame)
		switch {
		case err != nil || frame.Oversized > 0:
			c.Fail(ErrMalformed(frame.Type))
		case !ok:
			return
		case frame.Type == protocol.TypeRedirect:
			c.takeRedirect(now, frame)
		case c.welcomed && frame.Type == protocol.TypeNodes:
			c.takeNodes(frame)
		case c.welcomed && frame.Type == protocol.TypeIntroduce:
			c.takeIntroduction(now, frame)
			c.tally.Take(now, len(frame.Body))
		case c.welcomed:
			c.noteTaken(frame.Type)
			c.inbox.addFrame(frame)
			c.tally.Take(now, len(frame.Body))
		default:
			c.takeWelcome(now, frame)
		}
	}
}

// ErrMalformed is the error for a frame from the server that makes no sense.
func ErrMalformed(t protocol.Type) *fault.Error {
	return fault.New(fault.Protocol, "the server sent a malformed frame of type %d", t)
}

func (c *Core) takeWelcome(now time.Duration, frame protocol.Frame) {
	var welcome protocol.Welcome
	if frame.Type != protocol.TypeWelcome || frame.Decode(&welcome) != nil {
		c.Fail(ErrMalformed(frame.Type))
		return
	}
	if c.arrive(&welcome); c.hello.Link > 1 {
		c.sure = false
		if c.sender.outbox.LoseAll(); c.sender.outbox.Len() > 0 {
			c.sender.due = min(c.sender.due, now)
		}
	}
	c.welcomed, c.inbox.Welcomed, c.hello.Resumes = true, true, true
	if welcome.Limits != *c.limits {
		changed := welcome.Limits
		c.limits = &changed
	}
	c.clock.Observe(now, welcome.Pong)
	c.greeting = Greeting{welcome.Account, welcome.Region, welcome.Regions}
}

// A Greeting is what the last Welcome said of the player and the deployment.
type Greeting struct {
	Account, Region string
	Regions         []protocol.Region
}

// Greeting is zero until the server has accepted the client.
func (c *Core) Greeting() Greeting { return c.greeting }

// SetToken replaces the login token of later Hellos.
func (c *Core) SetToken(token string) { c.hello.Login = token }

// Token is the login token.
func (c *Core) Token() string { return c.hello.Login }

// Limits are the server's, or the defaults until it has said. They never change
// in place.
func (c *Core) Limits() *limits.Set { return c.limits }

// Write queues a frame on the ordered lane, and keeps the slice.
func (c *Core) Write(frame []byte) *fault.Error {
	// The log also holds what has arrived and is not worth confirming yet.
	queued := c.log.Bytes() - resend.PromptBytes
	if c.link != nil {
		queued = max(queued, c.link.Unacked())
	}
	switch {
	case c.err != nil:
		return c.err
	case queued > 0 && queued+len(frame) > c.limits[limits.SendQueueBytes]:
		return c.limits.Exceeded(limits.SendQueueBytes, fault.LimitReached, "%d bytes are waiting to be sent; send less, or wait for answers", queued)
	case c.link != nil:
		c.link.Write(frame)
		c.stirred = true
	}
	c.log.Add(frame)
	c.noteWritten(frame)
	return nil
}

// Cast queues a frame on the unreliable lane.
func (c *Core) Cast(now time.Duration, frame []byte) {
	if c.link != nil {
		c.link.SendDatagram(now, frame)
		c.stirred = true
	}
}

// ServerTime is the estimate of the server's clock. It never runs backwards.
func (c *Core) ServerTime(now time.Duration) time.Duration { return c.clock.Now(now) }
