package room

import "github.com/tandem/tandem/internal/wire"

// Joined adds a peer and its players.
type Joined struct {
	Peer     PeerID
	Name     string
	Seats    []Seat
	Headless bool
	Account  string
}

// A Seat is a new player.
type Seat struct {
	Player PlayerID
	Name   string
}

func (j *Joined) layout(c *wire.Codec) {
	c.Flags(&j.Headless)
	wire.Uint(c, &j.Peer)
	c.Text(&j.Name)
	wire.List(c, &j.Seats, anyCount, func(seat *Seat, c *wire.Codec) {
		wire.Uint(c, &seat.Player)
		c.Text(&seat.Name)
	})
	c.LaterText(&j.Account)
}

func (j *Joined) apply(s *State) bool {
	if j.Peer == 0 || s.Peers.Get(j.Peer) != nil {
		return false
	}
	peer := &Peer{ID: j.Peer, Name: j.Name, Account: j.Account, Headless: j.Headless}
	enrol(s, &s.Peers, peer.ID, peer)
	for i, seat := range j.Seats {
		if seat.Player == 0 || s.Players.Get(seat.Player) != nil {
			return false
		}
		peer.Players = append(peer.Players, seat.Player)
		enrol(s, &s.Players, seat.Player, &Player{ID: seat.Player, Peer: j.Peer, Name: seat.Name, seat: i})
	}
	return true
}

// Left removes a peer and its players.
type Left struct {
	Peer   PeerID
	Kicked bool
	Reason string
}

func (l *Left) layout(c *wire.Codec) {
	c.Flags(&l.Kicked)
	wire.Uint(c, &l.Peer)
	c.Text(&l.Reason)
}

func (l *Left) apply(s *State) bool {
	peer := s.Peers.Get(l.Peer)
	if peer == nil {
		return false
	}
	for _, id := range peer.Players {
		strike(s, &s.Players, id, s.Players.Get(id))
	}
	strike(s, &s.Peers, peer.ID, peer)
	return true
}

// Presence says that a peer has gone away, or is back.
type Presence struct {
	Peer PeerID
	Away bool
}

func (p *Presence) layout(c *wire.Codec) {
	c.Flags(&p.Away)
	wire.Uint(c, &p.Peer)
}

func (p *Presence) apply(s *State) bool {
	peer := s.Peers.Get(p.Peer)
	if peer != nil {
		assign(s, &peer.Away, p.Away)
	}
	return peer != nil
}

// Appointed starts a term. Host is zero if no peer is fit.
type Appointed struct {
	Host PeerID
	Term uint64
}

func (a *Appointed) layout(c *wire.Codec) {
	wire.Uint(c, &a.Host)
	wire.Uint(c, &a.Term)
}

func (a *Appointed) apply(s *State) bool {
	s.Host, s.Term = a.Host, a.Term
	return a.Host == 0 || s.Peers.Get(a.Host) != nil
}
