// Package room is the replicated state machine of one room.
//
// The server turns a peer's Ops into Changes, which it checks, orders and
// applies (Decide, Admit, Remove). Clients apply the same Changes and decide
// nothing. A snapshot is the State in one piece.
package room

import (
	"time"
	"unique"

	"github.com/tandem/tandem/internal/wire"
)

// Ids come from one counter for each room, so none is ever reused.
type (
	PeerID   uint64
	PlayerID uint64
	ObjectID uint64
)

// HostRole stands for whoever is host, as an object's owner.
const HostRole PeerID = 0

// State is everything that a room's peers agree on.
type State struct {
	Header
	Props   Table[Property]
	Peers   Roster[PeerID, Peer]
	Players Roster[PlayerID, Player]
	Objects Roster[ObjectID, Object]
	Claims  Table[Claim]
	Placed  Table[Placement]

	// Bequest is the server's alone: it is in no snapshot, and does not count in Size.
	Bequest Bequest

	// Creator is the account whose slots the room is saved to. It is the server's alone too.
	Creator string

	// Work counts, in entries looked at, what decisions have cost beyond their ops.
	// It is not replicated.
	Work int

	listed  Table[listedKey]
	errands errands

	absent    absentees
	keepsakes []keepsake
	// lasting is set once the room was loaded or saved. Only then is progress given back.
	lasting bool

	// undo is the journal of the update being decided, if journaling.
	undo       []func()
	journaling bool
}

// Header is the part of a State that has a fixed size.
type Header struct {
	Name, Code string
	Settings
	// Epoch rises when a room comes back from a crash, Term with each
	// appointment of a host, and Round with each NextRound.
	Epoch, Term, Round uint64
	// Host is zero while no peer is fit.
	Host PeerID
	// LastID is the highest id issued.
	LastID uint64

	size   int
	rounds streak
}

// A Peer is one client in the room.
type Peer struct {
	ID   PeerID
	Name string
	// Account is the same each time that a player comes.
	Account string
	// Players is empty for a spectator, and for a Headless host.
	Players  []PlayerID
	Headless bool
	// Away is set while its connection is lost and its seat is held.
	Away bool
	Sight
}

// Spectates reports whether the peer can only watch and talk.
func (p *Peer) Spectates() bool { return len(p.Players) == 0 && !p.Headless }

// A Player is one seat.
type Player struct {
	ID    PlayerID
	Peer  PeerID
	Name  string
	Props Table[Property]
	// seat is the position among its peer's players that it came in at. It is not replicated.
	seat int
}

// An Object is a thing with an owner, properties and a stream.
type Object struct {
	ID    ObjectID
	Owner PeerID
	// Generation starts at 1, and rises whenever another peer gets to write.
	Generation uint64
	Stream     Sample
	// Slot indexes the server's stream tables. It is not replicated.
	Slot int
	// small holds a short stream value in the same cache lines.
	small [40]byte

	Traits
	Props Table[Property]

	moves streak
}

// SetStream replaces the stream's value with a copy of sample's, in place.
func (o *Object) SetStream(sample *Sample) {
	buffer := o.Stream.Value[:0]
	if len(sample.Value) <= len(o.small) && cap(buffer) <= 2*len(o.small) {
		buffer = o.small[:0]
	}
	o.Stream = *sample
	o.Stream.Value = append(buffer, sample.Value...)
}

// Traits are what an object is given when it is spawned.
type Traits struct {
	Kind string
	// Zone is empty for an object whose stream everybody gets.
	Zone string
	// Key is set for an object that is placed in a level.
	Key string
	// Keep passes the object to the host's role when its owner leaves.
	Keep     bool
	Locked   bool
	PerRound bool
}

// A Sample is one value of a stream.
type Sample struct {
	// Value is empty until the stream is first written.
	Value []byte
	// Sequence orders the values of one generation.
	Sequence uint64
	// Written is the room time of the owner's write.
	Written time.Duration
	// Arrived is when this copy got the value, on its own clock. It is not
	// replicated.
	Arrived time.Duration
}

// A Property is a value with the rules that it was written under.
type Property struct {
	Value    []byte
	PerRound bool
	// Listed shows a property of the room in the lobby.
	Listed bool
	// A Counter holds a whole number from Min to Max. Any peer with players may
	// add to a Shared one.
	Counter, Shared bool
	Min, Max        int64
}

// A Field is a property with its key.
type Field struct {
	Key string
	Property
}

// A Claim is a key's winner.
type Claim struct {
	Player PlayerID
	// Held ends the claim when the player leaves.
	Held     bool
	PerRound bool
}

// A Placement remembers that a key was spawned, after the object is gone too.
type Placement struct {
	Object   ObjectID
	PerRound bool
}

// A Target names a holder of properties. The zero Target is the room.
type Target struct {
	Player PlayerID
	Object ObjectID
}

// Writer is the peer that may write o now, or zero if there is none.
func (s *State) Writer(o *Object) PeerID {
	if o.Owner == HostRole {
		return s.Host
	}
	return o.Owner
}

// Spectators counts the peers that only watch.
func (s *State) Spectators() int { return s.without(false) }

// HasHeadless reports whether a headless peer is in the room.
func (s *State) HasHeadless() bool { return s.without(true) > 0 }

// without counts the peers with no player that are headless, or that are not.
// Spectators cannot fill a room so that its host does not get in.
func (s *State) without(headless bool) int {
	count := 0
	for peer := range s.Peers.All() {
		if len(peer.Players) == 0 && peer.Headless == headless {
			count++
		}
	}
	return count
}

// Size is what the limit on a room's state counts.
func (s *State) Size() int { return s.size }

// Properties returns nil if the target does not exist.
func (s *State) Properties(t Target) *Table[Property] {
	switch {
	case t.Player != 0:
		if player := s.Players.Get(t.Player); player != nil {
			return &player.Props
		}
	case t.Object != 0:
		if object := s.Objects.Get(t.Object); object != nil {
			return &object.Props
		}
	default:
		return &s.Props
	}
	return nil
}

func (t *Traits) layout(c *wire.Codec) {
	c.Flags(&t.Keep, &t.Locked, &t.PerRound)
	if c.Text(&t.Kind); c.Reading() {
		// Many objects have few kinds, and a stream's is compared with each value.
		t.Kind = unique.Make(t.Kind).Value()
	}
	c.Text(&t.Key)
	c.Text(&t.Zone)
}

// Counters are of fixed width, so that a snapshot does not grow with age.
func (s *Sample) layout(c *wire.Codec) {
	if c.Bytes(&s.Value); len(s.Value) > 0 {
		wire.Fixed(c, &s.Sequence)
		c.Time(&s.Written)
	}
}

func (p *Property) layout(c *wire.Codec) {
	c.Flags(&p.PerRound, &p.Listed, &p.Counter, &p.Shared)
	if p.Counter {
		c.Int(&p.Min)
		c.Int(&p.Max)
	}
	c.Bytes(&p.Value)
}

// Layout codes the field.
func (f *Field) Layout(c *wire.Codec) {
	c.Text(&f.Key)
	f.layout(c)
}

func (k *Claim) layout(c *wire.Codec) {
	c.Flags(&k.Held, &k.PerRound)
	wire.Uint(c, &k.Player)
}

func (t *Target) layout(c *wire.Codec) {
	wire.Uint(c, &t.Player)
	wire.Uint(c, &t.Object)
	c.Require(t.Player == 0 || t.Object == 0)
}
