// Package sim runs the real server and real clients in one goroutine, on a virtual
// clock and network. All that happens follows from one seed.
package sim

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/boards"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/netsim"
	"github.com/tandem/tandem/internal/relay"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/udp"
)

// Config is what a World is made from.
type Config struct {
	Seed   uint64
	Limits *limits.Set
	Loops  int
	// Uptime is how long the server has been running when the world starts.
	Uptime time.Duration
	// Boards has the rules of leaderboards, by app.
	Boards map[string]boards.Rules
	// The rest is as in relay.Config.
	HostKeys  map[string]string
	OnForward func(held time.Duration)
	Observe   func(app string, state *room.State) (room.Observer, *fault.Error)
}

// A World is a server, its clients' hosts and the time that they share.
type World struct {
	Server *Server
	Store  *store.Memory
	// Rand is for whoever drives the world.
	Rand *rand.Rand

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
	to     receiver
	addr   netip.AddrPort // the client's, whichever way the packet goes
	packet []byte
	call   func()
}

type receiver interface {
	// receive must pass the packet on or recycle it.
	receive(addr netip.AddrPort, packet []byte)
}

// New returns a world at time zero.
func New(c Config) (*World, error) {
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], c.Seed)
	w := &World{Store: new(store.Memory), entropy: rand.NewChaCha8(seed), hosts: map[netip.AddrPort]*Host{}}
	w.Rand = rand.New(rand.NewPCG(w.entropy.Uint64(), w.entropy.Uint64()))
	key, err := udp.NewKey(w.entropy)
	if err != nil {
		return nil, err
	}
	w.Server = &Server{world: w, Key: key.Public(), key: key, uptime: c.Uptime}
	config := relay.Config{Key: key, Limits: c.Limits, Rand: w.entropy, HostKeys: c.HostKeys, OnForward: c.OnForward, Observe: c.Observe, Store: w.Store}
	config.WallTime = func() time.Time { return time.Unix(0, 0).Add(w.now) }
	if config.Boards, err = boards.Open(context.Background(), boards.Config{Store: w.Store, Limits: c.Limits, Rand: w.entropy, Rules: c.Boards}); err != nil {
		return nil, err
	}
	for i := range c.Loops {
		shell := &shell{server: w.Server, index: i}
		shell.alarm.init(w, shell.advance)
		w.Server.shells, config.Shells = append(w.Server.shells, shell), append(config.Shells, shell)
	}
	w.Server.Node, err = relay.NewNode(config)
	return w, err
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
		e.to.receive(e.addr, e.packet)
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
func (w *World) transmit(path *netsim.Path, to receiver, addr netip.AddrPort, packet []byte) {
	w.addToDigest(packet)
	for _, at := range path.Send(w.now, len(packet)) {
		w.events.Push(at, event{to: to, addr: addr, packet: w.copyOf(packet)})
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
