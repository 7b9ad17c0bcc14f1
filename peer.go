package tandem

import (
	"iter"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/room"
)

type (
	// A PeerID is a number from 1 to 2^53. In one room no two peers, players or objects ever share an id.
	PeerID = room.PeerID
	// A PlayerID is like a [PeerID].
	PlayerID = room.PlayerID
	// An ObjectID is like a [PeerID].
	ObjectID = room.ObjectID
)

// A Peer is one client in a room. Peers, players and objects are small handles
// that can be compared and used as map keys. One that no longer exists reads as
// empty, except in the events that tell of its end.
type Peer struct {
	room *Room
	id   PeerID
}

// Peer returns the handle for an id.
func (r *Room) Peer(id PeerID) Peer { return Peer{r, id} }

// Peers returns the room's peers, the longest present first.
func (r *Room) Peers() []Peer {
	peers := make([]Peer, 0, r.state.Peers.Len())
	for peer := range r.state.Peers.All() {
		peers = append(peers, Peer{r, peer.ID})
	}
	return peers
}

// ID is the peer's id.
func (p Peer) ID() PeerID { return p.id }

// Exists reports whether the peer is in the room.
func (p Peer) Exists() bool { return p.room != nil && p.room.state.Peers.Get(p.id) != nil }

// Name is the name that the peer connected with.
func (p Peer) Name() string { return p.data().Name }

// Account is the id by which the server knows who plays on the peer. It is the same in every
// room of the app, as long as [Options.Identity] or the login is, and is no secret.
func (p Peer) Account() string { return p.data().Account }

// Away reports whether the peer's connection is lost and its seat is being held.
func (p Peer) Away() bool { return p.data().Away }

// Headless reports whether the peer is a dedicated host.
func (p Peer) Headless() bool { return p.data().Headless }

// Players returns the peer's players. A spectator has none.
func (p Peer) Players() []Player {
	var players []Player
	for _, id := range p.data().Players {
		players = append(players, Player{p.room, id})
	}
	return players
}

// idIn is zero, which is nobody, for a peer of another room: its id may be
// somebody else's in r.
func (p Peer) idIn(r *Room) PeerID {
	if p.room != nil && r != nil && p.room.Code() == r.Code() && p.room.origin == r.origin {
		return p.id
	}
	return 0
}

func (p Peer) data() *room.Peer {
	if p.room == nil {
		return new(room.Peer)
	}
	return lookUp(&p.room.state.Peers, p.room.departed.peers, p.id)
}

// lookUp never returns nil.
func lookUp[K ~uint64, V any](present *room.Roster[K, V], departed map[K]*V, id K) *V {
	if item := present.Get(id); item != nil {
		return item
	}
	if item := departed[id]; item != nil {
		return item
	}
	return new(V)
}

// A Player is one seat in a room.
type Player struct {
	room *Room
	id   PlayerID
}

// Player returns the handle for an id.
func (r *Room) Player(id PlayerID) Player { return Player{r, id} }

// Players returns the room's players, the longest present first.
func (r *Room) Players() []Player {
	players := make([]Player, 0, r.state.Players.Len())
	for player := range r.state.Players.All() {
		players = append(players, Player{r, player.ID})
	}
	return players
}

// ID is the player's id.
func (p Player) ID() PlayerID { return p.id }

// Exists reports whether the player is in the room.
func (p Player) Exists() bool { return p.room != nil && p.room.state.Players.Get(p.id) != nil }

// Name is the player's name.
func (p Player) Name() string { return p.data().Name }

// Peer is the client that the player plays on.
func (p Player) Peer() Peer { return Peer{p.room, p.data().Peer} }

// Mine reports whether the player plays on this peer.
func (p Player) Mine() bool { return p.room != nil && p.data().Peer == p.room.self }

// Properties yields all of the player's properties.
func (p Player) Properties() iter.Seq2[string, Value] { return allProperties(p) }

func (p Player) data() *room.Player {
	if p.room == nil {
		return new(room.Player)
	}
	return lookUp(&p.room.state.Players, p.room.departed.players, p.id)
}

func (p Player) holding() holding {
	h := holding{room: p.room, target: room.Target{Player: p.id}, props: &p.data().Props}
	if p.id == 0 {
		h.err = fault.New(fault.NotFound, "there is no such player; a spectator has none")
	}
	return h
}
