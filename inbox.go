package tandem

import (
	"github.com/tandem/tandem/internal/prefetch"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/session"
)

// readInbox applies what the pump has queued. It reports false if it stopped
// early, after a join or for a pause.
func (c *Client) readInbox() (finished bool) {
	if c.room != nil {
		c.room.catchUp()
		c.room.runErrands()
		c.room.reportProblems()
	}
	for len(c.inbox.Frames) > 0 && !c.paused {
		frame := c.inbox.Frames[0]
		c.inbox.Frames = c.inbox.Frames[1:]
		if !c.readFrame(frame) {
			c.fail(session.ErrMalformed(frame.Type))
		} else if frame.Type == protocol.TypeEntered {
			return false
		}
	}
	if c.paused {
		return false
	}
	c.inbox.Frames = nil
	// Streams come last, when the objects and owners that they follow are known.
	room := c.room
	if c.joining != nil {
		room = c.joining.room
	}
	if room != nil {
		room.retryHeld()
		room.prefetchObjects(c.inbox.Values)
	}
	for i := 0; room != nil && i < len(c.inbox.Values) && c.inbox.Visit == room.visit; i++ {
		room.takeValue(&c.inbox.Values[i])
	}
	// A program with no frames may not poll again until something else comes.
	if c.room != nil {
		c.room.settleProvisional()
		c.room.pollHandlers.call(struct{}{})
		c.room.reportProblems()
	}
	return true
}

func (c *Client) readFrame(frame protocol.Frame) (wellFormed bool) {
	switch frame.Type {
	case protocol.TypeAnswer:
		return read(frame, func(m *protocol.Answer) bool {
			if c.answer(m.ID, m.Results, m.Err); c.inRoom() {
				c.room.runErrands()
			}
			return true
		})
	case protocol.TypeEntered:
		return read(frame, c.entered)
	case protocol.TypeInherited:
		return read(frame, c.inherit)
	case protocol.TypeReply:
		return read(frame, c.replied)
	case protocol.TypePage:
		return read(frame, c.paged)
	case protocol.TypeCommit:
		return c.inRoom() && read(frame, c.room.commit)
	case protocol.TypeReset:
		return c.inRoom() && read(frame, c.room.reset)
	case protocol.TypeRemoved:
		return read(frame, c.removed)
	case protocol.TypeRedirect:
		c.renewWatches()
	case protocol.TypeCast:
		if c.inRoom() {
			c.room.takeDirectCast(frame)
		}
	case protocol.TypeDelivered:
		if payload, ok := protocol.ReadPayload(frame); ok && c.inRoom() {
			c.room.takePayload(payload)
			return true
		}
		return !c.inRoom() || read(frame, c.room.delivered)
	}
	return true
}

func (c *Client) removed(m *protocol.Removed) bool {
	if c.inRoom() {
		c.room.end(m.Err)
	} else if !m.Crashed {
		return false
	}
	if m.Crashed {
		c.joinAgain(m.Decided)
	}
	c.abandon(m.Decided, m.Crashed)
	return true
}

func (c *Client) inRoom() bool { return c.room != nil && !c.room.ended }

func read[M any, P interface {
	*M
	protocol.Message
}](frame protocol.Frame, handle func(P) bool) bool {
	message := P(new(M))
	return frame.Decode(message) == nil && handle(message)
}

// prefetchObjects has the first values' objects come into the cache side by side. A game's frame pushes them out.
func (r *Room) prefetchObjects(values []protocol.StreamValue) {
	const most = 32
	for i := range min(len(values), most) {
		prefetch.Value(r.state.Objects.Get(values[i].Object))
	}
}
