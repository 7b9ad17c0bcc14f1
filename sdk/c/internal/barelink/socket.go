package barelink

import (
	"errors"
	"net"
	"net/netip"
	"slices"

	"github.com/tandem/tandem/internal/lane"
)

const readBuffer = 1 << 20

// A socket is a link's lane.Output.
type socket struct {
	conn    *net.UDPConn
	deliver func(from netip.AddrPort, packet []byte)
	buffer  [lane.MaxPacket]byte
}

func (s *socket) open(addrs []netip.AddrPort) (err error) {
	var local *net.UDPAddr
	// A socket on loopback spares the user a firewall's question.
	for _, loopback := range []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()} {
		if !slices.ContainsFunc(addrs, func(a netip.AddrPort) bool { return a.Addr() != loopback }) {
			local = &net.UDPAddr{IP: loopback.AsSlice()}
		}
	}
	if s.conn, err = net.ListenUDP("udp", local); err != nil {
		return err
	}
	_ = s.conn.SetReadBuffer(readBuffer) // the system's own size works too
	go s.read()
	return nil
}

func (s *socket) read() {
	packet := make([]byte, lane.MaxPacket+1)
	for {
		switch n, from, err := s.conn.ReadFromUDPAddrPort(packet); {
		case err == nil:
			s.deliver(netip.AddrPortFrom(from.Addr().Unmap(), from.Port()), packet[:n])
		case errors.Is(err, net.ErrClosed):
			return
		}
	}
}

func (s *socket) Buffer() []byte { return s.buffer[:0] }

// Send ignores errors: a packet that was not sent is a lost one.
func (s *socket) Send(to netip.AddrPort, packet []byte) {
	_, _ = s.conn.WriteToUDPAddrPort(packet, to)
}

func (s *socket) close() {
	if s.conn != nil {
		s.conn.Close()
	}
}
