package lobby

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/wire"
)

// With a store, the directory mirrors the rooms of every node. Those that run here are
// attached, and their own loops keep them exact.

// A NodeID names one run of a server. Zero is none.
type NodeID uint32

// A Summary is what every node knows of a room.
type Summary struct {
	App        App
	Listing    protocol.Listing
	Hidden     bool
	Spectators int
}

// Summarise describes a room. The listing has no serial.
func Summarise(app App, state *room.State) Summary {
	return Summary{App: app, Hidden: state.Hidden, Spectators: state.Spectators(), Listing: protocol.Listing{
		Name: state.Name, Code: state.Code, Closed: state.Closed, HasPassword: state.HasPassword,
		Players: state.Players.Len(), MaxPlayers: state.MaxPlayers, Fields: state.Listed(),
	}}
}

// A Slot is what a room's creation is decided on: of the nodes that want one slot, one gets it.
type Slot struct {
	App string
	// Name is folded. A room that has only a code has a Family instead, and follows the
	// newest room of that family. Quick joins with one filter share a family.
	Name, Family string
	After        uint64
}

func familyOf(app App, search search, code string) string {
	if search.Mode != protocol.QuickJoin {
		return code
	}
	var conditions []string
	for _, c := range search.filter {
		conditions = append(conditions, string(wire.Encode(nil, c.Layout)))
	}
	slices.Sort(conditions)
	text := []byte(app.Version + "\x00")
	for _, condition := range conditions {
		text = append(binary.AppendUvarint(text, uint64(len(condition))), condition...)
	}
	sum := sha256.Sum256(text)
	return string(sum[:12])
}

func (d *Directory) slotFor(app App, search search, code string) Slot {
	if search.folded != "" {
		return Slot{App: app.ID, Name: search.folded}
	}
	slot := Slot{App: app.ID, Family: familyOf(app, search, code)}
	if shelf := d.shelves[app]; shelf != nil && search.Mode == protocol.QuickJoin {
		for _, entry := range slices.Backward(shelf.entries) {
			if entry.slot.Family == slot.Family {
				slot.After = entry.serial
				break
			}
		}
	}
	return slot
}

// Mirror adds a room that the store has. Its listing has a serial.
func (d *Directory) Mirror(slot Slot, summary Summary, node NodeID) *Entry {
	listing := newListing(summary.Listing)
	d.mu.Lock()
	defer d.mu.Unlock()
	entry := &Entry{slot: slot, app: summary.App, serial: listing.Serial, loop: Elsewhere, node: node}
	d.insert(entry, listing, summary)
	return entry
}

// Reflect brings a mirrored room into step with the store, unless it runs here.
func (d *Directory) Reflect(entry *Entry, summary Summary, node NodeID) {
	listing := newListing(summary.Listing)
	d.mu.Lock()
	defer d.mu.Unlock()
	if entry.node = node; entry.loop == Elsewhere {
		d.show(entry, listing, summary)
	}
}

// SetDormant keeps a room that no node runs out of lists and quick joins, or lets it back in.
func (d *Directory) SetDormant(entry *Entry, dormant bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if entry.dormant != dormant && !entry.removed {
		entry.dormant = dormant
		d.revise(entry.app)
	}
}

// Attach says that a mirrored room runs on a loop of this node.
func (d *Directory) Attach(entry *Entry, loop int, password Password) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !entry.removed {
		entry.loop, entry.password = loop, password
		d.rooms++
	}
}

// Detach says that it does so no longer.
func (d *Directory) Detach(entry *Entry) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.detach(entry)
}

func (d *Directory) detach(entry *Entry) {
	if entry.loop != Elsewhere {
		entry.loop = Elsewhere
		d.rooms--
	}
}

// Password is that of an attached room.
func (d *Directory) Password(entry *Entry) Password {
	d.mu.Lock()
	defer d.mu.Unlock()
	return entry.password
}

// Named returns the room with this name or code, or nil.
func (d *Directory) Named(app, nameOrCode string) *Entry {
	key := roomName{app, name.Fold(nameOrCode)}
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.names[key]
}

// Newest is the highest serial of an app's rooms.
func (d *Directory) Newest(app App) uint64 {
	d.mu.Lock()
	defer d.mu.Unlock()
	if shelf := d.shelves[app]; shelf != nil {
		return shelf.entries[len(shelf.entries)-1].serial
	}
	return 0
}
