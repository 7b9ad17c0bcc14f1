package bridge

import "github.com/tandem/tandem/internal/room"

// AuthorityOf returns the Authority of a *tandem.Room.
var AuthorityOf func(room any) Authority

// PayloadBytes is the longest payload that Cast never splits between UDP packets, on
// either hop. It fits beside any ack.
const PayloadBytes = 980

// Authority is what package authority needs of a room beyond its Netcode.
//
// Payloads are the netcode's own messages: raw bytes with no name, which never reach
// a game's handlers. They count against the usual limits, and one that is too large is
// a tandem.Refused event. No method keeps the bytes that it is given, or is part of a
// Room.Update.
type Authority interface {
	Netcode
	// Term rises with each appointment of a host.
	Term() uint64
	// Replaying reports whether the room is a recording's, which sends nothing.
	Replaying() bool

	// Cast sends a payload unreliably. It leaves at the next Flush or Poll.
	Cast(to room.PeerID, payload []byte)
	// Tell sends a payload reliably and in order; but as with any message, a peer that
	// gets a Reset has missed some. A peer that has left is no error.
	Tell(to room.PeerID, payload []byte)
	// OnPayload has f called inside Poll, or a replay's Advance. The bytes are f's
	// until it returns.
	OnPayload(f func(from room.PeerID, payload []byte)) (remove func())

	// Recorded says whether the server records this room, and whether this client does.
	Recorded() (byServer, here bool)
	// Film adds a payload to those recordings, reliably and in order, and sends it to no
	// peer. Only the host's counts. In a replay it comes to OnPayload, from that host.
	Film(payload []byte)

	// Bequeath leaves the server the host's opaque hand-over, in place of the last one.
	// It is refused (not_host) from anyone but the host of the present term. Done, which
	// may be nil, is called inside Poll or at once. There is no Refused event.
	Bequeath(state []byte, done func(error))
	// Inheritance is the hand-over that was there when this peer was last appointed, or
	// nil. It stays until this peer bequeaths or loses the role.
	Inheritance() []byte
	// BeforeParting has f called just before this peer's Leave, Close or HandOver request
	// is made, so that a last Bequeath precedes it.
	BeforeParting(f func()) (remove func())
}
