package cluster

import (
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/store"
)

// A known room is a record as this node last saw it. It only points the way: a
// compare-and-set decides.
type known struct {
	record
	slot     lobby.Slot
	revision store.Revision
	entry    *lobby.Entry
	// closed is set once the room has ended here, until the store says so too.
	closed bool
	// orphaned is set while no node runs the room, since orphanedAt.
	orphaned   bool
	orphanedAt time.Duration
	// newer is set once its checkpoint has been found to be a later release's, which must take it.
	newer *fault.Error
}

// learnRoom is told of this node's own writes twice: by the writer, and by the follower.
func (n *Node) learnRoom(slot lobby.Slot, entry store.Entry) {
	k := n.rooms[slot]
	if k != nil && entry.Revision <= k.revision {
		return
	}
	r, err := readRecord(entry)
	gone := entry.Deleted || err != nil
	if delete(n.unreadable, slot); gone && !entry.Deleted {
		n.unreadable[slot] = err
	}
	if h := n.busy[slot]; h != nil && h.since != 0 && entry.Revision > h.since && (gone || r.owner != n.id) {
		h.lost.Store(true)
	}
	if k != nil && (gone || r.Listing.Serial != k.Listing.Serial) {
		n.setTags(k, nil)
		n.directory.Remove(k.entry)
		delete(n.rooms, slot)
		k = nil
	}
	switch {
	case gone:
		return
	case k == nil:
		k = &known{slot: slot, entry: n.directory.Mirror(slot, r.Summary, r.owner)}
		n.rooms[slot] = k
	case k.closed && r.owner != n.id: // it had been taken before it ended here
		k.entry, k.closed = n.directory.Mirror(slot, r.Summary, r.owner), false
	default:
		n.directory.Reflect(k.entry, r.Summary, r.owner)
	}
	n.setTags(k, r.Tags)
	k.record, k.revision = r, entry.Revision
	if k.orphaned && !n.isOrphan(k) {
		k.orphaned = false
		n.directory.SetDormant(k.entry, false)
	}
}

func (n *Node) revisionOf(slot lobby.Slot) store.Revision {
	n.mu.Lock()
	defer n.mu.Unlock()
	if k := n.rooms[slot]; k != nil {
		return k.revision
	}
	return store.Absent
}

// unlearn drops a record that the store does not have. A writer that was held up can tell
// of its write after the follower has told of the room's end.
func (n *Node) unlearn(slot lobby.Slot, revision store.Revision) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.learnRoom(slot, store.Entry{Deleted: true, Revision: revision + 1})
}

func (n *Node) setTags(k *known, tags []Tag) {
	if slices.Equal(k.Tags, tags) {
		return
	}
	for _, tag := range k.Tags {
		if n.byTag[tag] = slices.DeleteFunc(n.byTag[tag], func(other *known) bool { return other == k }); len(n.byTag[tag]) == 0 {
			delete(n.byTag, tag)
		}
	}
	for _, tag := range tags {
		n.byTag[tag] = append(n.byTag[tag], k)
	}
}

// isOrphan holds too for a room of this node's whose creation seemed to fail, and did not.
func (n *Node) isOrphan(k *known) bool {
	return n.gone(k.owner) || k.owner == n.id && n.busy[k.slot] == nil
}

// A Step is what to do about a room that does not run here.
type Step uint8

// The steps.
const (
	// Wait is for a room that is on its way, or whose node may be dying.
	Wait Step = iota
	Redirect
	Adopt
	// Unknown is for a session that no node has.
	Unknown
	// Refuse is for a room that waits for a node of a later release.
	Refuse
)

// A Way is a step, with its address, slot or reason.
type Way struct {
	Step    Step
	Address string
	Slot    lobby.Slot
	Reason  *fault.Error
}

// ToRoom says how to get to the room in a slot.
func (n *Node) ToRoom(slot lobby.Slot) Way {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.wayTo(n.rooms[slot])
}

func (n *Node) wayTo(k *known) Way {
	switch {
	case k == nil || k.closed || n.busy[k.slot] != nil:
		return Way{}
	case n.isOrphan(k) && k.newer != nil:
		return Way{Step: Refuse, Reason: k.newer}
	case n.isOrphan(k):
		return Way{Step: Adopt, Slot: k.slot}
	}
	return n.wayToNode(k.owner)
}

func (n *Node) wayToNode(id lobby.NodeID) Way {
	if n.reachable(id) {
		return Way{Step: Redirect, Address: n.members[id].address}
	}
	return Way{}
}

// ToSession says how to get to a session that is not on this node, and was last on another.
func (n *Node) ToSession(tag Tag, last lobby.NodeID) Way {
	n.mu.Lock()
	defer n.mu.Unlock()
	var crashed *known
	for _, k := range slices.Backward(n.byTag[tag]) {
		switch h := n.busy[k.slot]; {
		case k.closed || h != nil && h.open.Load():
			// The session has just left that room.
		case h == nil && k.owner != 0 && n.isOrphan(k):
			crashed = k
		default:
			return n.wayTo(k)
		}
	}
	switch {
	case last != n.id && !n.gone(last):
		// A crashed room's record may name a session that has moved on since.
		return n.wayToNode(last)
	case crashed != nil:
		return n.wayTo(crashed)
	}
	return Way{Step: Unknown}
}
