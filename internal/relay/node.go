// Package relay is the server's logic: sessions, rooms and the loops that own
// them. It does no I/O and reads no clock; a Shell carries its packets.
//
// One Loop owns a room and its peers' sessions, so the hot path takes no lock.
// A session that joins a room on another loop moves there first.
package relay

import (
	"context"
	"io"
	"maps"
	"math/bits"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem/internal/boards"
	"github.com/tandem/tandem/internal/cluster"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/login"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/saves"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/udp"
)

// Config is what a Node is made from.
type Config struct {
	Key    udp.Key
	Limits *limits.Set
	Rand   io.Reader
	// Shells has one Shell for each loop.
	Shells []Shell
	// HostKeys has, by app, the credential of its headless hosts.
	HostKeys map[string]string
	// OnlyHostsRecord has a recorded room need that credential.
	OnlyHostsRecord bool
	// Door, if set, decides who gets in. Without one, all do.
	Door   login.Door
	Store  store.Store
	Boards *boards.Boards
	// WallTime dates saves. Jobs call it.
	WallTime func() time.Time
	// Cluster, if set, has rooms kept in the store.
	Cluster *cluster.Config
	// Region is this deployment's name among Regions.
	Region  string
	Regions []protocol.Region
	// Observe, if set, is asked for an observer of each new room, on the room's loop.
	// It may give none. An error refuses the room.
	Observe func(app string, state *room.State) (room.Observer, *fault.Error)
	// OnForward, if set, is told how long each stream value was held.
	OnForward func(held time.Duration)
}

// A Node is one server: its loops and what they share.
type Node struct {
	Loops []*Loop

	limits    *limits.Set
	directory *lobby.Directory
	hostKeys  map[string]string
	door      login.Door
	saves     saves.Slots
	boards    *boards.Boards
	regions   lobby.Regions
	id        lobby.NodeID
	// cluster is nil if rooms end with the node.
	cluster         *cluster.Node
	onlyHostsRecord bool
	// lostRooms is set once another node has taken one, whose peers may still come here.
	draining, lostRooms atomic.Bool
	tenures             atomic.Uint32
	quietUntil          atomic.Int64
	observe             func(app string, state *room.State) (room.Observer, *fault.Error)
	// table finds a session by the low bits of its connection id.
	table []atomic.Pointer[Session]
	// backlog is the bytes that all sessions have queued or unacknowledged.
	backlog  atomic.Int64
	sessions atomic.Int64
	dropped  atomic.Uint64
	// roomWeight is the sum of the rooms' weights.
	roomWeight atomic.Int64
	// saveBytes is those of the saves that wait for the store, and uploadBytes of those still arriving.
	saveBytes, uploadBytes atomic.Int64

	mu     sync.Mutex
	random *rand.Rand
	// These count links, sessions and empty rooms.
	byOrigin, startedBy, emptiedBy originCounts
	emptyRooms                     int
	byToken                        map[digest]tenant
}

// NewNode returns a node with no sessions.
func NewNode(ctx context.Context, c Config) (*Node, error) {
	var seeds [2][32]byte
	for i := range seeds {
		if _, err := io.ReadFull(c.Rand, seeds[i][:]); err != nil {
			return nil, err
		}
	}
	regions := lobby.Regions{Here: c.Region, All: c.Regions}
	n := &Node{
		limits:    c.Limits,
		directory: lobby.NewDirectory(c.Limits, rand.New(rand.NewChaCha8(seeds[0])), regions),
		// With a third or more of it free, a random id soon finds a place.
		table:     make([]atomic.Pointer[Session], 1<<bits.Len(uint(c.Limits[limits.Sessions]*linksPerSession*3/2))),
		random:    rand.New(rand.NewChaCha8(seeds[1])),
		byOrigin:  originCounts{},
		startedBy: originCounts{},
		emptiedBy: originCounts{},
		byToken:   map[digest]tenant{},
		hostKeys:  maps.Clone(c.HostKeys),
		observe:   c.Observe,
		door:      c.Door,
		saves:     saves.Slots{Store: c.Store, Limits: c.Limits, Now: c.WallTime},
		boards:    c.Boards,
		regions:   regions,

		onlyHostsRecord: c.OnlyHostsRecord,
	}
	for i, shell := range c.Shells {
		n.Loops = append(n.Loops, &Loop{node: n, index: i, shell: shell, deadline: lane.Never, onForward: c.OnForward, rooms: map[*lobby.Entry]*liveRoom{}})
	}
	n.Loops[0].acceptor = udp.NewAcceptor(c.Key, c.Limits, gate{n}, c.Rand)
	// The id is the upper half of a tenure, and cluster.Join draws again if another node has it.
	draw := func() lobby.NodeID { return lobby.NodeID(1 + n.random.Uint32N(1<<21-1)) }
	if c.Cluster == nil {
		n.id = draw()
		return n, nil
	}
	var err error
	joining := *c.Cluster
	joining.NewerRoom = newerRoom
	if n.cluster, err = cluster.Join(ctx, joining, draw, n.directory); err != nil {
		return nil, err
	}
	n.id = n.cluster.Self()
	n.Loops[0].startHeart(c.Cluster.Now())
	return n, nil
}

// Cluster is nil if rooms end with the node.
func (n *Node) Cluster() *cluster.Node { return n.cluster }

// Stats are a node's counters.
type Stats struct {
	Sessions, Rooms int
	// Dropped counts unreliable frames that were over their sender's rate.
	Dropped uint64
}

// Stats may be called from any goroutine.
func (n *Node) Stats() Stats {
	n.mu.Lock()
	sessions := len(n.byToken)
	n.mu.Unlock()
	return Stats{Sessions: sessions, Rooms: n.directory.Rooms(), Dropped: n.dropped.Load()}
}

// Links counts connections. A client that races two transports has more than its one session.
func (n *Node) Links() int { return int(n.sessions.Load()) }

// Census counts an app's listed rooms and their players. Any goroutine may call it.
func (n *Node) Census(app lobby.App) (rooms, players int) { return n.directory.Census(app) }

func (n *Node) place(id udp.ConnID) *atomic.Pointer[Session] {
	return &n.table[uint32(id)&uint32(len(n.table)-1)]
}

func (n *Node) session(id udp.ConnID) *Session {
	if s := n.place(id).Load(); s != nil && s.id == id {
		return s
	}
	return nil
}

// quietestLoop picks where a new room should live. Loop 0 also reads the socket
// for all, and so gets a share that shrinks as there are more loops.
func (n *Node) quietestLoop() *Loop {
	best := n.Loops[len(n.Loops)-1]
	for _, l := range n.Loops[1:] {
		if l.seats.Load() < best.seats.Load() {
			best = l
		}
	}
	const loopsThatOneReaderFeeds = 4
	if count := int64(len(n.Loops)); n.Loops[0].seats.Load()*loopsThatOneReaderFeeds < best.seats.Load()*(loopsThatOneReaderFeeds-count+1) {
		return n.Loops[0]
	}
	return best
}
