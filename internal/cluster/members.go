package cluster

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/wire"
)

type member struct {
	heartbeat
	id       lobby.NodeID
	revision store.Revision
	// missed counts this node's own heartbeats since heardAt.
	heardAt time.Duration
	missed  int
}

func (n *Node) learnMember(id lobby.NodeID, entry store.Entry) {
	was := n.members[id]
	m := &member{id: id, revision: entry.Revision, heardAt: n.Now()}
	if entry.Deleted {
		delete(n.members, id)
		return
	}
	if wire.Decode(entry.Value, m.layout) != nil {
		// A later release's node lives too, though no client can be sent there.
		m.heartbeat = heartbeat{draining: true}
	}
	if n.members[id] = m; id == n.id && !m.evicted && was != nil {
		for _, other := range n.members {
			other.missed++
		}
		m.missed = 0
	} else if id != n.id && was != nil && !m.evicted && m.address == n.Address && m.Sessions != was.Sessions {
		n.Warn("another node has this node's public address; give each its own", "address", n.Address, "node", nameOf(id))
	}
}

// gone reports whether a node's rooms are free to take. Where a store has one node at a
// time, the others are earlier runs.
func (n *Node) gone(id lobby.NodeID) bool {
	m := n.members[id]
	return id != n.id && (m == nil || m.evicted || !n.shared)
}

// reachable reports whether a client can be sent to another node.
func (n *Node) reachable(id lobby.NodeID) bool {
	m := n.members[id]
	return id != n.id && !n.gone(id) && m.missed < lateBeats && m.address != "" && m.address != n.Address
}

func (n *Node) takesRooms(m *member) bool { return n.reachable(m.id) && !m.draining }

// candidates are the other nodes that take rooms, the least busy first.
func (n *Node) candidates() []*member {
	var all []*member
	for _, m := range n.members {
		if n.takesRooms(m) {
			all = append(all, m)
		}
	}
	slices.SortFunc(all, func(a, b *member) int { return cmp.Or(cmp.Compare(a.Seats, b.Seats), cmp.Compare(a.id, b.id)) })
	return all
}

// Quieter returns the address of the node that should have a room of this many seats
// rather than this one, which has own. A redirect costs a handshake, so it must be clearly quieter.
func (n *Node) Quieter(own, seats int) (address string, found bool) {
	const margin, marginShare = 16, 20
	n.mu.Lock()
	defer n.mu.Unlock()
	all := n.candidates()
	if len(all) == 0 || !n.draining.Load() && own <= all[0].Seats+margin+own/marginShare {
		return "", false
	}
	all[0].Seats += seats // until its next heartbeat says so
	return all[0].address, true
}

// Others returns the addresses of up to most other nodes.
func (n *Node) Others(most int) (addresses []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	all := n.candidates()
	for _, m := range all[:min(len(all), most)] {
		addresses = append(addresses, m.address)
	}
	return addresses
}

// Roster changes when the nodes that Others picks from do, and not with their loads.
func (n *Node) Roster() (sum uint64) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for id, m := range n.members {
		if n.takesRooms(m) {
			sum += uint64(id)
		}
	}
	return sum
}

// A Member is a node as this one last heard of it.
type Member struct {
	ID, Address string
	Load
	Draining, Healthy bool
}

// Nodes lists the nodes that have not been evicted, this one too.
func (n *Node) Nodes() (nodes []Member) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(n.members)) {
		if m := n.members[id]; !n.gone(id) {
			nodes = append(nodes, Member{nameOf(id), m.address, m.Load, m.draining, m.missed < lateBeats && n.Leased(n.Now())})
		}
	}
	return nodes
}
