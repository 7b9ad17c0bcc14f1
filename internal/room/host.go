package room

import (
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/wire"
)

// A HostLoss says what a room does without a headless host.
type HostLoss uint8

// The policies.
const (
	AppointPlayer HostLoss = iota
	WaitForHost
	CloseRoom
)

// A Fitness is the server's view of a peer as a host: whether it is responding,
// and how badly it is connected.
type Fitness func(PeerID) (fit bool, lag time.Duration)

func (s *State) eligible(peer *Peer) bool {
	return peer.Headless || len(peer.Players) > 0 && s.HostLoss == AppointPlayer
}

// bestHost ranks the eligible peers: fit first, then headless, then the best
// connected, then the longest present. It is nil if there is none.
func (s *State) bestHost(fitness Fitness, without PeerID) (best *Peer, fit bool) {
	var bestRank int
	var bestLag time.Duration
	for peer := range s.Peers.All() {
		if peer.ID == without || !s.eligible(peer) {
			continue
		}
		responds, lag := fitness(peer.ID)
		rank := 0
		if responds && !peer.Away {
			rank += 2
		}
		if peer.Headless {
			rank++
		}
		if best == nil || rank > bestRank || rank == bestRank && lag < bestLag {
			best, bestRank, bestLag = peer, rank, lag
		}
	}
	return best, bestRank >= 2
}

// Review replaces a host that is not fit, or is a player's while a headless peer
// is fit. An unfit host stays while there is nobody better.
func (s *State) Review(fitness Fitness) []Change {
	best, fit := s.bestHost(fitness, s.Host)
	if !fit {
		return nil
	}
	if host := s.Peers.Get(s.Host); host != nil {
		if responds, _ := fitness(host.ID); responds && (host.Headless || !best.Headless) {
			return nil
		}
	}
	d := decision{State: s}
	d.appoint(best.ID)
	return d.Changes
}

// appoint starts a term. The role's objects start a generation with it, which is
// what refuses the old host's late stream values.
func (d *decision) appoint(host PeerID) {
	d.Work += d.Objects.Len()
	d.commit(&Appointed{Host: host, Term: d.Term + 1})
	for object := range d.Objects.All() {
		if object.Owner == HostRole {
			d.move(object, HostRole, 0)
		}
	}
	d.Changes = append(d.Changes, d.Errands()...)
}

// HandOver passes the host's role to another peer.
type HandOver struct {
	alwaysWellFormed
	Peer PeerID
}

func (h *HandOver) layout(c *wire.Codec) { wire.Uint(c, &h.Peer) }

func (h *HandOver) decide(d *decision) *fault.Error {
	if err := d.requireHost("hand the role over"); err != nil {
		return err
	}
	peer, err := d.findPeer(h.Peer)
	switch {
	case err != nil || peer == d.sender:
		return err
	case !d.eligible(peer) || d.sender.Headless && !peer.Headless:
		return fault.New(fault.BadRequest, "peer %d cannot be host: a spectator never can, nor a player beside a headless host", peer.ID)
	case peer.Away:
		return fault.New(fault.Conflict, "peer %d is away", peer.ID)
	}
	d.appoint(peer.ID)
	return nil
}
