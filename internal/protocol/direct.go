package protocol

import (
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/wire"
)

const (
	// MostDirectPeers bounds the peers of a room that have direct paths: each sends to all the rest.
	MostDirectPeers = 16
	// MostLocalAddresses bounds an Offer's addresses.
	MostLocalAddresses = 4
)

// Offer says that a peer agrees to direct paths, and asks to be introduced.
type Offer struct {
	Visit Visit
	// Key is the one that it answers handshakes with.
	Key [32]byte
	// Local is where it can be reached from its own network.
	Local []netip.AddrPort
}

// Type implements Message.
func (*Offer) Type() Type { return TypeOffer }

func (o *Offer) layout(c *wire.Codec) {
	wire.Uint(c, &o.Visit)
	c.Array(o.Key[:])
	wire.List(c, &o.Local, MostLocalAddresses, layoutAddress)
}

func layoutAddress(a *netip.AddrPort, c *wire.Codec) {
	ip, port := a.Addr().AsSlice(), uint32(a.Port())
	c.Bytes(&ip)
	if wire.Uint(c, &port); c.Reading() {
		addr, ok := netip.AddrFromSlice(ip)
		c.Require(ok && 0 < port && port < 1<<16)
		*a = netip.AddrPortFrom(addr.Unmap(), uint16(port))
	}
}

// Introduce tells a peer how to reach another, which is told the same of it.
type Introduce struct {
	// Offer is the other peer's, with the receiver's visit.
	Offer
	Peer room.PeerID
	// Dials is set for one of the two.
	Dials bool
	// Seen is where the server hears the other peer from.
	Seen netip.AddrPort
	// Tag marks the pair's probes. With Secret, the one that dials shows who it is.
	Tag, Secret [16]byte
}

// Type implements Message.
func (*Introduce) Type() Type { return TypeIntroduce }

func (i *Introduce) layout(c *wire.Codec) {
	i.Offer.layout(c)
	wire.Uint(c, &i.Peer)
	c.Flags(&i.Dials)
	layoutAddress(&i.Seen, c)
	c.Array(i.Tag[:])
	c.Array(i.Secret[:])
}

// AppendBypass appends a frame that names the peers who get the datagram's values directly.
func AppendBypass(b []byte, peers []room.PeerID) []byte {
	b = append(b, byte(TypeBypass), 0)
	lengthAt := len(b) - 1
	for _, peer := range peers {
		b = wire.AppendUint(b, peer)
	}
	return wire.SetLength(b, lengthAt)
}

// ReadBypass appends the frame's peers to peers, up to MostDirectPeers in all.
func ReadBypass(peers []room.PeerID, body []byte) []room.PeerID {
	for r := wire.NewReader(body); r.Len() > 0 && r.Err() == nil && len(peers) < MostDirectPeers; {
		peers = append(peers, room.PeerID(r.Uint()))
	}
	return peers
}

// A Pulse shows that a direct path works.
type Pulse struct {
	// Sent is the sender's clock, and Echo the last Sent that it has had, or zero.
	Sent, Echo time.Duration
	// Relay is what the sender's link to the server costs.
	Relay time.Duration
}

// LongestPulse is the most that AppendPulse appends.
const LongestPulse = 2 + 3*10

// AppendPulse appends a frame.
func AppendPulse(b []byte, p Pulse) []byte {
	b = append(b, byte(TypePulse), 0)
	lengthAt := len(b) - 1
	for _, d := range [...]time.Duration{p.Sent, p.Echo, p.Relay} {
		b = wire.AppendUint(b, uint64(d.Microseconds()))
	}
	return wire.SetLength(b, lengthAt)
}

// ReadPulse reads one.
func ReadPulse(body []byte) (Pulse, error) {
	r := wire.NewReader(body)
	next := func() time.Duration { return time.Duration(r.UintUpTo(largestNumber)) * time.Microsecond }
	return Pulse{next(), next(), next()}, r.Err()
}
