package tandem

import (
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// RoomOptions say how to enter a room. The zero value seats one player, in a room
// of 8 that anybody can find.
type RoomOptions struct {
	// Players names this peer's players, for couch play. They all get a seat, or
	// none does. An empty name is the client's; no names is one player.
	Players []string
	// Spectator enters with no player.
	Spectator bool
	// Headless enters with no player, to be the host: it has the role whenever it is
	// fit. The client needs Options.HostKey.
	Headless bool
	// Password opens the room, or locks one that is created.
	Password string
	// Filter limits which rooms QuickJoin picks. A room that it creates gets the
	// properties that must be equal.
	Filter []Condition

	// The rest counts only if the room is created.

	// Load is one of this player's slots, for the room to start from. An empty slot is
	// [ErrNotFound]. Settings are not saved, and the save overrides With.
	Load string
	// Saved is like Load, for a file from [Room.Export] or [Client.ExportSave].
	Saved []byte
	// MaxPlayers is the number of seats.
	MaxPlayers int
	// Hidden keeps the room out of lists and quick joins.
	Hidden bool
	// AnyoneWrites lets every peer with a player set the room's properties.
	AnyoneWrites bool
	// With is the properties that the room starts with.
	With []Initial
	// SendRate is how often streams are sent in a second: 20 if zero, 240 at most.
	SendRate int
	// NoBeat has the server pass on each stream value at once. That saves a few
	// milliseconds, and costs a packet for each sender and receiver.
	NoBeat bool
	// Grace is how long the seat of a peer that is away is held; 30 s if zero.
	Grace time.Duration
	// Linger is how long the room outlives its last peer.
	Linger time.Duration
	// HostLoss is what the room does while it has no headless host.
	HostLoss HostLoss
	// DirectPaths lets peers that agree, by Options.DirectPaths, send streams and unreliable
	// messages straight to each other. A recorded room stays on the relay.
	DirectPaths bool
	// Record has the server record the room.
	Record bool
}

// A HostLoss is what a room does while it has no headless host.
type HostLoss uint8

// With the last two, no player is ever host.
const (
	// AppointPlayer makes a player's peer the host.
	AppointPlayer = HostLoss(room.AppointPlayer)
	// WaitForHost leaves the room with no host. Messages to the host wait.
	WaitForHost = HostLoss(room.WaitForHost)
	// CloseRoom ends the room when its last headless peer has left.
	CloseRoom = HostLoss(room.CloseRoom)
)

// Create creates a room and enters it as its host. A room with no name is named
// by its join code.
func (c *Client) Create(name string, options RoomOptions) *RequestFor[*Room] {
	return c.join(protocol.Create, name, options)
}

// Join enters the room with this name or join code. Letter case, Unicode form and
// outer spaces do not count.
func (c *Client) Join(nameOrCode string, options RoomOptions) *RequestFor[*Room] {
	return c.join(protocol.JoinExisting, nameOrCode, options)
}

// JoinOrCreate enters the room with this name, and creates it if there is none.
// However many do so at once, there is one room and one creator.
func (c *Client) JoinOrCreate(name string, options RoomOptions) *RequestFor[*Room] {
	return c.join(protocol.JoinOrCreate, name, options)
}

// QuickJoin enters the fullest open room that has enough seats and passes the
// filter, or creates one.
func (c *Client) QuickJoin(options RoomOptions) *RequestFor[*Room] {
	return c.join(protocol.QuickJoin, "", options)
}

// A pendingJoin has its Room already, to hold stream values that overtake the
// snapshot.
type pendingJoin struct {
	*protocol.Join
	room *Room
}

func (c *Client) join(mode protocol.Mode, name string, options RoomOptions) *RequestFor[*Room] {
	request := newRequestFor[*Room](c)
	join, err := options.join()
	switch {
	case c.joining != nil:
		err = fault.New(fault.BadRequest, "this client is joining a room already; wait for that to finish")
	case c.Room() != nil:
		err = fault.New(fault.BadRequest, "this client is in room %q; leave it first", c.room.Name())
	}
	if err != nil {
		request.request.finish(err)
		return request
	}

	core, _ := c.pump.Lock()
	join.ID, join.Visit, join.Mode, join.Room = c.nextID(), core.BeginVisit(), mode, name
	c.pump.Unlock()
	joined := &Room{client: c, visit: join.Visit}
	finish := func(_ []int64, err *Error) {
		if c.joining = nil; err == nil && joined.self == 0 {
			err = fault.New(fault.Protocol, "the server answered a join without a room")
		}
		if err == nil {
			request.result = joined
		}
		request.request.finish(err)
	}
	c.joining = &pendingJoin{join, joined}
	if err := c.ask(join, finish); err != nil {
		finish(nil, err)
	}
	return request
}

// joinAgain repeats a join that was lost in a crash, which has left the client in no room.
func (c *Client) joinAgain(lostThrough protocol.RequestID) {
	i := slices.IndexFunc(c.open, func(r openRequest) bool { return c.joining != nil && r.id == c.joining.ID })
	if i < 0 || c.open[i].id > lostThrough {
		return
	}
	finish := c.open[i].finish
	c.open, c.joining.ID = slices.Delete(c.open, i, i+1), c.nextID()
	if err := c.ask(c.joining.Join, finish); err != nil {
		finish(nil, err)
	}
}

func (o RoomOptions) join() (*protocol.Join, *Error) {
	switch {
	case o.MaxPlayers < 0 || o.SendRate < 0:
		return nil, fault.New(fault.BadRequest, "MaxPlayers (%d) and SendRate (%d) cannot be negative", o.MaxPlayers, o.SendRate)
	case (o.Spectator || o.Headless) && len(o.Players) > 0 || o.Spectator && o.Headless:
		return nil, fault.New(fault.BadRequest, "a peer has players, or is a spectator, or is headless")
	case o.Load != "" && o.Saved != nil:
		return nil, fault.New(fault.BadRequest, "a room starts from Load or from Saved, not from both")
	case o.Saved != nil && len(o.Saved) == 0:
		return nil, fault.New(fault.BadRequest, "the save is truncated: it has no bytes")
	case !o.Spectator && !o.Headless && len(o.Players) == 0:
		o.Players = []string{""}
	}
	join := &protocol.Join{
		Password: o.Password,
		Players:  o.Players,
		Headless: o.Headless,
		Load:     o.Load,
		Saved:    o.Saved,
		Settings: room.Settings{
			MaxPlayers: o.MaxPlayers, Hidden: o.Hidden, AnyoneWrites: o.AnyoneWrites, NoBeat: o.NoBeat, SendRate: o.SendRate,
			Grace: o.Grace, Linger: o.Linger, HostLoss: room.HostLoss(o.HostLoss), Record: o.Record, Direct: o.DirectPaths,
		},
	}
	var err *Error
	if join.Filter, err = conditions(o.Filter); err != nil {
		return nil, err
	}
	blueprint, err := blueprintOf(o.With, "")
	join.Fields = blueprint.Fields
	return join, err
}

func (c *Client) entered(m *protocol.Entered) bool {
	if c.joining == nil || c.joining.ID != m.ID || c.inRoom() {
		return false
	}
	r := c.joining.room
	r.state, r.self, r.created, r.origin, r.catchingUp = *m.State, m.Peer, m.Created, m.Origin, true
	core, now := c.pump.Lock()
	r.era = core.Era()
	r.frameTime = r.timeOn(core, now)
	core.Enter(m.Beat, m.State.Settings)
	r.direct = core.HasPaths()
	c.pump.Unlock()
	r.meet()
	c.room = r
	r.adoptStreams()
	c.answer(m.ID, nil, nil)
	return true
}
