// Package pump is the thin shell around a client's session: the lock that the
// game and the network share, and the ways in which packets and time reach it.
package pump

import (
	"context"
	"io"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/session"
)

// A Network carries clients' packets: real sockets, a server in the same process, or
// the simulator.
type Network interface {
	plug.Network
	// Open returns a wire for one client. It must not call the pump: it does that
	// once a route has been dialled.
	Open(p *Pump) Wire
}

// A Wire is one client's packets and time. The pump calls Routes, WakeAt, Close and
// the methods of lane.Output with its lock held.
type Wire interface {
	lane.Output
	// Routes gives the ways to a server, best first, or why there is none. It must not block.
	Routes(Target) ([]session.Route, *fault.Error)
	// Clock returns the function that tells the time.
	Clock() func() time.Duration
	Random() io.Reader
	// WakeAt has the pump's Tick called at deadline, in place of any earlier wish.
	WakeAt(deadline time.Duration)
	// Wait lets time pass until ready has a signal, or may have.
	Wait(ctx context.Context, ready <-chan struct{}) error
	// Drain gives a closing session time to end, if the process might exit first.
	Drain(ended <-chan struct{})
	Close()
}

// A Pump runs one session.
type Pump struct {
	mu           sync.Mutex
	now          func() time.Duration
	wire         Wire
	armed        time.Duration
	over         bool
	ready, ended chan struct{}
	// target is the address that the game gave.
	target Target
	detour atomic.Pointer[lane.Detour]

	core session.Core
}

// Start connects a zero Pump to the server at address.
func (p *Pump) Start(network Network, address string, transport Transport, hello protocol.Hello) {
	p.armed, p.ready, p.ended = lane.Never, make(chan struct{}, 1), make(chan struct{})
	p.wire = network.Open(p)
	p.now = p.wire.Clock()
	_, _ = io.ReadFull(p.wire.Random(), hello.Token[:]) // neither the system's nor a seeded one can fail
	core, now := p.Lock()
	defer p.Unlock()
	*core = session.New(now, hello)
	var err *fault.Error
	if p.target, err = ParseTarget(address, transport); err == nil {
		err = p.CheckToken(hello.Login)
	}
	if err != nil {
		core.Fail(err)
	}
	core.Dial(now, address, func(address string) (session.Place, *fault.Error) {
		return p.locate(address, transport, core.Token())
	})
	p.advance(now)
}

func (p *Pump) locate(address string, transport Transport, token string) (session.Place, *fault.Error) {
	target, err := ParseTarget(address, transport)
	if err == nil {
		err = p.checkTokenFor(target, token)
	}
	if err != nil {
		return session.Place{}, err
	}
	routes, err := p.wire.Routes(target)
	return session.Place{Address: address, Routes: routes, Pin: target.Pin}, err
}

// Lock gives the game the session and the time, until Unlock or Flush.
func (p *Pump) Lock() (*session.Core, time.Duration) {
	p.mu.Lock()
	return &p.core, p.now()
}

// Unlock ends Lock. What the game queued waits for a Flush, or the next packet.
func (p *Pump) Unlock() { p.mu.Unlock() }

// Flush ends Lock, and sends what the game has queued.
func (p *Pump) Flush(now time.Duration) {
	if p.core.Stirred() {
		p.advance(now)
	}
	p.mu.Unlock()
}

// Ready has a signal when the session may have news for the game.
func (p *Pump) Ready() <-chan struct{} { return p.ready }

// Signal makes Ready have a signal.
func (p *Pump) Signal() {
	select {
	case p.ready <- struct{}{}:
	default:
	}
}

// Wait lets time pass until there may be news.
func (p *Pump) Wait(ctx context.Context) error { return p.wire.Wait(ctx, p.ready) }

// Close ends the session.
func (p *Pump) Close() {
	core, now := p.Lock()
	core.Close(now)
	p.Flush(now)
	p.wire.Drain(p.ended)
}

// Drop breaks the connection as a fault of the network would.
func (p *Pump) Drop() {
	core, now := p.Lock()
	core.Drop()
	p.Flush(now)
}

// Fail is for the wire, when it cannot go on.
func (p *Pump) Fail(err *fault.Error) {
	core, now := p.Lock()
	core.Fail(err)
	p.Flush(now)
}

func (p *Pump) receive(from netip.AddrPort, packet []byte) {
	core, now := p.Lock()
	defer p.Unlock()
	core.Receive(now, from, packet)
	p.advance(now)
}

// Tick is for the wire, at the time that WakeAt gave or when a link has news.
func (p *Pump) Tick() {
	_, now := p.Lock()
	defer p.Unlock()
	p.armed = lane.Never
	p.advance(now)
}

func (p *Pump) advance(now time.Duration) {
	if p.over {
		return
	}
	// A timer that is too early is left to fire; that is cheaper than moving it
	// with every packet.
	if deadline := p.core.Advance(now, p.output()); deadline < p.armed {
		p.armed = deadline
		p.wire.WakeAt(deadline)
	}
	if p.core.HasNews(now) {
		p.Signal()
	}
	if p.core.Err() != nil {
		p.over = true
		p.wire.Close()
		close(p.ended)
	}
}
