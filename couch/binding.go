package couch

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tandem/tandem"
)

// A Binding keeps a peer's players the same as a couch's. It has charge of all of them.
type Binding struct {
	couch *Couch
	room  *tandem.Room
	pairs []pair
	// asking is set while a request is open. With one at a time, each is made on the confirmed state.
	asking bool
	// colourless is set once the room has refused a colour for good, as at its limit of claims.
	colourless bool
	refusal    error
}

type pair struct {
	player *Player
	seat   tandem.Player
}

// Names has a name for each player, for [tandem.RoomOptions.Players], so that the
// whole couch gets into a room or none of it: "Ada", "Ada 2" and so on.
func (c *Couch) Names(name string) []string {
	var names []string
	for _, p := range c.players {
		names = append(names, p.nameAfter(name))
	}
	return names
}

func (p *Player) nameAfter(name string) string {
	switch {
	case p.number == 0:
		return name
	case name == "":
		name = "Player"
	}
	return fmt.Sprintf("%.24s %d", name, p.number+1)
}

// Bind seats a couch in a room. Its players take the seats that the peer has, in order.
func Bind(c *Couch, room *tandem.Room) *Binding {
	b := &Binding{couch: c, room: room}
	b.pairUp()
	return b
}

// Sync asks for seats for those who have dropped in, and gives up those of the rest. Call it
// each frame, after Poll and [Couch.Update]. A player whom the room refuses, or whom the host
// removes, is dropped out. The error tells of a refusal, once, and the binding goes on.
// A spectator is left alone until it calls [tandem.Room.AddPlayer] itself.
func (b *Binding) Sync() error {
	if !b.asking && b.room.Err() == nil && b.room.Me().Exists() {
		b.pairUp()
		b.ask()
	}
	for _, p := range b.pairs {
		p.player.colour = Colour(b.room, p.seat)
	}
	err := b.refusal
	b.refusal = nil
	return err
}

// Player is who sits in a seat. It is nil for a seat on another peer.
func (b *Binding) Player(seat tandem.Player) *Player {
	if i := slices.IndexFunc(b.pairs, func(p pair) bool { return p.seat == seat }); i >= 0 {
		return b.pairs[i].player
	}
	return nil
}

// Seat is a player's seat. It does not exist until the room has given one.
func (b *Binding) Seat(player *Player) tandem.Player {
	if i := slices.IndexFunc(b.pairs, func(p pair) bool { return p.player == player }); i >= 0 {
		return b.pairs[i].seat
	}
	return tandem.Player{}
}

// Input is that of whoever sits in a seat, or else nothing.
func (b *Binding) Input(seat tandem.Player) Input {
	if player := b.Player(seat); player != nil {
		return player.input
	}
	return Input{}
}

func (b *Binding) onCouch(p *Player) bool { return slices.Contains(b.couch.players, p) }

// standing is the first player with no seat, or nil.
func (b *Binding) standing() *Player {
	for _, p := range b.couch.players {
		if !b.Seat(p).Exists() {
			return p
		}
	}
	return nil
}

// pairUp forgets the seats that are gone, and fills those that came with the join or in a Reset.
func (b *Binding) pairUp() {
	b.pairs = slices.DeleteFunc(b.pairs, func(p pair) bool {
		if !p.seat.Exists() {
			b.couch.Remove(p.player)
		}
		return !p.seat.Exists()
	})
	seats := b.room.Self().Players()
	if len(seats) == 1 && !b.onCouch(b.Player(seats[0])) {
		b.pairs = nil // a peer's last seat cannot be given up, so it passes on
	}
	for _, seat := range seats {
		if player := b.standing(); player != nil && b.Player(seat) == nil {
			b.pairs = append(b.pairs, pair{player, seat})
		}
	}
}

// ask makes the next request. Seats are freed first, so that a full room has one for a newcomer.
func (b *Binding) ask() {
	for _, seat := range b.room.Self().Players() {
		if !b.onCouch(b.Player(seat)) {
			b.asking = true
			seat.Leave().Then(func(error) { b.asking = false })
			return
		}
	}
	if player := b.standing(); player != nil {
		b.asking = true
		b.room.AddPlayer(player.nameAfter(b.room.Self().Name())).Then(func(seat tandem.Player, err error) { b.seated(player, seat, err) })
		return
	}
	for i := 0; i < len(b.pairs) && !b.asking && !b.colourless; i++ {
		if request := keepColour(b.room, b.pairs[i].seat); request != nil {
			b.asking = true
			request.Then(func(err error) { b.asking, b.colourless = false, errors.Is(err, tandem.ErrLimitReached) })
		}
	}
}

func (b *Binding) seated(player *Player, seat tandem.Player, err error) {
	b.asking = false
	switch {
	case err == nil:
		b.pairs = append(b.pairs, pair{player, seat})
	case b.room.Err() == nil && !errors.Is(err, tandem.ErrOutcomeUnknown) && b.onCouch(player) && len(b.couch.players) > 1:
		b.couch.Remove(player)
		b.refusal = fmt.Errorf("player %d cannot drop in: %w", player.number+1, err)
	}
}
