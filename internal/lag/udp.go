package lag

import (
	"bytes"
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/netsim"
)

const (
	maxDatagram    = 64 << 10
	packetOverhead = 64 // counted with each payload, so that empty packets are bounded too
	socketBuffer   = 4 << 20
)

// A udpRelay has one goroutine that reads the clients, one for each client that
// reads the server, and one that delivers every packet when it is due.
type udpRelay struct {
	*route
	socket        *net.UDPConn
	wake          chan struct{} // the earliest packet has changed
	serverReaders sync.WaitGroup

	mu       sync.Mutex // also guards the clients' paths and counters
	clients  map[netip.AddrPort]*client
	inFlight netsim.Queue[packet]
	bytes    int
}

type client struct {
	address  netip.AddrPort
	upstream *upstream
	up, down *netsim.Path
	active   time.Duration // when its last packet was sent or will arrive
	bytes    int
}

type direction bool

const (
	toServer direction = true
	toClient direction = false
)

type packet struct {
	client  *client
	way     direction
	payload []byte
}

func newUDPRelay(r *route, socket *net.UDPConn) *udpRelay {
	// Many clients' packets come at once, and should meet no loss but the link's.
	_ = socket.SetReadBuffer(socketBuffer)
	return &udpRelay{route: r, socket: socket, wake: make(chan struct{}, 1), clients: map[netip.AddrPort]*client{}}
}

// run returns once ctx has ended and the socket is closed.
func (r *udpRelay) run(ctx context.Context) {
	var delivery sync.WaitGroup
	delivery.Go(func() { r.deliver(ctx) })
	r.readClients(ctx)

	r.mu.Lock()
	for _, c := range r.clients {
		r.forget(c)
	}
	r.mu.Unlock()
	r.serverReaders.Wait()
	delivery.Wait()
}

func (r *udpRelay) readClients(ctx context.Context) {
	buffer := make([]byte, maxDatagram)
	for ctx.Err() == nil {
		n, from, err := r.socket.ReadFromUDPAddrPort(buffer)
		if err != nil {
			sleep(ctx, errorPause)
			continue
		}
		r.mu.Lock()
		if c := r.clientAt(from); c != nil {
			r.send(c, toServer, buffer[:n])
		}
		r.mu.Unlock()
	}
}

func (r *udpRelay) readServer(c *client) {
	buffer := make([]byte, maxDatagram)
	for open := true; open; {
		n, err := c.upstream.read(buffer, r.limits.idle/4)
		r.mu.Lock()
		switch {
		case err == nil:
			r.send(c, toClient, buffer[:n])
		case !errors.Is(err, os.ErrDeadlineExceeded) || r.now()-c.active >= r.limits.idle:
			r.forget(c)
			open = false
		}
		r.mu.Unlock()
	}
}

// clientAt finds or admits a client. It returns nil if the system has no socket
// to spare; the client's next packet tries again. The caller holds mu.
func (r *udpRelay) clientAt(address netip.AddrPort) *client {
	if c := r.clients[address]; c != nil {
		return c
	}
	if len(r.clients) >= r.limits.clients {
		r.forget(r.longestIdle())
	}
	upstream, err := dialUpstream(r.server)
	if err != nil {
		return nil
	}
	c := &client{address: address, upstream: upstream}
	c.up, c.down = r.newPaths()
	r.clients[address] = c
	r.serverReaders.Go(func() { r.readServer(c) })
	return c
}

func (r *udpRelay) longestIdle() (idlest *client) {
	for _, c := range r.clients {
		if idlest == nil || c.active < idlest.active {
			idlest = c
		}
	}
	return idlest
}

// forget drops a client, but not a newer one at its address. The caller holds mu.
func (r *udpRelay) forget(c *client) {
	if r.clients[c.address] == c {
		delete(r.clients, c.address)
		c.upstream.close()
	}
}

// send puts a copy of the payload on the link. The caller holds mu.
func (r *udpRelay) send(c *client, way direction, payload []byte) {
	now, path := r.now(), c.down
	if way == toServer {
		path = c.up
	}
	c.active = max(c.active, now)
	size := len(payload) + packetOverhead
	for _, at := range path.Send(now, len(payload)) {
		if c.bytes+size > r.limits.clientBytes || r.bytes+size > r.limits.totalBytes {
			return
		}
		if next, waiting := r.inFlight.Next(); !waiting || at < next {
			select {
			case r.wake <- struct{}{}:
			default:
			}
		}
		r.inFlight.Push(at, packet{c, way, bytes.Clone(payload)})
		c.active = max(c.active, at)
		c.bytes += size
		r.bytes += size
	}
}

func (r *udpRelay) deliver(ctx context.Context) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for ctx.Err() == nil {
		p, wait := r.takeDue()
		switch {
		case wait > 0:
			timer.Reset(wait)
			select {
			case <-timer.C:
			case <-r.wake:
			case <-ctx.Done():
			}
		case p.way == toServer:
			p.client.upstream.write(p.payload)
		default:
			_, _ = r.socket.WriteToUDPAddrPort(p.payload, p.client.address) // a failure is a loss
		}
	}
}

// takeDue removes a packet that is due, or else says how long to wait for one.
func (r *udpRelay) takeDue() (p packet, wait time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	at, waiting := r.inFlight.Next()
	if !waiting {
		return packet{}, time.Hour
	}
	if wait = at - r.now(); wait > 0 {
		return packet{}, wait
	}
	_, p = r.inFlight.Pop()
	size := len(p.payload) + packetOverhead
	p.client.bytes -= size
	r.bytes -= size
	return p, 0
}
