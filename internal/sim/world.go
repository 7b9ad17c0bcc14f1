// Package sim runs the real server and real clients in one goroutine, on a virtual
// clock and network. All that happens follows from one seed.
package sim

import (
	"encoding/binary"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/boards"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/netsim"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/udp"
)

// Config is what a World is made from.
type Config struct {
	Seed   uint64
	Limits *limits.Set
	Loops  int
	// Nodes is the number of servers, which keep their rooms in the store. Zero is one that does not.
	Nodes int
	// Uptime is how long the server has been running when the world starts.
	Uptime time.Duration
	// Boards has the rules of leaderboards, by app.
	Boards map[string]boards.Rules
	// The rest is as in relay.Config.
	HostKeys  map[string]string
	Region    string
	Regions   []protocol.Region
	OnForward func(held time.Duration)
	Observe   func(app string, state *room.State) (room.Observer, *fault.Error)
}

// A World is a server, its clients' hosts and the time that they share.
type World struct {
	// Server is the first of Servers.
	Server  *Server
	Servers []*Server
	Store   *store.Memory
	// Rand is for whoever drives the world.
	Rand *rand.Rand

	config  Config
	now     time.Duration
	events  netsim.Queue[event]
	entropy *rand.ChaCha8
	hosts   map[netip.AddrPort]*Host
	// spare is packet buffers that are free.
	spare  [][]byte
	digest uint64
}

// An event is a packet that arrives, or something to call.
type event struct {
	to receiver
	// client and server are the two ends, whichever way the packet goes.
	client netip.AddrPort
	server *Server
	// peer is the sender of a packet between two hosts.
	peer   netip.AddrPort
	packet []byte
	call   func()
}

type receiver interface {
	// receive must pass the packet on or recycle it.
	receive(event)
}

// New returns a world at time zero.
func New(c Config) (*World, error) {
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], c.Seed)
	w := &World{Store: &store.Memory{ManyNodes: c.Nodes > 1}, config: c, entropy: rand.NewChaCha8(seed), hosts: map[netip.AddrPort]*Host{}}
	w.Rand = rand.New(rand.NewPCG(w.entropy.Uint64(), w.entropy.Uint64()))
	for addr := ServerAddr.Addr(); len(w.Servers) < max(c.Nodes, 1); addr = addr.Next() {
		key, err := udp.NewKey(w.entropy)
		if err != nil {
			return nil, err
		}
		s := &Server{world: w, Key: key.Public(), key: key, uptime: c.Uptime, Addr: netip.AddrPortFrom(addr, ServerAddr.Port())}
		if err := s.Start(); err != nil {
			return nil, err
		}
		w.Servers = append(w.Servers, s)
	}
	w.Server = w.Servers[0]
	return w, nil
}

// serverAt is the first server for an address that none has.
func (w *World) serverAt(addr netip.AddrPort) *Server {
	for _, s := range w.Servers {
		if s.Addr == addr {
			return s
		}
	}
	return w.Server
}

// Now is the time since the world began.
func (w *World) Now() time.Duration { return w.now }

// At has f called at a time, or next if that has passed.
func (w *World) At(at time.Duration, f func()) { w.events.Push(max(at, w.now), event{call: f}) }

// Step runs the next event if it is due by until. If none is, it moves the time
// there and reports false.
func (w *World) Step(until time.Duration) bool {
	if at, ok := w.events.Next(); !ok || at > until {
		w.now = max(w.now, until)
		return false
	}
	var e event
	if w.now, e = w.events.Pop(); e.call != nil {
		e.call()
	} else {
		e.to.receive(e)
	}
	return true
}

// Digest sums up every packet sent so far, with its time.
func (w *World) Digest() uint64 { return w.digest }

func (w *World) addToDigest(packet []byte) {
	const prime = 1099511628211
	w.digest = (w.digest ^ uint64(w.now)) * prime
	for _, b := range packet {
		w.digest = (w.digest ^ uint64(b)) * prime
	}
}

// transmit puts a packet on a path.
func (w *World) transmit(path *netsim.Path, e event) {
	packet := e.packet
	w.addToDigest(packet)
	for _, at := range path.Send(w.now, len(packet)) {
		e.packet = w.copyOf(packet)
		w.events.Push(at, e)
	}
}

func (w *World) copyOf(packet []byte) []byte {
	last := len(w.spare) - 1
	if last < 0 {
		return append(make([]byte, 0, lane.MaxPacket), packet...)
	}
	buffer := w.spare[last]
	w.spare = w.spare[:last]
	return append(buffer, packet...)
}

func (w *World) recycle(packet []byte) { w.spare = append(w.spare, packet[:0]) }
