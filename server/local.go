package server

import (
	"crypto/rand"
	"net/netip"
	"sync"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/pump"
	"github.com/tandem/tandem/internal/session"
)

// A client in this process speaks the same protocol as any other, so that offline
// play cannot behave differently. Its address is on loopback with port zero,
// which no real packet can be answered at.

func isLocal(addr netip.AddrPort) bool { return addr.Port() == 0 }

var localServer = netip.MustParseAddrPort("127.0.0.1:7777")

// A Network is a value for tandem.Options.Network.
type Network interface{ plug.Network }

// Network returns the way to this server that needs no socket, for
// tandem.Options. The address given to Connect is then not looked up.
func (s *Server) Network() Network { return localNetwork{server: s} }

type localNetwork struct {
	plug.IsNetwork
	server *Server
}

func (n localNetwork) Open(p *pump.Pump) pump.Wire {
	return &localWire{RealTime: pump.RealTime{Pump: p}, server: n.server}
}

// locals are the open wires, by address.
type locals struct {
	mu    sync.Mutex
	wires map[netip.AddrPort]*localWire
	last  uint32
}

func (l *locals) add(w *localWire) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.wires == nil {
		l.wires = map[netip.AddrPort]*localWire{}
	}
	for !w.addr.IsValid() || l.wires[w.addr] != nil && l.wires[w.addr] != w {
		l.last++
		w.addr = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, byte(l.last >> 16), byte(l.last >> 8), byte(l.last)}), 0)
	}
	l.wires[w.addr] = w
}

func (l *locals) deliver(to netip.AddrPort, packet []byte) {
	l.mu.Lock()
	w := l.wires[to]
	l.mu.Unlock()
	if w != nil {
		// The pump decrypts in place, and the packet may be one that is kept.
		w.Pump.Deliver(localServer, append([]byte(nil), packet...))
	}
}

type localWire struct {
	pump.RealTime
	server *Server
	addr   netip.AddrPort
	letter batch
}

func (w *localWire) Routes(pump.Target) ([]session.Route, *fault.Error) {
	if w.server.stopping.Load() {
		return nil, fault.New(fault.Unreachable, "the server in this process has been closed")
	}
	w.server.locals.add(w)
	return []session.Route{session.UDPRoute{Addrs: []netip.AddrPort{localServer}, Rand: rand.Reader}}, nil
}

func (w *localWire) Send(_ netip.AddrPort, packet []byte) {
	w.letter.add(w.addr, packet)
	w.server.runners[0].mailbox.post(&w.letter)
}

func (w *localWire) Close() {
	w.RealTime.Close()
	w.server.locals.mu.Lock()
	defer w.server.locals.mu.Unlock()
	delete(w.server.locals.wires, w.addr)
}
