package direct

import (
	"crypto/subtle"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/udp"
)

// A path's link is the one that a client has with a server. The peer that dials pins the
// key that the server passed on, and then sends the secret that the server gave to both.

// connectTime is how long a path has from its introduction to its first echoed pulse.
const connectTime = 6 * time.Second

var acceptorLimits = limits.Defaults()

// A connector makes a path's link.
type connector struct {
	puncher
	key      udp.PublicKey
	secret   [16]byte
	dialer   *udp.Dialer
	acceptor *udp.Acceptor
	// replies wait for the next flush.
	replies postbag
}

// A oneGate lets a few handshakes in, which is all that one dialer needs.
type oneGate struct{ admitted udp.ConnID }

func (g *oneGate) Admit(netip.AddrPort) (udp.ConnID, *fault.Error) {
	const mostHandshakes = 3
	if g.admitted++; g.admitted > mostHandshakes {
		return 0, fault.New(fault.LimitReached, "this peer takes no more handshakes")
	}
	return g.admitted, nil
}

func (*oneGate) Release(udp.ConnID) {}

// A postbag is a lane.Output that keeps the last packet.
type postbag struct {
	to     netip.AddrPort
	packet []byte
}

func (*postbag) Buffer() []byte { return make([]byte, 0, lane.MaxPacket) }

func (b *postbag) Send(to netip.AddrPort, packet []byte) {
	b.to, b.packet = to, append([]byte(nil), packet...)
}

// handshake takes a packet from an address that has echoed, and returns the link once there is one.
func (c *connector) handshake(now time.Duration, from netip.AddrPort, packet []byte) *udp.Conn {
	if c.dials {
		if c.dialer != nil {
			c.dialer.Receive(now, from, packet)
		}
		return nil
	}
	if c.acceptor == nil {
		c.acceptor = udp.NewAcceptor(*c.mesh.key, acceptorLimits, new(oneGate), c.mesh.rand)
	}
	return c.acceptor.Receive(now, from, packet, &c.replies)
}

// connect returns the dialer's link once there is one.
func (c *connector) connect(now time.Duration, out lane.Output) (conn *udp.Conn, deadline time.Duration) {
	if c.replies.packet != nil {
		out.Send(c.replies.to, c.replies.packet)
		c.replies.packet = nil
	}
	if proven := c.proven(); c.dials && c.dialer == nil && proven != nil {
		c.dialer = udp.NewDialer(now, udp.DialConfig{Addrs: []netip.AddrPort{proven.addr}, Pin: &c.key, Rand: c.mesh.rand})
	}
	if c.dialer == nil {
		return nil, lane.Never
	}
	deadline = c.dialer.Flush(now, out)
	if conn, _ = c.dialer.Result(); conn != nil { // one that fails runs out of time
		conn.Write(c.secret[:])
	}
	return conn, deadline
}

// vouched reports whether the other end has shown that it is the peer.
func (p *Path) vouched() bool {
	if !p.trusted && p.conn.Readable() >= len(p.secret) {
		if p.trusted = subtle.ConstantTimeCompare(p.conn.Read(nil, len(p.secret)), p.secret[:]) == 1; !p.trusted {
			p.conn.Close(fault.New(fault.Unauthorized, "that is not the pair's secret"))
		}
	}
	return p.trusted
}
