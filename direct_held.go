package tandem

import (
	"slices"
	"time"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// A value on a direct path overtakes the spawn, the change of owner or the change of sight
// that allows it. It waits this long for that. Later, the server passes it on.
const holdTime = 2 * time.Second

// heldValues are the newest of each stream from each peer, in the order of their first.
type heldValues struct {
	values []heldValue
	index  map[heldSource]int
	// counts limits each peer on its own, since any of its values may be false.
	counts map[PeerID]int
}

type heldValue struct {
	protocol.StreamValue
	until time.Duration
}

type heldSource struct {
	object ObjectID
	from   PeerID
}

func (h *heldValues) add(v heldValue) {
	if h.index == nil {
		h.index, h.counts = map[heldSource]int{}, map[PeerID]int{}
	}
	h.index[heldSource{v.Object, v.From}] = len(h.values)
	h.values = append(h.values, v)
	h.counts[v.From]++
}

func (r *Room) mayTakeDirect(object *room.Object, v *protocol.StreamValue) bool {
	return object != nil && r.state.Writer(object) == v.From && v.Generation == object.Generation &&
		r.Self().Watches(object.Zone) && room.CheckStream(r.client.limits, v.Value) == nil
}

// holdDirect keeps a value that has been refused, unless no change can allow it.
func (r *Room) holdDirect(object *room.Object, v *protocol.StreamValue) {
	if object == nil && uint64(v.Object) <= r.state.LastID || object != nil && v.Generation < object.Generation {
		return
	}
	h := &r.held
	i, known := h.index[heldSource{v.Object, v.From}]
	if known && !v.NewerThan(&h.values[i].StreamValue) || !known && h.counts[v.From] >= r.client.limits[limits.RoomObjects] {
		return
	}
	held := heldValue{*v, r.frameTime + holdTime}
	if held.Value = slices.Clone(v.Value); known {
		h.values[i] = held
	} else {
		h.add(held)
	}
}

// retryHeld takes the values that the state now allows, and drops those that have waited too long.
func (r *Room) retryHeld() {
	allowed := func(v *heldValue) bool { return r.mayTakeDirect(r.state.Objects.Get(v.Object), &v.StreamValue) }
	values := r.held.values
	if !slices.ContainsFunc(values, func(v heldValue) bool { return r.frameTime >= v.until || allowed(&v) }) {
		return
	}
	r.held = heldValues{}
	for i := range values {
		if v := &values[i]; allowed(v) {
			r.takeValue(&v.StreamValue)
		} else if r.frameTime < v.until {
			r.held.add(*v)
		}
	}
}
