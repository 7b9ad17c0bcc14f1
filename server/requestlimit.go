package server

import (
	"net"
	"net/http"
	"net/netip"
	"sync"

	"github.com/tandem/tandem/internal/limits"
)

// A requestLimit bounds the connections that speak HTTP. One that becomes a WebSocket gives its place back: the
// limits on handshakes and sessions have it. A newcomer to a full house takes a place from the address that has
// the most, so that silent connections keep nobody waiting.
type requestLimit struct {
	net.Listener
	most int

	mu       sync.Mutex
	accepted uint64
	// places goes by the remote address, which every wrapper of a connection passes on.
	places   map[net.Addr]*place
	byOrigin map[netip.Addr]int
}

type place struct {
	conn   net.Conn
	origin netip.Addr
	number uint64
	// served is set while a request is being answered.
	served bool
}

func newRequestLimit(l net.Listener, most int) *requestLimit {
	return &requestLimit{Listener: l, most: most, places: map[net.Addr]*place{}, byOrigin: map[netip.Addr]int{}}
}

func (l *requestLimit) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.places) >= l.most {
		evicted := l.leastDeserving()
		l.forget(evicted)
		evicted.conn.Close()
	}
	l.accepted++
	p := &place{conn: conn, origin: limits.Origin(conn.RemoteAddr().(*net.TCPAddr).AddrPort().Addr().Unmap()), number: l.accepted}
	l.places[conn.RemoteAddr()] = p
	l.byOrigin[p.origin]++
	return conn, nil
}

// leastDeserving is of the address with the most places: one that is not being served, and then the oldest.
func (l *requestLimit) leastDeserving() (least *place) {
	for _, p := range l.places {
		switch {
		case least == nil:
		case l.byOrigin[p.origin] != l.byOrigin[least.origin]:
			if l.byOrigin[p.origin] < l.byOrigin[least.origin] {
				continue
			}
		case p.served != least.served:
			if p.served {
				continue
			}
		case p.number > least.number:
			continue
		}
		least = p
	}
	return least
}

func (l *requestLimit) forget(p *place) {
	delete(l.places, p.conn.RemoteAddr())
	if l.byOrigin[p.origin]--; l.byOrigin[p.origin] == 0 {
		delete(l.byOrigin, p.origin)
	}
}

// note is the HTTP server's ConnState.
func (l *requestLimit) note(conn net.Conn, state http.ConnState) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch p := l.places[conn.RemoteAddr()]; {
	case p == nil: // it was evicted
	case state == http.StateHijacked || state == http.StateClosed:
		l.forget(p)
	default:
		p.served = state == http.StateActive
	}
}
