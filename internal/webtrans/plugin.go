package webtrans

import (
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/websock"
)

// A Plugin brings QUIC to a server, which does not import it.
type Plugin interface {
	plug.WebTransport
	Listen(Host) (Listener, error)
}

// A Host is what a server lends its Listener. Any goroutine may use it.
type Host struct {
	Addr netip.AddrPort
	// Send sends a packet of at most lane.MaxPacket bytes from the server's socket.
	Send     func(to netip.AddrPort, packet []byte)
	Limits   *limits.Set
	Origins  websock.Origins
	Now      func() time.Duration
	Acceptor *websock.Acceptor
}

// A Listener is the QUIC half of a server's UDP port.
type Listener interface {
	// Receive takes a packet that IsQUIC. It neither blocks nor keeps it.
	Receive(from netip.AddrPort, packet []byte)
	Offer() Offer
	Close()
}

// IsQUIC tells QUIC's packets from Tandem's own, which start with two zero bits.
func IsQUIC(packet []byte) bool { return len(packet) > 0 && packet[0]>>6 != 0 }
