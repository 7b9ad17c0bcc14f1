package tandem

import (
	"iter"

	"github.com/tandem/tandem/internal/room"
)

// Claim claims a key for the player: an orb, a square, a seat on a mount. Exactly
// one claim of a key succeeds; the rest get [ErrTaken]. A peer claims for its own
// players, and the host for any.
func (p Player) Claim(key string, options ...ClaimOption) *Request {
	f := flagsOf(options)
	return p.holding().request(nil, &room.Stake{Key: key, Claim: room.Claim{Player: p.id, Held: f.has(held), PerRound: f.has(perRound)}})
}

// Release frees a key. The holder's peer or the host can.
func (r *Room) Release(key string) *Request { return r.request(nil, &room.Release{Key: key}) }

// Claimant returns the player who has a key. That player may have left.
func (r *Room) Claimant(key string) (player Player, claimed bool) {
	claim, claimed := r.state.Claims.Get(key)
	return Player{r, claim.Player}, claimed
}

// Claims yields every claimed key with its player.
func (r *Room) Claims() iter.Seq2[string, Player] {
	return func(yield func(string, Player) bool) {
		for key, claim := range r.state.Claims.All() {
			if !yield(key, Player{r, claim.Player}) {
				return
			}
		}
	}
}
