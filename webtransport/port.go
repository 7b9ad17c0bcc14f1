package webtransport

import (
	"bytes"
	"net"
	"net/netip"
	"os"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/webtrans"
)

// waitingPackets bounds what QUIC has not read. More are dropped, as a full socket would.
const waitingPackets = 4096

// A port is the server's UDP socket as QUIC sees it: a net.PacketConn.
type port struct {
	host    webtrans.Host
	packets chan packet
	closed  chan struct{}
	once    sync.Once
}

type packet struct {
	from  netip.AddrPort
	bytes []byte
}

func newPort(host webtrans.Host) *port {
	return &port{host: host, packets: make(chan packet, waitingPackets), closed: make(chan struct{})}
}

func (p *port) receive(from netip.AddrPort, b []byte) {
	select {
	case p.packets <- packet{from, bytes.Clone(b)}:
	default:
	}
}

func (p *port) ReadFrom(b []byte) (int, net.Addr, error) {
	select {
	case next := <-p.packets:
		return copy(b, next.bytes), net.UDPAddrFromAddrPort(next.from), nil
	case <-p.closed:
		return 0, nil, os.ErrDeadlineExceeded
	}
}

func (p *port) WriteTo(b []byte, to net.Addr) (int, error) {
	p.host.Send(addrPort(to), b)
	return len(b), nil
}

func addrPort(addr net.Addr) netip.AddrPort {
	a := addr.(*net.UDPAddr).AddrPort()
	return netip.AddrPortFrom(a.Addr().Unmap(), a.Port())
}

func (p *port) Close() error {
	p.once.Do(func() { close(p.closed) })
	return nil
}

// SetReadDeadline is how quic-go stops its reader, and it sets no other deadline.
func (p *port) SetReadDeadline(deadline time.Time) error {
	if deadline.IsZero() {
		return nil
	}
	return p.Close()
}

func (p *port) SetDeadline(deadline time.Time) error { return p.SetReadDeadline(deadline) }
func (*port) SetWriteDeadline(time.Time) error       { return nil }
func (p *port) LocalAddr() net.Addr                  { return net.UDPAddrFromAddrPort(p.host.Addr) }

// The server has sized its socket's buffers. Without these two, quic-go logs a warning.
func (*port) SetReadBuffer(int) error  { return nil }
func (*port) SetWriteBuffer(int) error { return nil }
