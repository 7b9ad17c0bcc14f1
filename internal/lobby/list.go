package lobby

import (
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
)

// A Listing is what the lobby shows of a room at one moment. It never changes:
// a room that does gets a new one.
type Listing struct {
	protocol.Listing
	facts []fact
}

func newListing(listing protocol.Listing) *Listing {
	l := &Listing{Listing: listing}
	for _, field := range l.Fields {
		l.facts = append(l.facts, newFact(field))
	}
	return l
}

func (l *Listing) seats(players int) bool { return !l.Closed && l.Players+players <= l.MaxPlayers }

// A View is one page of the room list, and what its reader last saw of it.
type View struct {
	request  *protocol.List
	filter   Filter
	revision uint64
	shown    []*Listing
	next     uint64
	opened   bool
}

// NewView returns the view that a checked request asks for.
func NewView(request *protocol.List) *View {
	return &View{request: request, filter: newFilter(request.Filter)}
}

// ID is that of the view's request.
func (v *View) ID() protocol.RequestID { return v.request.ID }

// Refresh returns the view's page if its reader has not seen it, and how many
// rooms it had to look at.
func (d *Directory) Refresh(app App, v *View) (page *protocol.Page, examined int) {
	listings, next, examined, changed := d.collect(app, v)
	if !changed {
		return nil, 0
	}
	page = &protocol.Page{ID: v.request.ID, Next: next}
	same := v.opened && next == v.next && len(listings) == len(v.shown)
	old := v.shown
	for _, listing := range listings {
		for len(old) > 0 && old[0].Serial < listing.Serial {
			old = old[1:]
		}
		if len(old) > 0 && old[0] == listing {
			page.Rooms = append(page.Rooms, protocol.Listing{Serial: listing.Serial, Unchanged: true})
		} else {
			page.Rooms, same = append(page.Rooms, listing.Listing), false
		}
	}
	v.shown, v.next, v.opened = listings, next, true
	if same {
		return nil, examined
	}
	return page, examined
}

func (d *Directory) collect(app App, v *View) (listings []*Listing, next uint64, examined int, changed bool) {
	size := d.limits[limits.PageRooms]
	if v.request.Size > 0 {
		size = min(size, v.request.Size)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	rooms := d.shelves[app]
	if rooms == nil {
		rooms = new(shelf)
	}
	if v.opened && v.revision == rooms.revision {
		return nil, 0, 0, false
	}
	v.revision = rooms.revision
	for _, entry := range rooms.entries[rooms.after(v.request.After):] {
		examined++
		if entry.hidden || entry.dormant || v.request.Joinable && !entry.listing.seats(1) || !v.filter.matches(entry.listing) {
			continue
		}
		if len(listings) == size {
			return listings, listings[size-1].Serial, examined, true
		}
		listings = append(listings, entry.listing)
	}
	return listings, 0, examined, true
}
