// Package lobby is the directory of a node's rooms: it finds, names and lists
// them. Every loop uses the one Directory, which has a lock and no clock.
//
// It only points the way. The room's own loop decides a join, and keeps the
// room's entry in step, so the two cannot disagree about seats.
package lobby

import (
	"crypto/sha256"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// An App is one game, by id and version.
type App struct{ ID, Version string }

// An Entry is one room in the directory.
type Entry struct {
	// Loop is the loop that owns the room.
	Loop int

	app      App
	serial   uint64
	hidden   bool
	password [sha256.Size]byte
	listing  *Listing
	// spectators is for quick joins; lists do not show it.
	spectators int
}

// All versions of an app share its names, so that a player with the wrong one is
// told so, and does not sit alone in a twin of the room.
type roomName struct{ app, folded string }

// A shelf is the rooms of one version of an app, oldest first.
type shelf struct {
	entries  []*Entry
	revision uint64
}

// A Directory is the rooms of one node.
type Directory struct {
	limits *limits.Set

	mu      sync.Mutex
	random  *rand.Rand
	names   map[roomName]*Entry // by name, and by code
	shelves map[App]*shelf
	rooms   int
	// serial numbers both rooms and revisions.
	serial  uint64
	guesses guesses
}

// NewDirectory returns an empty directory. random must be unpredictable, since
// it makes join codes.
func NewDirectory(l *limits.Set, random *rand.Rand) *Directory {
	return &Directory{limits: l, random: random, names: map[roomName]*Entry{}, shelves: map[App]*shelf{}}
}

// Rooms is the number of rooms.
func (d *Directory) Rooms() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.rooms
}

// Add enters a new room that Find did not find, and gives state its name and
// code. It returns nil and no error if Find would now find one after all.
func (d *Directory) Add(now time.Duration, s *Seeker, join *protocol.Join, loop int, state *room.State) (*Entry, *fault.Error) {
	search := newSearch(join)
	listing := newListing(state)

	d.mu.Lock()
	defer d.mu.Unlock()
	if found, err := d.find(now, s, search); found != nil || err != nil {
		return nil, err
	}
	d.missed(now, s, search)
	if d.rooms >= d.limits[limits.Rooms] {
		return nil, d.limits.Exceeded(limits.Rooms, fault.LimitReached, "the server has %d rooms", d.rooms)
	}
	for state.Code == "" || d.names[roomName{s.App.ID, name.Fold(state.Code)}] != nil {
		state.Code = name.NewCode(d.random)
	}
	if state.Name = search.spelling; state.Name == "" {
		state.Name = state.Code
	}

	d.rooms++
	d.serial++
	entry := &Entry{Loop: loop, app: s.App, serial: d.serial, password: hashPassword(join.Password)}
	d.names[roomName{s.App.ID, name.Fold(state.Name)}] = entry
	d.names[roomName{s.App.ID, name.Fold(state.Code)}] = entry
	if d.shelves[s.App] == nil {
		d.shelves[s.App] = new(shelf)
	}
	d.shelves[s.App].entries = append(d.shelves[s.App].entries, entry)
	d.show(entry, listing, state)
	return entry, nil
}

// Update brings a room's entry into step with its state, and with its new
// password if there is one.
func (d *Directory) Update(entry *Entry, state *room.State, password *string) {
	listing := newListing(state)
	d.mu.Lock()
	defer d.mu.Unlock()
	if password != nil {
		entry.password = hashPassword(*password)
	}
	d.show(entry, listing, state)
}

func (d *Directory) show(entry *Entry, listing *Listing, state *room.State) {
	listing.Serial, listing.Name, listing.Code = entry.serial, state.Name, state.Code
	entry.spectators = state.Spectators()
	if entry.listing != nil && entry.hidden == state.Hidden && reflect.DeepEqual(entry.listing.Listing, listing.Listing) {
		return
	}
	entry.listing, entry.hidden = listing, state.Hidden
	d.serial++
	d.shelves[entry.app].revision = d.serial
}

// Remove takes a room out.
func (d *Directory) Remove(entry *Entry) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.rooms--
	delete(d.names, roomName{entry.app.ID, name.Fold(entry.listing.Name)})
	delete(d.names, roomName{entry.app.ID, name.Fold(entry.listing.Code)})
	shelf := d.shelves[entry.app]
	i := shelf.after(entry.serial - 1)
	shelf.entries = slices.Delete(shelf.entries, i, i+1)
	d.serial++
	if shelf.revision = d.serial; len(shelf.entries) == 0 {
		delete(d.shelves, entry.app)
	}
}

// after is the index of the first entry whose serial is higher.
func (s *shelf) after(serial uint64) int {
	i, _ := slices.BinarySearchFunc(s.entries, serial, func(e *Entry, serial uint64) int {
		if e.serial <= serial {
			return -1
		}
		return 1
	})
	return i
}
