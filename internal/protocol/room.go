package protocol

import (
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/wire"
)

// A Visit numbers a session's joins. Unreliable frames carry it, so that a late
// one from the last room is not taken for this room's.
type Visit uint32

// Entered answers a Join that succeeded.
type Entered struct {
	ID      RequestID
	Created bool
	Peer    room.PeerID
	// Origin is the server's clock at room time zero, and Beat its clock at beat
	// number zero.
	Origin, Beat time.Duration
	State        *room.State
}

// Type implements Message.
func (*Entered) Type() Type { return TypeEntered }

func (e *Entered) layout(c *wire.Codec) {
	wire.Uint(c, &e.ID)
	c.Flags(&e.Created)
	wire.Uint(c, &e.Peer)
	c.Time(&e.Origin)
	c.Time(&e.Beat)
	layoutSnapshot(c, &e.State)
	c.Require(e.State.Peers.Get(e.Peer) != nil)
}

func layoutSnapshot(c *wire.Codec, state **room.State) {
	if c.Reading() {
		*state = new(room.State)
	}
	c.Group((*state).Layout)
}

// Reset replaces the state of a peer that fell too far behind, or whose room has come back from a crash.
type Reset struct {
	// Decided is the last request that the snapshot reflects. Those up to it that
	// are still open will get no answer.
	Decided RequestID
	State   *room.State
	// Crashed says that the session was lost: no request up to Decided gets a Reply either.
	Crashed bool
}

// Type implements Message.
func (*Reset) Type() Type { return TypeReset }

func (r *Reset) layout(c *wire.Codec) {
	wire.Uint(c, &r.Decided)
	layoutSnapshot(c, &r.State)
	c.LaterFlags(&r.Crashed)
}

// Leave asks to leave the room.
type Leave struct{ ID RequestID }

// Type implements Message.
func (*Leave) Type() Type { return TypeLeave }

func (l *Leave) layout(c *wire.Codec) { wire.Uint(c, &l.ID) }

// Removed tells a peer that it is no longer in the room.
type Removed struct {
	// Decided and Crashed are as in Reset. With Crashed, the client may be in no room.
	Decided RequestID
	Crashed bool
	// Err is nil if the peer asked to leave.
	Err *fault.Error
}

// Type implements Message.
func (*Removed) Type() Type { return TypeRemoved }

func (r *Removed) layout(c *wire.Codec) {
	wire.Uint(c, &r.Decided)
	layoutError(c, &r.Err)
	c.Flags(&r.Crashed)
}

// Update asks to change the room.
type Update struct {
	ID RequestID
	room.Update
	// Needs is earlier updates whose unconfirmed changes this one was built on, in
	// rising order. If any of them was refused, so is this.
	Needs []RequestID
}

// Type implements Message.
func (*Update) Type() Type { return TypeUpdate }

func (u *Update) layout(c *wire.Codec) {
	wire.Uint(c, &u.ID)
	wire.Uint(c, &u.Term)
	wire.Uint(c, &u.Round)
	wire.List(c, &u.Ops, anyCount, room.LayoutOp)
	wire.List(c, &u.Needs, anyCount, func(id *RequestID, c *wire.Codec) { wire.Uint(c, id) })
}

// Commit is changes that happened as one step.
type Commit struct {
	// By is the peer whose update made them, or zero.
	By      room.PeerID
	Changes []room.Change
}

// Type implements Message.
func (*Commit) Type() Type { return TypeCommit }

func (m *Commit) layout(c *wire.Codec) {
	wire.Uint(c, &m.By)
	wire.List(c, &m.Changes, anyCount, room.LayoutChange)
}

// Cast is an unreliable message on its way to the server.
type Cast struct {
	Visit Visit
	Round uint64
	room.Send
}

// Type implements Message.
func (*Cast) Type() Type { return TypeCast }

func (m *Cast) layout(c *wire.Codec) {
	wire.Uint(c, &m.Visit)
	wire.Uint(c, &m.Round)
	m.Layout(c)
}

// Delivered is an unreliable message on its way from the server.
type Delivered struct {
	Visit Visit
	room.Sent
}

// Type implements Message.
func (*Delivered) Type() Type { return TypeDelivered }

func (m *Delivered) layout(c *wire.Codec) {
	wire.Uint(c, &m.Visit)
	m.Layout(c)
}

// LongestRequest is the length of the longest frame of a type that a server reads.
// One value of the largest size always fits, whatever the limits were changed to.
func LongestRequest(l *limits.Set, t Type) int {
	const framing = 16 << 10
	switch t {
	case TypeBequeath:
		return l[limits.HandOverBytes] + framing
	case TypeJoin:
		return LongestRequest(l, TypeUpdate) + room.LongestSave(l)
	}
	if t == TypeSubmit {
		return l[limits.GhostBytes] + framing
	}
	return max(l[limits.UpdateBytes], l[limits.MessageBytes]+framing, l[limits.PropertyBytes]*2+framing)
}

// RequestTooLong is the error for a frame that is over LongestRequest.
func RequestTooLong(l *limits.Set, t Type, length uint64) *fault.Error {
	limit := limits.UpdateBytes
	switch t {
	case TypeBequeath:
		limit = limits.HandOverBytes
	case TypeJoin:
		limit = limits.RoomBytes
	}
	if t == TypeSubmit {
		limit = limits.GhostBytes
	}
	return l.Exceeded(limit, fault.TooLarge, "the request has %d bytes", length)
}
