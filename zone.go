package tandem

import (
	"slices"

	"github.com/tandem/tandem/internal/room"
)

// A Zone is a level or an area, as a [Target]: the peers who watch it.
type Zone string

func (z Zone) address(_ *Room, m *room.Send) { m.Audience, m.Zone = room.ToZone, string(z) }

// WatchZones limits the streams that this peer gets to those of objects in these
// zones or in none. All state still reaches it. A peer starts by watching all zones.
func (r *Room) WatchZones(zones ...string) *Request {
	return r.request(nil, &room.Watch{Sight: room.Sight{Limited: true, Zones: slices.Clone(zones)}})
}

// WatchAllZones undoes WatchZones.
func (r *Room) WatchAllZones() *Request { return r.request(nil, &room.Watch{}) }

// Watches reports whether the peer gets the streams of a zone.
func (p Peer) Watches(zone string) bool { return p.data().Covers(zone) }

// Zone is the object's zone, or empty if everybody gets its stream.
func (o Object) Zone() string { return o.data().Zone }

// InSight reports whether this peer watches the object's zone. If not, the stream
// shows the last value that it got, and the object may have moved on.
func (o Object) InSight() bool { return o.Exists() && o.room.Self().Watches(o.Zone()) }

// SetZone moves an object of this peer's to a zone. Peers who come to see it start
// from its newest stream value.
func (o Object) SetZone(zone string) *Request {
	if o.room != nil {
		o.room.settle(o.id)
	}
	return o.room.request(nil, &room.Move{Object: o.id, Zone: zone})
}

// describeSight appends the events for a change of this peer's sight.
func (r *Room) describeSight(events []Event, sight *room.Sight) []Event {
	before := r.Self().data().Sight
	for object := range r.state.Objects.All() {
		if before.Covers(object.Zone) != sight.Covers(object.Zone) {
			events = append(events, SightChanged{Object{r, object.ID}})
		}
	}
	return events
}
