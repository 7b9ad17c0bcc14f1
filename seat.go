package tandem

import "github.com/tandem/tandem/internal/room"

// AddPlayer seats one more player on this peer, as when a friend picks up a pad. With
// no name, it has the client's. A spectator that does so is one no longer. It fails with
// [ErrRoomFull], [ErrRoomClosed], or [ErrLimitReached] if the peer has all that it may.
func (r *Room) AddPlayer(name string) *RequestFor[Player] {
	return requestFor(r, nil, &room.AddPlayer{Name: name}, func(id int64) Player { return Player{r, PlayerID(id)} })
}

// Leave gives up the player's seat, with its properties and its [Held] claims. Objects are
// the peer's, and stay. A peer can remove its own players, and the host any. For a peer's
// last player it fails with [ErrConflict]: use [Room.Leave] or [Room.Kick].
func (p Player) Leave() *Request { return p.holding().request(nil, &room.RemovePlayer{Player: p.id}) }
