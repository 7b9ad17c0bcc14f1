// Package limits holds every limit that an operator can change, with its
// default and the name that errors and the configuration file give it.
package limits

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tandem/tandem/internal/fault"
)

// A Limit is one of the things that a server bounds. Its number is on the wire,
// so new ones go at the end.
type Limit uint8

// The limits. Their names and defaults are in the table below.
const (
	RoomPlayers Limit = iota
	PeerPlayers
	RoomSpectators
	NameLength
	PropertyBytes
	ValueDepth
	MessageBytes
	StreamBytes
	UnreliableBytes
	RoomObjects
	RoomClaims
	RoomBytes
	UpdateBytes
	UpdateChanges
	PeerRequestRate
	PeerByteRate
	HostRequestRate
	HostByteRate
	BacklogBytes
	TotalBacklogBytes
	Sessions
	Rooms
	AddressSessions
	SessionGuesses
	AddressGuesses
	ListingBytes
	HandshakeRate
	AddressHandshakeRate
	PendingHandshakes
	SendQueueBytes
	SessionLists
	PageRooms
	FilterConditions
	HostMessageBytes
	PeerZones
	GraceSeconds
	LingerSeconds
	EmptyRooms
	HandOverBytes
	StoreRequests
	StoreRequestRate
	PlayerSaves
	AbsentPlayers
	AppBoards
	BoardScores
	PageScores
	GhostBytes
	TotalRoomBytes

	Count
)

const (
	kib = 1 << 10
	mib = 1 << 20
)

var table = [Count]struct {
	name          string
	initial, most int
}{
	RoomPlayers:          {"room_players", 256, 4096},
	PeerPlayers:          {"peer_players", 8, 64},
	RoomSpectators:       {"room_spectators", 64, 4096},
	NameLength:           {"name_length", 64, 256},
	PropertyBytes:        {"property_bytes", 64 * kib, 16 * mib},
	ValueDepth:           {"value_depth", 32, 128},
	MessageBytes:         {"message_bytes", 256 * kib, 16 * mib},
	StreamBytes:          {"stream_bytes", 900, 900}, // a value must fit one packet
	UnreliableBytes:      {"unreliable_bytes", 16 * kib, 32 * kib},
	RoomObjects:          {"room_objects", 10_000, 100_000},
	RoomClaims:           {"room_claims", 100_000, 10_000_000},
	RoomBytes:            {"room_bytes", 8 * mib, 256 * mib},
	UpdateBytes:          {"update_bytes", mib, 32 * mib},
	UpdateChanges:        {"update_changes", 4096, 65_536},
	PeerRequestRate:      {"peer_requests_per_second", 2000, 10_000_000},
	PeerByteRate:         {"peer_bytes_per_second", mib, 256 * mib},
	HostRequestRate:      {"host_requests_per_second", 20_000, 10_000_000},
	HostByteRate:         {"host_bytes_per_second", 16 * mib, 256 * mib},
	BacklogBytes:         {"backlog_bytes", 4 * mib, 256 * mib},
	TotalBacklogBytes:    {"total_backlog_bytes", 1024 * mib, 1<<31 - 1},
	Sessions:             {"sessions", 20_000, 1_000_000},
	Rooms:                {"rooms", 10_000, 1_000_000},
	AddressSessions:      {"address_sessions", 256, 1_000_000},
	SessionGuesses:       {"session_guesses_per_minute", 10, 1_000_000},
	AddressGuesses:       {"address_guesses_per_minute", 60, 1_000_000},
	ListingBytes:         {"listing_bytes", 2 * kib, 64 * kib},
	HandshakeRate:        {"handshakes_per_second", 2000, 1_000_000},
	AddressHandshakeRate: {"address_handshakes_per_second", 50, 1_000_000},
	PendingHandshakes:    {"pending_handshakes", 4096, 1_000_000},
	SendQueueBytes:       {"send_queue_bytes", 16 * mib, 256 * mib},
	SessionLists:         {"session_lists", 4, 64},
	PageRooms:            {"page_rooms", 100, 1000},
	FilterConditions:     {"filter_conditions", 16, 64},
	HostMessageBytes:     {"host_message_bytes", 2 * mib, 128 * mib},
	PeerZones:            {"peer_zones", 64, 1024},
	GraceSeconds:         {"grace_seconds", 600, 86_400},
	LingerSeconds:        {"linger_seconds", 3600, 30 * 86_400},
	EmptyRooms:           {"empty_rooms", 1000, 1_000_000},
	HandOverBytes:        {"hand_over_bytes", mib, 32 * mib},
	StoreRequests:        {"store_requests", 16, 1024},
	StoreRequestRate:     {"store_requests_per_minute", 600, 1_000_000},
	PlayerSaves:          {"player_saves", 100, 100_000},
	AbsentPlayers:        {"absent_players", 1024, 100_000},
	AppBoards:            {"app_boards", 10_000, 1_000_000},
	BoardScores:          {"board_scores", 1_000_000, 100_000_000},
	PageScores:           {"page_scores", 100, 1000},
	GhostBytes:           {"ghost_bytes", 256 * kib, 16 * mib},
	TotalRoomBytes:       {"total_room_bytes", 2000 * mib, 1<<31 - 1},
}

// String is the limit's name.
func (l Limit) String() string { return table[l].name }

// Most is the highest value that the limit can be given.
func (l Limit) Most() int { return table[l].most }

// A Set has a value for each limit.
type Set [Count]int

// Defaults returns the limits of a server that was not told otherwise.
func Defaults() *Set {
	var s Set
	for l := range Count {
		s[l] = table[l].initial
	}
	return &s
}

// Changed returns the defaults with some limits changed, by name.
func Changed(changes map[string]int) (*Set, error) {
	s := Defaults()
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if err := s.Change(name, changes[name]); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Change gives the limit with this name a new value.
func (s *Set) Change(name string, value int) error {
	for l := range Count {
		if l.String() != name {
			continue
		}
		if value < 1 || value > l.Most() {
			return fmt.Errorf("limit %s is %d, but must be from 1 to %d", name, value, l.Most())
		}
		s[l] = value
		return nil
	}
	return fmt.Errorf("there is no limit named %q; docs/limits.md lists them", name)
}

// Exceeded returns the error for passing l. The formatted text says what did.
func (s *Set) Exceeded(l Limit, code fault.Code, format string, args ...any) *fault.Error {
	detail := fmt.Sprintf("%s; the limit %s is %d", fmt.Sprintf(format, args...), l, s[l])
	return &fault.Error{Code: code, Detail: detail, Limit: l.String()}
}
