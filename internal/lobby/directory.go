// Package lobby is the directory of rooms: it finds, names and lists
// them. Every loop uses the one Directory, which has a lock and no clock.
//
// It only points the way. The room's own loop decides a join, and keeps the
// room's entry in step, so the two cannot disagree about seats.
package lobby

import (
	"cmp"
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

// Elsewhere stands for the loop of a room that does not run on this node.
const Elsewhere = -1

// An Entry is one room in the directory.
type Entry struct {
	listing *Listing
	// loop owns the room, on node.
	loop                     int
	node                     NodeID
	hidden, dormant, removed bool
	// spectators is for quick joins; lists do not show it.
	spectators int

	app      App
	slot     Slot
	serial   uint64
	password Password
}

// Slot is where the store has the room.
func (e *Entry) Slot() Slot { return e.slot }

// App is the room's.
func (e *Entry) App() App { return e.app }

// All versions of an app share its names, so that a player with the wrong one is
// told so, and does not sit alone in a twin of the room.
type roomName struct{ app, folded string }

// A shelf is the rooms of one version of an app, oldest first.
type shelf struct {
	entries  []*Entry
	revision uint64
	census   census
}

// A Directory is the rooms that one node knows of.
type Directory struct {
	limits  *limits.Set
	regions Regions

	mu      sync.Mutex
	random  *rand.Rand
	names   map[roomName]*Entry // by name, and by code
	shelves map[App]*shelf
	// rooms counts those that run here.
	rooms int
	// serial numbers both rooms and revisions.
	serial  uint64
	guesses guesses
}

// NewDirectory returns an empty directory. random must be unpredictable, since
// it makes join codes.
func NewDirectory(l *limits.Set, random *rand.Rand, regions Regions) *Directory {
	return &Directory{limits: l, regions: regions, random: random, names: map[roomName]*Entry{}, shelves: map[App]*shelf{}}
}

// Rooms is the number of rooms that run here.
func (d *Directory) Rooms() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.rooms
}

// Add enters a new room that Find did not find, and gives state its name and
// code. It returns nil and no error if Find would now find one after all.
func (d *Directory) Add(now time.Duration, s *Seeker, join *protocol.Join, loop int, state *room.State) (*Entry, *fault.Error) {
	search, summary := newSearch(join), Summarise(s.App, state)
	listing := newListing(summary.Listing)

	d.mu.Lock()
	defer d.mu.Unlock()
	if ok, err := d.christen(now, s, search, state); !ok {
		return nil, err
	}
	d.rooms++
	d.serial++
	entry := &Entry{loop: loop, app: s.App, serial: d.serial, password: HashPassword(join.Password)}
	listing.Name, listing.Code = state.Name, state.Code
	d.insert(entry, listing, summary)
	return entry, nil
}

// Propose is Add for a node with a store, which decides: it enters nothing.
func (d *Directory) Propose(now time.Duration, s *Seeker, join *protocol.Join, state *room.State) (slot Slot, ok bool, err *fault.Error) {
	search := newSearch(join)
	d.mu.Lock()
	defer d.mu.Unlock()
	if ok, err = d.christen(now, s, search, state); ok {
		slot = d.slotFor(s.App, search, state.Code)
	}
	return slot, ok, err
}

func (d *Directory) christen(now time.Duration, s *Seeker, search search, state *room.State) (bool, *fault.Error) {
	if found, err := d.find(now, s, search); found != nil || err != nil {
		return false, err
	}
	d.missed(now, s, search)
	if d.rooms >= d.limits[limits.Rooms] {
		return false, d.limits.Exceeded(limits.Rooms, fault.LimitReached, "the server has %d rooms", d.rooms)
	}
	for taken := true; taken; {
		state.Code = name.NewCode(d.random)
		_, taken = d.regions.Abroad(state.Code)
		taken = taken || d.names[roomName{s.App.ID, name.Fold(state.Code)}] != nil
	}
	state.Name = cmp.Or(search.spelling, state.Code)
	return true, nil
}

func (d *Directory) insert(entry *Entry, listing *Listing, summary Summary) {
	d.names[roomName{entry.app.ID, name.Fold(listing.Name)}] = entry
	// Two nodes can draw one code in the same moment. It then stays with the first room.
	if code := (roomName{entry.app.ID, name.Fold(listing.Code)}); d.names[code] == nil {
		d.names[code] = entry
	}
	if d.shelves[entry.app] == nil {
		d.shelves[entry.app] = new(shelf)
	}
	shelf := d.shelves[entry.app]
	shelf.entries = slices.Insert(shelf.entries, shelf.after(entry.serial), entry)
	d.show(entry, listing, summary)
}

// Update brings a room's entry into step with its state, and with its new
// password if there is one.
func (d *Directory) Update(entry *Entry, state *room.State, password *string) {
	summary := Summarise(entry.app, state)
	listing := newListing(summary.Listing)
	d.mu.Lock()
	defer d.mu.Unlock()
	if password != nil {
		entry.password = HashPassword(*password)
	}
	if entry.loop != Elsewhere {
		d.show(entry, listing, summary)
	}
}

func (d *Directory) show(entry *Entry, listing *Listing, summary Summary) {
	listing.Serial, entry.spectators = entry.serial, summary.Spectators
	if entry.removed || entry.listing != nil && entry.hidden == summary.Hidden && reflect.DeepEqual(entry.listing.Listing, listing.Listing) {
		return
	}
	entry.listing, entry.hidden = listing, summary.Hidden
	d.revise(entry.app)
}

func (d *Directory) revise(app App) {
	d.serial++
	d.shelves[app].revision = d.serial
}

// Remove takes a room out, if it is in.
func (d *Directory) Remove(entry *Entry) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if entry.removed {
		return
	}
	d.detach(entry)
	entry.removed = true
	for _, spelling := range []string{entry.listing.Name, entry.listing.Code} {
		if key := (roomName{entry.app.ID, name.Fold(spelling)}); d.names[key] == entry {
			delete(d.names, key)
		}
	}
	shelf := d.shelves[entry.app]
	i := shelf.after(entry.serial - 1)
	i += slices.Index(shelf.entries[i:], entry)
	shelf.entries = slices.Delete(shelf.entries, i, i+1)
	if d.revise(entry.app); len(shelf.entries) == 0 {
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
