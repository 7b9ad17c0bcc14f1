package session

import (
	"io"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/udp"
)

// A Route is one way to the server. A session dials it again whenever it needs a
// new link.
type Route interface {
	// Name is what statistics call the transport.
	Name() string
	// Dial must not block. If pin is set, only that key is accepted.
	Dial(now time.Duration, pin *udp.PublicKey) Attempt
}

// An Attempt is a link being made.
type Attempt interface {
	// Flush does what is due, and returns when to call it again.
	Flush(now time.Duration, out lane.Output) (deadline time.Duration)
	// Result is nil, nil while the attempt is under way. An error is a *fault.Error.
	// With the code Unreachable another route may still work.
	Result() (Link, error)
	// Cancel ends an attempt whose link will not be used.
	Cancel()
}

// A Link is a client's end of a connection.
type Link interface {
	lane.Link
	// ServerKey is the key that the server proved to hold, or zero if the link has
	// no key exchange.
	ServerKey() udp.PublicKey
}

// Attempts and links that live on packets have these methods too.
type (
	packetAttempt interface {
		Receive(now time.Duration, from netip.AddrPort, packet []byte)
	}
	packetLink interface {
		Receive(now time.Duration, from netip.AddrPort, packet []byte, s lane.Session)
	}
)

// UDPRoute is the way to a server's UDP addresses.
type UDPRoute struct {
	Addrs []netip.AddrPort
	Rand  io.Reader
}

// Name implements Route.
func (UDPRoute) Name() string { return "udp" }

// Dial implements Route.
func (r UDPRoute) Dial(now time.Duration, pin *udp.PublicKey) Attempt {
	return UDPAttempt{udp.NewDialer(now, udp.DialConfig{Addrs: r.Addrs, Pin: pin, Rand: r.Rand})}
}

// A UDPAttempt is a handshake as an Attempt.
type UDPAttempt struct{ *udp.Dialer }

// Result implements Attempt.
func (a UDPAttempt) Result() (Link, error) {
	conn, err := a.Dialer.Result()
	if conn == nil {
		return nil, err
	}
	return conn, nil
}

// Cancel has nothing to do: the server lets a handshake expire.
func (UDPAttempt) Cancel() {}
