package room

import (
	"cmp"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
)

// New returns a room with no peers. The lobby gives it its name and code.
func New(l *limits.Set, settings Settings, fields []Field) (*State, *fault.Error) {
	if err := checkMaxPlayers(l, settings.MaxPlayers); err != nil {
		return nil, err
	}
	if !settings.valid() {
		return nil, fault.New(fault.BadRequest, "the send rate is %d, but must be from 1 to %d a second", settings.SendRate, maxSendRate)
	}
	if err := settings.checkTimes(l); err != nil {
		return nil, err
	}
	if err := checkFields(l, fields); err != nil {
		return nil, err
	}
	s := &State{Header: Header{Settings: settings, Epoch: 1, Round: 1}}
	for _, field := range fields {
		putEntry(s, &s.Props, field.Key, field.Property)
		s.relist(field.Key)
	}
	if s.size > l[limits.RoomBytes] {
		return nil, l.Exceeded(limits.RoomBytes, fault.LimitReached, "the room's state would have %d bytes", s.size)
	}
	return s, s.checkListing(l)
}

func (s Settings) checkTimes(l *limits.Set) *fault.Error {
	switch {
	case s.Grace < 0 || s.Linger < 0:
		return fault.New(fault.BadRequest, "the grace (%v) and the time to linger (%v) cannot be negative", s.Grace, s.Linger)
	case s.Grace.Seconds() > float64(l[limits.GraceSeconds]):
		return l.Exceeded(limits.GraceSeconds, fault.TooLarge, "the room would hold seats for %v", s.Grace)
	case s.Linger.Seconds() > float64(l[limits.LingerSeconds]):
		return l.Exceeded(limits.LingerSeconds, fault.TooLarge, "the room would linger for %v", s.Linger)
	case s.HostLoss > CloseRoom:
		return fault.New(fault.BadRequest, "this server does not know policy %d for the loss of a host", s.HostLoss)
	}
	return nil
}

// A Party is a peer that wants to enter, with a name for each of its players.
type Party struct {
	// Account is the id by which the server knows the player.
	Account  string
	Name     string
	Players  []string
	Headless bool
}

// Admit adds a peer with all its players or none. The first
// change is a Joined.
func (s *State) Admit(l *limits.Set, party Party) ([]Change, *fault.Error) {
	players := party.Players
	switch seated := s.Players.Len(); {
	case s.Closed && !party.Headless:
		return nil, fault.New(fault.RoomClosed, "room %q is closed to new peers", s.Name)
	case len(players) == 0 && s.without(party.Headless) >= l[limits.RoomSpectators]:
		return nil, l.Exceeded(limits.RoomSpectators, fault.RoomFull, "room %q has %d spectators or headless hosts", s.Name, s.without(party.Headless))
	case len(players) > 0 && seated >= s.MaxPlayers:
		return nil, s.errFull()
	case seated+len(players) > s.MaxPlayers:
		return nil, fault.New(fault.RoomFull, "room %q has no room for %d more (%d of %d players)", s.Name, len(players), seated, s.MaxPlayers)
	}
	joined := &Joined{Peer: PeerID(s.LastID + 1), Name: party.Name, Account: party.Account, Headless: party.Headless}
	for i, name := range players {
		joined.Seats = append(joined.Seats, Seat{PlayerID(s.LastID + 2 + uint64(i)), cmp.Or(name, party.Name)})
	}
	d := decision{State: s}
	d.commit(joined)
	peer := s.Peers.Get(joined.Peer)
	d.welcome(peer.Players...)
	d.returnKeepsakes(peer)
	if s.Host == 0 && s.eligible(peer) {
		d.appoint(joined.Peer)
	}
	s.absent.trim(l, s.size)
	return d.Changes, nil
}

func (s *State) errFull() *fault.Error {
	return fault.New(fault.RoomFull, "room %q is full (%d of %d players)", s.Name, s.Players.Len(), s.MaxPlayers)
}

// Remove takes a peer out, and appoints the next host if it was the host.
func (s *State) Remove(id PeerID, fitness Fitness) []Change {
	d := decision{State: s}
	if s.Host == id {
		var next PeerID
		if best, _ := s.bestHost(fitness, id); best != nil {
			next = best.ID
		}
		d.appoint(next)
	}
	d.dismiss(&Left{Peer: id})
	return d.Changes
}

// SetAway notes that a peer has gone away, or is back.
func (s *State) SetAway(id PeerID, away bool) []Change {
	d := decision{State: s}
	d.commit(&Presence{id, away})
	return d.Changes
}

// dismiss removes a peer that is not the host, with what was tied to it.
func (d *decision) dismiss(left *Left) {
	d.Work += d.Objects.Len()
	for object := range d.Objects.All() {
		switch {
		case object.Owner != left.Peer:
		case object.Keep:
			if object.Locked {
				d.commit(&Locked{Object: object.ID})
			}
			d.move(object, HostRole, 0)
		default:
			d.commit(&Despawned{Object: object.ID})
		}
	}
	d.releaseHeld(d.Peers.Get(left.Peer).Players...)
	d.seeOff(d.Peers.Get(left.Peer).Players...)
	d.commit(left)
}

// releaseHeld frees the claims that end with these players.
func (d *decision) releaseHeld(players ...PlayerID) {
	d.Work += d.Claims.Len()
	for key, claim := range d.Claims.All() {
		if claim.Held && slices.Contains(players, claim.Player) {
			d.commit(&Released{key})
		}
	}
}
