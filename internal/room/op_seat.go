package room

import (
	"cmp"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/wire"
)

// AddPlayer gives the sender one more player. With no name, it has the peer's.
type AddPlayer struct{ Name string }

func (a *AddPlayer) layout(c *wire.Codec) { c.Text(&a.Name) }

// Check implements Op.
func (a *AddPlayer) Check(l *limits.Set) *fault.Error {
	return name.CheckOptional(l, "player's name", a.Name)
}

func (a *AddPlayer) decide(d *decision) *fault.Error {
	switch own := len(d.sender.Players); {
	case d.sender.Headless:
		return fault.New(fault.BadRequest, "a headless host has no players")
	case d.Closed:
		return fault.New(fault.RoomClosed, "room %q is closed to new players", d.Name)
	case own >= d.limits[limits.PeerPlayers]:
		return d.limits.Exceeded(limits.PeerPlayers, fault.LimitReached, "the peer has %d players", own)
	case d.Players.Len() >= d.MaxPlayers:
		return d.errFull()
	}
	player := PlayerID(d.LastID + 1)
	d.commit(&Seated{d.sender.ID, Seat{player, cmp.Or(a.Name, d.sender.Name)}})
	d.welcome(player)
	d.Results = append(d.Results, int64(player))
	if d.Host == 0 && d.eligible(d.sender) {
		d.appoint(d.sender.ID)
	}
	return nil
}

// RemovePlayer frees a seat, for its peer or the host. A peer keeps its last, so
// none ever becomes a spectator while it is host or owns objects, or beyond their limit.
type RemovePlayer struct {
	alwaysWellFormed
	Player PlayerID
}

func (r *RemovePlayer) layout(c *wire.Codec) { wire.Uint(c, &r.Player) }

func (r *RemovePlayer) decide(d *decision) *fault.Error {
	if err := d.actFor(r.Player); err != nil {
		return err
	}
	if peer := d.Peers.Get(d.Players.Get(r.Player).Peer); len(peer.Players) == 1 {
		return fault.New(fault.Conflict, "player %d is the last of peer %d, which must leave the room or be kicked instead", r.Player, peer.ID)
	}
	d.releaseHeld(r.Player)
	d.seeOff(r.Player)
	d.commit(&Unseated{r.Player})
	return nil
}

// Seated adds a player to a peer that is in the room.
type Seated struct {
	Peer PeerID
	Seat
}

func (a *Seated) layout(c *wire.Codec) {
	wire.Uint(c, &a.Peer)
	wire.Uint(c, &a.Player)
	c.Text(&a.Name)
}

func (a *Seated) apply(s *State) bool {
	peer := s.Peers.Get(a.Peer)
	if peer == nil || uint64(a.Player) <= s.LastID || s.Players.Get(a.Player) != nil {
		return false
	}
	seat := s.freeSeat(peer)
	assign(s, &peer.Players, append(slices.Clip(peer.Players), a.Player))
	enrol(s, &s.Players, a.Player, &Player{ID: a.Player, Peer: a.Peer, Name: a.Name, seat: seat})
	return true
}

// Unseated removes a player, whose peer stays.
type Unseated struct{ Player PlayerID }

func (u *Unseated) layout(c *wire.Codec) { wire.Uint(c, &u.Player) }

func (u *Unseated) apply(s *State) bool {
	player := s.Players.Get(u.Player)
	if player == nil {
		return false
	}
	peer := s.Peers.Get(player.Peer)
	if peer == nil {
		return false
	}
	assign(s, &peer.Players, slices.DeleteFunc(slices.Clone(peer.Players), func(id PlayerID) bool { return id == u.Player }))
	strike(s, &s.Players, u.Player, player)
	return true
}
