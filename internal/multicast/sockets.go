package multicast

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"sync"

	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"

	"github.com/tandem/tandem/internal/discovery"
	"github.com/tandem/tandem/internal/lane"
)

// groups is what packages ipv4 and ipv6 have in common.
type groups interface {
	JoinGroup(*net.Interface, net.Addr) error
	LeaveGroup(*net.Interface, net.Addr) error
	SetMulticastInterface(*net.Interface) error
}

type socket struct {
	*net.UDPConn
	groups groups
}

// Sockets are one for IPv4 and one for IPv6, since systems disagree on multicast over a
// socket for both. Either may be missing.
type Sockets struct {
	byFamily map[string]socket
	reading  sync.WaitGroup
}

func family(addr netip.Addr) string {
	if addr.Is4() {
		return "udp4"
	}
	return "udp6"
}

// Open binds to an address of each family, and fails only if none works. For a multicast
// address, Go binds to the wildcard and lets other programs share the port, on every system.
func Open(port uint16, addrs ...netip.Addr) (*Sockets, error) {
	s := &Sockets{byFamily: map[string]socket{}}
	var first error
	for _, addr := range addrs {
		conn, err := net.ListenUDP(family(addr), net.UDPAddrFromAddrPort(netip.AddrPortFrom(addr, port)))
		switch {
		case err != nil:
			first = cmp.Or(first, err)
		case addr.Is4():
			s.byFamily[family(addr)] = socket{conn, ipv4.NewPacketConn(conn)}
		default:
			s.byFamily[family(addr)] = socket{conn, ipv6.NewPacketConn(conn)}
		}
	}
	if len(s.byFamily) == 0 {
		return nil, first
	}
	return s, nil
}

// Read passes packets to receive, from a goroutine for each family, until Close.
func (s *Sockets) Read(receive func(from netip.AddrPort, packet []byte)) {
	for _, conn := range s.byFamily {
		s.reading.Go(func() {
			buffer := make([]byte, lane.MaxPacket)
			for {
				n, from, err := conn.ReadFromUDPAddrPort(buffer)
				if errors.Is(err, net.ErrClosed) {
					return
				}
				// Other errors are about one packet: Windows reports oversized ones.
				if err == nil {
					receive(from, buffer[:n])
				}
			}
		})
	}
}

// Send sends one packet. Only one goroutine may send to groups.
func (s *Sockets) Send(target discovery.Target, packet []byte) error {
	conn, ok := s.byFamily[family(target.To.Addr())]
	if !ok {
		return errors.New("there is no socket for " + target.To.String())
	}
	if target.To.Addr().IsMulticast() {
		if err := conn.groups.SetMulticastInterface(&net.Interface{Index: target.Via.Index, Name: target.Via.Name}); err != nil {
			return err
		}
	}
	_, err := conn.WriteToUDPAddrPort(packet, target.To)
	return err
}

// Close returns when nothing more will be received.
func (s *Sockets) Close() {
	for _, conn := range s.byFamily {
		conn.Close()
	}
	s.reading.Wait()
}
