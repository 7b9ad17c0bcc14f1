package tandemtest

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/tandem/tandem/internal/room"
)

// A statement is one part of a room's state. It is put into words only if it differs.
type statement struct {
	about string
	id    uint64
	key   string
	value any
}

func (s statement) String() string {
	text := s.about
	if s.id != 0 {
		text += fmt.Sprint(" ", s.id)
	}
	if s.key != "" {
		text += fmt.Sprintf(" %q", s.key)
	}
	return fmt.Sprintf("%s = %+v", text, s.value)
}

// describe lists all that peers must agree on, apart from streams.
func describe(s *room.State) []statement {
	all := []statement{
		{about: "host", value: s.Host}, {about: "term", value: s.Term}, {about: "round", value: s.Round},
		{about: "epoch", value: s.Epoch}, {about: "settings", value: s.Settings},
	}
	all = describeTable(all, "room property", 0, &s.Props)
	for peer := range s.Peers.All() {
		all = append(all, statement{about: "peer", id: uint64(peer.ID), value: fmt.Sprintf("%+v", *peer)})
	}
	for player := range s.Players.All() {
		all = append(all, statement{about: "player", id: uint64(player.ID), value: player.Name})
		all = describeTable(all, "property of player", uint64(player.ID), &player.Props)
	}
	for object := range s.Objects.All() {
		type tenure struct {
			Owner      room.PeerID
			Generation uint64
			room.Traits
		}
		all = append(all, statement{about: "object", id: uint64(object.ID), value: tenure{object.Owner, object.Generation, object.Traits}})
		all = describeTable(all, "property of object", uint64(object.ID), &object.Props)
	}
	all = describeTable(all, "claim", 0, &s.Claims)
	return describeTable(all, "placed object", 0, &s.Placed)
}

func describeTable[V any](all []statement, about string, id uint64, table *room.Table[V]) []statement {
	for key, value := range table.All() {
		all = append(all, statement{about, id, key, value})
	}
	return all
}

func firstDifference(own, servers []statement) error {
	for i := range max(len(own), len(servers)) {
		switch {
		case i == len(own):
			return fmt.Errorf("it lacks %v", servers[i])
		case i == len(servers):
			return fmt.Errorf("only it has %v", own[i])
		case !reflect.DeepEqual(own[i], servers[i]):
			return fmt.Errorf("it has %v, and the server %v", own[i], servers[i])
		}
	}
	return nil
}

// compareStreams covers those that a peer has in sight or writes.
func compareStreams(own, server *room.State, self room.PeerID) error {
	for object := range server.Objects.All() {
		mine := own.Objects.Get(object.ID)
		if mine == nil || !server.Peers.Get(self).Covers(object.Zone) && server.Writer(object) != self {
			continue
		}
		if !bytes.Equal(mine.Stream.Value, object.Stream.Value) {
			return fmt.Errorf("the stream of %s %d is %x, and the server's %x", object.Kind, object.ID, mine.Stream.Value, object.Stream.Value)
		}
	}
	return nil
}
