package protocol

import (
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/wire"
)

// A Mode says how a Join finds its room.
type Mode uint8

// The modes.
const (
	JoinExisting Mode = iota
	JoinOrCreate
	Create
	QuickJoin
)

// mostInJoin bounds a Join's lists, since its frame is long enough for a save.
const mostInJoin = 1 << 18

// Join asks to enter a room.
type Join struct {
	ID    RequestID
	Visit Visit
	Mode  Mode
	// Room is a name or a code. Create without one names the room by its code.
	Room, Password string
	// Players has a name for each seat, and none for a spectator.
	Players []string
	// Headless asks for no seat and the host's role.
	Headless bool
	// Filter is for QuickJoin.
	Filter []Condition
	// Settings and Fields are for a room that gets created.
	Settings room.Settings
	Fields   []room.Field
	// A room that gets created starts from this player's slot Load, or from Saved, if one is set.
	Load  string
	Saved []byte
}

// Type implements Message.
func (*Join) Type() Type { return TypeJoin }

func (j *Join) layout(c *wire.Codec) {
	wire.Uint(c, &j.ID)
	wire.Uint(c, &j.Visit)
	wire.Uint(c, &j.Mode)
	c.Flags(&j.Headless)
	c.Text(&j.Room)
	c.Text(&j.Password)
	wire.List(c, &j.Players, mostInJoin, func(name *string, c *wire.Codec) { c.Text(name) })
	wire.List(c, &j.Filter, mostInJoin, (*Condition).Layout)
	j.Settings.Layout(c)
	wire.List(c, &j.Fields, mostInJoin, (*room.Field).Layout)
	c.Text(&j.Load)
	c.Bytes(&j.Saved)
}

// A Condition tests a listed property: that it equals Value, or, if Value is
// empty, that it is a number from Min to Max.
type Condition struct {
	Key      string
	Value    []byte
	Min, Max float64
}

// Layout codes the condition.
func (k *Condition) Layout(c *wire.Codec) {
	c.Text(&k.Key)
	if c.Bytes(&k.Value); len(k.Value) == 0 {
		c.Float(&k.Min)
		c.Float(&k.Max)
	}
}

// List asks for a page of the room list. It is answered by a Page.
type List struct {
	ID RequestID
	// Watch asks for another Page whenever this one changes, until Unwatch.
	Watch bool
	// Joinable leaves out rooms that are full or closed.
	Joinable bool
	// After is zero, or the Next of the page before.
	After uint64
	// Size is the most rooms to give; zero is as many as the limit allows.
	Size   int
	Filter []Condition
}

// Type implements Message.
func (*List) Type() Type { return TypeList }

func (l *List) layout(c *wire.Codec) {
	wire.Uint(c, &l.ID)
	c.Flags(&l.Watch, &l.Joinable)
	wire.Uint(c, &l.After)
	wire.Uint(c, &l.Size)
	wire.List(c, &l.Filter, anyCount, (*Condition).Layout)
}

// Unwatch ends the watch that a List began.
type Unwatch struct{ List RequestID }

// Type implements Message.
func (*Unwatch) Type() Type { return TypeUnwatch }

func (u *Unwatch) layout(c *wire.Codec) { wire.Uint(c, &u.List) }

// Page is rooms, oldest first.
type Page struct {
	ID RequestID
	// Next is zero on the last page.
	Next  uint64
	Rooms []Listing
}

// Type implements Message.
func (*Page) Type() Type { return TypePage }

func (p *Page) layout(c *wire.Codec) {
	wire.Uint(c, &p.ID)
	wire.Uint(c, &p.Next)
	wire.List(c, &p.Rooms, anyCount, func(l *Listing, c *wire.Codec) { c.Group(l.Layout) })
}

// A Listing is what the lobby shows of a room.
type Listing struct {
	// Serial numbers rooms in the order of their creation.
	Serial uint64
	// Unchanged stands for the listing with this serial on the watch's last page.
	Unchanged           bool
	Closed, HasPassword bool
	Name, Code          string
	Players, MaxPlayers int
	Fields              []room.Field
}

// Layout codes the listing.
func (l *Listing) Layout(c *wire.Codec) {
	wire.Uint(c, &l.Serial)
	if c.Flags(&l.Unchanged, &l.Closed, &l.HasPassword); l.Unchanged {
		return
	}
	c.Text(&l.Name)
	c.Text(&l.Code)
	wire.Uint(c, &l.Players)
	wire.Uint(c, &l.MaxPlayers)
	wire.List(c, &l.Fields, anyCount, (*room.Field).Layout)
}
