package pump

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"sync"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/session"
	"github.com/tandem/tandem/internal/websock"
	"github.com/tandem/tandem/internal/webtrans"
)

// readBuffer rides out a burst of a large transfer while the pump is not running.
const readBuffer = 1 << 20

// Sockets is the real network. Each client has sockets of its own.
type Sockets struct{ plug.IsNetwork }

// Open implements Network.
func (Sockets) Open(p *Pump) Wire {
	w := &socketWire{RealTime: RealTime{Pump: p}}
	w.closed, w.cancel = context.WithCancel(context.Background())
	return w
}

type socketWire struct {
	RealTime
	// wide reaches every address. Until one needs it, narrow has the sockets on IPv4's and IPv6's
	// loopback, which spare the user a firewall's question.
	wide   *net.UDPConn
	narrow [2]*net.UDPConn
	// webSockets counts the goroutines of all links that are not UDP.
	webSockets sync.WaitGroup
	closed     context.Context
	cancel     func()
}

func (w *socketWire) Routes(target Target) (routes []session.Route, _ *fault.Error) {
	if target.UDP {
		routes = append(routes, &LookupRoute{Server: target.HostPort, Lookup: target.Lookup, Prepare: w.listen, Life: w.closed, Poke: w.Pump.Tick})
	}
	add := func(opener websock.Opener, url string) {
		if url != "" {
			opener = websock.Detoured{Opener: opener, Current: w.Pump.currentDetour}
			routes = append(routes, &websock.Route{Opener: opener, Server: url, Life: w.closed, Now: Now, Poke: w.Pump.Tick, Running: &w.webSockets})
		}
	}
	add(webtrans.Dialer{API: webtrans.Browser(), WebSocket: target.WebTransport, Direct: target.Encrypt}, target.WebTransport)
	add(websock.WebSocket{URL: target.WebSocket, Encrypt: target.Encrypt}, target.WebSocket)
	return routes, nil
}

func (w *socketWire) narrowFor(addr netip.Addr) **net.UDPConn {
	if addr.Is4() {
		return &w.narrow[0]
	}
	return &w.narrow[1]
}

// A socket is not connected, so that it follows a change of network.
func (w *socketWire) listen(addrs []netip.AddrPort) error {
	socket, local := &w.wide, (*net.UDPAddr)(nil)
	if len(addrs) == 1 && addrs[0].Addr().IsLoopback() {
		socket, local = w.narrowFor(addrs[0].Addr()), &net.UDPAddr{IP: net.IPv6loopback}
		if addrs[0].Addr().Is4() {
			local.IP = net.IPv4(127, 0, 0, 1)
		}
	}
	if w.wide != nil || *socket != nil {
		return nil
	}
	opened, err := net.ListenUDP("udp", local)
	if err != nil {
		return err
	}
	*socket = opened
	context.AfterFunc(w.closed, func() { opened.Close() })
	_ = opened.SetReadBuffer(readBuffer) // the system's own size works too
	go w.read(opened)
	return nil
}

func (w *socketWire) read(socket *net.UDPConn) {
	// One byte more, so that a packet that is too long is seen to be.
	buffer := make([]byte, lane.MaxPacket+1)
	for {
		n, from, err := socket.ReadFromUDPAddrPort(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		// Other errors are about one packet: Windows reports oversized ones.
		if err == nil {
			w.Pump.Deliver(unmap(from), buffer[:n])
		}
	}
}

func unmap(a netip.AddrPort) netip.AddrPort { return netip.AddrPortFrom(a.Addr().Unmap(), a.Port()) }

// Send ignores errors: to the protocol, a packet that was not sent is a lost one.
func (w *socketWire) Send(to netip.AddrPort, packet []byte) {
	socket := *w.narrowFor(to.Addr())
	if socket == nil || !to.Addr().IsLoopback() {
		socket = w.wide
	}
	if socket != nil {
		_, _ = socket.WriteToUDPAddrPort(packet, to)
	}
}

// Drain also waits for a WebSocket's last message, which another goroutine writes.
func (w *socketWire) Drain(ended <-chan struct{}) {
	if !inBrowser {
		<-ended
		w.webSockets.Wait()
	}
}

func (w *socketWire) Close() {
	w.RealTime.Close()
	w.cancel()
}
