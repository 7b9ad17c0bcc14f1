package pump

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/session"
	"github.com/tandem/tandem/internal/websock"
	"github.com/tandem/tandem/internal/webtrans"
)

const (
	lookupTimeout = 5 * time.Second
	mostAddresses = 8
	// readBuffer rides out a burst of a large transfer while the pump is not running.
	readBuffer = 1 << 20
)

// Sockets is the real network. Each client has sockets of its own.
type Sockets struct{}

// Open implements Network.
func (Sockets) Open(p *Pump) Wire {
	w := &socketWire{RealTime: RealTime{Pump: p}}
	w.closed, w.cancel = context.WithCancel(context.Background())
	return w
}

type socketWire struct {
	RealTime
	socket    *net.UDPConn
	webSocket websock.Route
	closed    context.Context
	cancel    func()
}

func (w *socketWire) Start(hostPort string) {
	target := w.Pump.Target()
	var fallback []session.Route
	add := func(route *websock.Route, opener websock.Opener, url string) {
		if url != "" {
			opener = websock.Detoured{Opener: opener, Current: w.Pump.currentDetour}
			*route = websock.Route{Opener: opener, Server: url, Life: w.closed, Now: Now, Poke: w.Pump.Tick}
			fallback = append(fallback, route)
		}
	}
	add(new(websock.Route), webtrans.Dialer{API: webtrans.Browser(), WebSocket: target.WebTransport, Direct: target.Encrypt}, target.WebTransport)
	add(&w.webSocket, websock.WebSocket{URL: target.WebSocket, Encrypt: target.Encrypt}, target.WebSocket)
	if !target.UDP {
		w.Pump.Dial(fallback...)
		return
	}
	go func() {
		addrs, err := Resolve(w.closed, hostPort)
		if err == nil {
			err = w.listen(addrs)
		}
		switch {
		case err == nil:
			w.Pump.Dial(append([]session.Route{session.UDPRoute{Addrs: addrs, Rand: rand.Reader}}, fallback...)...)
			w.read()
		case len(addrs) > 0 && fallback != nil:
			w.Pump.Dial(fallback...) // a sandbox may forbid UDP sockets
		default:
			w.Pump.Fail(fault.New(fault.Unreachable, "cannot reach %s: %v", hostPort, err))
		}
	}()
}

func (w *socketWire) listen(addrs []netip.AddrPort) (err error) {
	// The socket is not connected, so that it follows a change of network. It is
	// on loopback when the server is, which spares the user a firewall's question.
	var local *net.UDPAddr
	if len(addrs) == 1 && addrs[0].Addr().IsLoopback() {
		local = &net.UDPAddr{IP: net.IPv6loopback}
		if addrs[0].Addr().Is4() {
			local.IP = net.IPv4(127, 0, 0, 1)
		}
	}
	if w.socket, err = net.ListenUDP("udp", local); err != nil {
		return err
	}
	context.AfterFunc(w.closed, func() { w.socket.Close() })
	_ = w.socket.SetReadBuffer(readBuffer) // the system's own size works too
	return nil
}

func (w *socketWire) read() {
	// One byte more, so that a packet that is too long is seen to be.
	buffer := make([]byte, lane.MaxPacket+1)
	for {
		n, from, err := w.socket.ReadFromUDPAddrPort(buffer)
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

// Resolve returns the addresses to try for a server.
func Resolve(ctx context.Context, hostPort string) ([]netip.AddrPort, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	host, service, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	port, err := net.DefaultResolver.LookupPort(ctx, "udp", service)
	if err != nil {
		return nil, err
	}
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	var addrs []netip.AddrPort
	for _, ip := range ips[:min(len(ips), mostAddresses)] {
		// The address that a server prints when it listens everywhere.
		if ip = ip.Unmap(); ip.IsUnspecified() {
			ip = netip.AddrFrom4([4]byte{127, 0, 0, 1})
		}
		addrs = append(addrs, netip.AddrPortFrom(ip, uint16(port)))
	}
	return addrs, err
}

// Send ignores errors: to the protocol, a packet that was not sent is a lost one.
func (w *socketWire) Send(to netip.AddrPort, packet []byte) {
	_, _ = w.socket.WriteToUDPAddrPort(packet, to)
}

// Drain also waits for a WebSocket's last message, which another goroutine writes.
func (w *socketWire) Drain(ended <-chan struct{}) {
	if !inBrowser {
		<-ended
		w.webSocket.Wait()
	}
}

func (w *socketWire) Close() {
	w.RealTime.Close()
	w.cancel()
}
