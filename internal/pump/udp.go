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
)

const (
	lookupTimeout = 5 * time.Second
	mostAddresses = 8
	// readBuffer rides out a burst of a large transfer while the pump is not running.
	readBuffer = 1 << 20
)

// UDP is the real network. Each client has a socket of its own.
type UDP struct{}

// Open implements Network.
func (UDP) Open(p *Pump) Wire {
	w := &udpWire{RealTime: RealTime{Pump: p}}
	w.closed, w.cancel = context.WithCancel(context.Background())
	return w
}

type udpWire struct {
	RealTime
	socket *net.UDPConn
	closed context.Context
	cancel func()
}

func (w *udpWire) Start(hostPort string) {
	go func() {
		if err := w.run(hostPort); err != nil {
			w.Pump.Fail(fault.New(fault.Unreachable, "cannot reach %s: %v", hostPort, err))
		}
	}()
}

func (w *udpWire) run(hostPort string) error {
	addrs, err := Resolve(w.closed, hostPort)
	if err != nil {
		return err
	}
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
	w.Pump.Dial(session.UDPRoute{Addrs: addrs, Rand: rand.Reader})

	// One byte more, so that a packet that is too long is seen to be.
	buffer := make([]byte, lane.MaxPacket+1)
	for {
		n, from, err := w.socket.ReadFromUDPAddrPort(buffer)
		if errors.Is(err, net.ErrClosed) {
			return nil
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
func (w *udpWire) Send(to netip.AddrPort, packet []byte) {
	_, _ = w.socket.WriteToUDPAddrPort(packet, to)
}

func (w *udpWire) Close() {
	w.RealTime.Close()
	w.cancel()
}
