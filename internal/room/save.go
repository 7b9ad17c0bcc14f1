package room

import (
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
)

// MaySave refuses all but the host, in the term that it knew of.
func (s *State) MaySave(from PeerID, term uint64) *fault.Error {
	if from != s.Host || term != s.Term {
		return fault.New(fault.NotHost, "only the host (peer %d) can save the room", s.Host)
	}
	return nil
}

// Save returns the room as it is at this room time, as a file for Load. From now on,
// players who come back get their progress back.
func (s *State) Save(l *limits.Set, at time.Duration) []byte {
	s.lasting = true
	s.Work += (s.size + s.absent.bytes) / entryOverhead
	f := saveFile{
		at: at, round: s.Round, lastID: s.LastID, creator: s.Creator,
		fields: fieldsOf(&s.Props), players: s.everyPlayer(l), handOver: s.Bequest.State,
	}
	for object := range s.Objects.All() {
		if object.Keep || object.Owner == HostRole {
			f.objects = append(f.objects, s.saveObject(object))
		}
	}
	for key, claim := range s.Claims.All() {
		if !claim.Held {
			f.claims = append(f.claims, Claimed{key, claim})
		}
	}
	for key, placement := range s.Placed.All() {
		f.placed = append(f.placed, savedPlacement{key, placement})
	}
	return f.encode(s.size + s.absent.bytes + len(f.handOver))
}

// everyPlayer is the table of absentees as it would be if all left now.
func (s *State) everyPlayer(l *limits.Set) []absentee {
	table, progress := absentees{slices.Clone(s.absent.list), s.absent.bytes}, s.withProgress()
	for player := range s.Players.All() {
		s.note(&table, player, progress)
	}
	table.trim(l, 0)
	players := make([]absentee, len(table.list))
	for i, a := range table.list {
		players[i] = absentee{identity: a.identity, ids: a.ids, fields: a.fieldsIn(s.Round)}
	}
	return players
}

func (s *State) saveObject(o *Object) savedObject {
	saved := savedObject{id: o.ID, Blueprint: Blueprint{o.Traits, fieldsOf(&o.Props), o.Stream}}
	if owner := s.Peers.Get(o.Owner); owner != nil {
		// A lock ends with its owner's stay.
		saved.creators = owner.Account == s.Creator
		saved.Locked = o.Locked && saved.creators
	}
	return saved
}
