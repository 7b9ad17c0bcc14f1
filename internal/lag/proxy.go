// Package lag puts a simulated link between real clients and a real server,
// by relaying UDP and TCP on one port number.
package lag

import (
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem/internal/netsim"
)

// limits bound what a proxy holds, whatever is sent to it.
type limits struct {
	clients     int           // UDP addresses; one more evicts the longest idle
	idle        time.Duration // after which a UDP client is forgotten
	clientBytes int           // in flight for one UDP client; more is dropped
	totalBytes  int           // in flight for all of them
	connections int           // over TCP; more wait to be accepted
	stall       time.Duration // of nothing but losses, after which a TCP connection is cut
}

var defaultLimits = limits{
	clients:     4096,
	idle:        2 * time.Minute,
	clientBytes: 8 << 20,
	totalBytes:  128 << 20,
	connections: 1024,
	stall:       2 * time.Minute,
}

// errorPause keeps a socket that goes on failing from spinning its loop.
const errorPause = 10 * time.Millisecond

// A Proxy relays between its clients and one server until it is closed.
type Proxy struct {
	udp   *udpRelay
	close func() error
}

// Listen starts a proxy on the address listen, for the server at to, whose
// "#KEY" suffix is ignored. The server need not be up. Each client has a link of
// its own, and the clock of a recorded link starts now.
func Listen(listen, to string, link netsim.Link, seed uint64) (*Proxy, error) {
	return listenWithin(defaultLimits, listen, to, link, seed)
}

func listenWithin(bounds limits, listen, to string, link netsim.Link, seed uint64) (*Proxy, error) {
	local, server, err := resolveEnds(listen, to)
	if err != nil {
		return nil, err
	}
	socket, listener, err := bind(local)
	if err != nil {
		return nil, err
	}
	r := &route{server: server, limits: bounds, link: link, seed: seed, started: time.Now()}
	udp, tcp := newUDPRelay(r, socket), &tcpRelay{route: r, listener: listener}

	ctx, cancel := context.WithCancel(context.Background())
	var relays sync.WaitGroup
	relays.Go(func() { udp.run(ctx) })
	relays.Go(func() { tcp.run(ctx) })
	return &Proxy{udp: udp, close: sync.OnceValue(func() error {
		cancel()
		defer relays.Wait()
		return errors.Join(socket.Close(), listener.Close())
	})}, nil
}

// Addr is where the proxy listens, for both UDP and TCP.
func (p *Proxy) Addr() net.Addr { return p.udp.socket.LocalAddr() }

// Close drops whatever is in flight, and returns once the proxy has stopped.
// It may be called more than once.
func (p *Proxy) Close() error { return p.close() }

// A route is what the two relays share: the server, and the link to it.
type route struct {
	server  addresses
	limits  limits
	link    netsim.Link
	seed    uint64
	started time.Time
	pairs   atomic.Uint64
}

func (r *route) now() time.Duration { return time.Since(r.started) }

// newPaths gives each client a seed of its own, so that they do not all lose the same packets.
func (r *route) newPaths() (up, down *netsim.Path) {
	seed := r.seed + r.pairs.Add(1) - 1
	return r.link.Up(seed), r.link.Down(seed)
}

// sleep waits for d, and reports false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}
