// Package cluster is what the nodes of a deployment agree on through their store: which
// nodes live, which node has each room, and each room's checkpoint. docs/cluster.md argues
// why that is safe. One node with an embedded store runs the same code.
//
// It starts no goroutine and reads no clock of its own. Methods that take a context block.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/store"
)

// Config is what a Node is made from.
type Config struct {
	Store store.Store
	// Address is where clients are sent to reach this node.
	Address string
	// Now is the loops' clock. Wall only carries room time from one node to the next.
	Now  func() time.Duration
	Wall func() time.Time
	// Warn is told of trouble, with keys and values as for slog.
	Warn func(message string, args ...any)
	// NewerRoom, if set, refuses the Room of a checkpoint if that is in a later release's format.
	NewerRoom func(room []byte) *fault.Error
}

// A Node is one server's part in the cluster. Any goroutine may use it.
type Node struct {
	Config
	id        lobby.NodeID
	directory *lobby.Directory
	follower  store.Follower
	shared    bool

	// leaseUntil is a time on Now. term rises whenever the others may have given this node up.
	leaseUntil, term atomic.Int64
	draining, full   atomic.Bool
	// beatRevision and beatFailed are Beat's own.
	beatRevision store.Revision
	beatFailed   bool

	// mu is never held in a call of the store, whose follower takes it.
	mu      sync.Mutex
	members map[lobby.NodeID]*member
	rooms   map[lobby.Slot]*known
	byTag   map[Tag][]*known
	// busy has the slots that this node holds, or is about to.
	busy map[lobby.Slot]*Hold
	// unreadable says why rooms lacks the record in a slot.
	unreadable map[lobby.Slot]error
	// strays are checkpoints that had no room at the last sweep.
	strays  map[string]bool
	sweptAt time.Duration
}

// Join reads the directory and enters a node in it. draw gives random ids.
func Join(ctx context.Context, c Config, draw func() lobby.NodeID, directory *lobby.Directory) (*Node, error) {
	n := &Node{
		Config: c, directory: directory, shared: c.Store.Shared(), sweptAt: c.Now(),
		members: map[lobby.NodeID]*member{}, rooms: map[lobby.Slot]*known{}, byTag: map[Tag][]*known{}, busy: map[lobby.Slot]*Hold{},
		unreadable: map[lobby.Slot]error{},
	}
	var err error
	if n.follower, err = c.Store.Follow(ctx, store.Directory, n.learn); err != nil {
		return nil, fmt.Errorf("cannot read the directory of rooms: %w", err)
	}
	n.mu.Lock()
	for n.id == 0 || n.members[n.id] != nil {
		n.id = draw()
	}
	n.mu.Unlock()
	// With a full disk, a node alone can still serve what it has.
	if err = n.writeBeat(ctx, Load{}); err != nil && (n.shared || !errors.Is(err, store.ErrFull)) {
		n.follower.Stop()
		return nil, fmt.Errorf("cannot enter this node in the store: %w", err)
	}
	return n, nil
}

// Leave takes the node out, so that nobody waits for its lease. It must hold no room.
func (n *Node) Leave(ctx context.Context) error {
	n.leaseUntil.Store(0)
	return n.Store.Delete(ctx, store.Directory, nodeKey(n.id), store.Any)
}

// Stop ends the following of the store.
func (n *Node) Stop() { n.follower.Stop() }

// ID names this run of the node.
func (n *Node) ID() string { return nameOf(n.id) }

// Self is ID as a number.
func (n *Node) Self() lobby.NodeID { return n.id }

func nameOf(id lobby.NodeID) string { return fmt.Sprintf("%08x", uint32(id)) }

// Shared reports whether there may be other nodes.
func (n *Node) Shared() bool { return n.shared }

// CatchUp returns once the directory shows all that was written before the call.
func (n *Node) CatchUp(ctx context.Context) error { return n.follower.CatchUp(ctx) }

// Drain tells the others, with the next Beat, to send nothing here.
func (n *Node) Drain() { n.draining.Store(true) }

func (n *Node) learn(entry store.Entry) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if id, ok := nodeOf(entry.Key); ok {
		n.learnMember(id, entry)
	} else if slot, ok := slotOf(entry.Key); ok {
		n.learnRoom(slot, entry)
	}
}
