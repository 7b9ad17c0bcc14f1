package room

import (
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
		return nil, fault.New(fault.BadRequest, "the send rate is %d, but must be from 1 to %d a second", settings.SendRate, MaxSendRate)
	}
	if err := checkFields(l, fields); err != nil {
		return nil, err
	}
	s := &State{Header: Header{Settings: settings, Epoch: 1, Round: 1}}
	for _, field := range fields {
		putEntry(s, &s.Props, field.Key, field.Property)
	}
	if s.size > l[limits.RoomBytes] {
		return nil, l.Exceeded(limits.RoomBytes, fault.LimitReached, "the room's state would have %d bytes", s.size)
	}
	return s, s.checkListing(l)
}

// Admit adds a peer with a player for each name, all of them or none. The first
// change is a Joined.
func (s *State) Admit(l *limits.Set, peerName string, players []string) ([]Change, *fault.Error) {
	switch seated := s.Players.Len(); {
	case s.Closed:
		return nil, fault.New(fault.RoomClosed, "room %q is closed to new peers", s.Name)
	case len(players) == 0 && s.Spectators() >= l[limits.RoomSpectators]:
		return nil, l.Exceeded(limits.RoomSpectators, fault.RoomFull, "room %q has %d spectators", s.Name, s.Spectators())
	case len(players) > 0 && seated >= s.MaxPlayers:
		return nil, fault.New(fault.RoomFull, "room %q is full (%d of %d players)", s.Name, seated, s.MaxPlayers)
	case seated+len(players) > s.MaxPlayers:
		return nil, fault.New(fault.RoomFull, "room %q has no room for %d more (%d of %d players)", s.Name, len(players), seated, s.MaxPlayers)
	}
	joined := &Joined{Peer: PeerID(s.LastID + 1), Name: peerName}
	for i, name := range players {
		joined.Seats = append(joined.Seats, Seat{PlayerID(s.LastID + 2 + uint64(i)), name})
	}
	d := decision{State: s}
	d.commit(joined)
	if s.Host == 0 && len(players) > 0 {
		d.appoint(joined.Peer)
	}
	return d.Changes, nil
}

// Remove takes a peer out. If it was the host, the next is the fit peer that
// comes first by the order better, and the longest present among equals.
func (s *State) Remove(id PeerID, better func(a, b PeerID) bool) []Change {
	d := decision{State: s}
	if s.Host == id {
		var next PeerID
		for peer := range s.Peers.All() {
			if peer.ID != id && len(peer.Players) > 0 && (next == 0 || better(peer.ID, next)) {
				next = peer.ID
			}
		}
		d.appoint(next)
	}
	d.dismiss(&Left{Peer: id})
	return d.Changes
}

// appoint starts a term. The role's objects start a generation with it, which
// is what refuses the old host's late stream values.
func (d *decision) appoint(host PeerID) {
	d.commit(&Appointed{Host: host, Term: d.Term + 1})
	for object := range d.Objects.All() {
		if object.Owner == HostRole {
			d.move(object, HostRole, 0)
		}
	}
}

// dismiss removes a peer that is not the host, with what was tied to it.
func (d *decision) dismiss(left *Left) {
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
	players := d.Peers.Get(left.Peer).Players
	for key, claim := range d.Claims.All() {
		if claim.Held && slices.Contains(players, claim.Player) {
			d.commit(&Released{key})
		}
	}
	d.commit(left)
}
