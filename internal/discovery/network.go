package discovery

import (
	"encoding/binary"
	"fmt"
	"math"
	"net/netip"
	"slices"
)

// DefaultPort is the UDP port that queries go to.
const DefaultPort = 27770

// The multicast groups that queries go to.
var (
	Group4 = netip.MustParseAddr("239.255.77.70")
	Group6 = netip.MustParseAddr("ff12::7464:6d")
)

// An Interface is one of this machine's network interfaces that is up.
type Interface struct {
	Index     int
	Name      string
	Multicast bool
	// Prefixes are its addresses, each with the length of its network.
	Prefixes []netip.Prefix
}

// Groups are the multicast groups of the families that it has an address in.
func (i Interface) Groups() (groups []netip.Addr) {
	for _, group := range []netip.Addr{Group4, Group6} {
		if i.Multicast && slices.ContainsFunc(i.Prefixes, func(p netip.Prefix) bool { return p.Addr().Is4() == group.Is4() }) {
			groups = append(groups, group)
		}
	}
	return groups
}

// A Network is all of this machine's interfaces.
type Network []Interface

// A Target is where a query goes.
type Target struct {
	To netip.AddrPort
	// Via is the interface that a multicast leaves by.
	Via Interface
}

// OnLoopback reports whether a query to it stays on this machine.
func (t Target) OnLoopback() bool {
	return t.To.Addr().IsLoopback() || slices.ContainsFunc(t.Via.Prefixes, func(p netip.Prefix) bool { return p.Addr().IsLoopback() })
}

// Targets reach every machine on the network. Routers and access points drop broadcast or
// multicast as they please, so there are both. None needs a default route.
func (n Network) Targets(port uint16) (targets []Target) {
	add := func(to netip.Addr, via Interface) {
		targets = append(targets, Target{netip.AddrPortFrom(to, port), via})
	}
	if len(n) == 0 { // some systems do not let a program list them
		add(netip.AddrFrom4([4]byte{255, 255, 255, 255}), Interface{})
	}
	for _, i := range n {
		for _, prefix := range i.Prefixes {
			if to, ok := broadcast(prefix); ok {
				add(to, i)
			}
		}
		for _, group := range i.Groups() {
			add(group.WithZone(i.Name), i)
		}
	}
	add(netip.AddrFrom4([4]byte{127, 0, 0, 1}), Interface{})
	return targets
}

// TargetsAmong are the hosts whose answers would count. The error names one of the others.
func (n Network) TargetsAmong(hosts []netip.Addr, port uint16) (targets []Target, err error) {
	for _, host := range hosts {
		if host = host.Unmap(); n.near(host) {
			targets = append(targets, Target{To: netip.AddrPortFrom(host, port)})
		} else if err == nil {
			err = fmt.Errorf("%v is not asked, since it is not a machine with a private address or on one of this machine's links; connect to it by address", host)
		}
	}
	return targets, err
}

func broadcast(p netip.Prefix) (_ netip.Addr, ok bool) {
	const longest = 30
	if !p.Addr().Is4() || p.Bits() > longest {
		return netip.Addr{}, false
	}
	last := p.Addr().As4()
	binary.BigEndian.PutUint32(last[:], binary.BigEndian.Uint32(last[:])|math.MaxUint32>>p.Bits())
	return netip.AddrFrom4(last), true
}

// near reports whether an address is one machine's, and is private or on one of the links.
func (n Network) near(addr netip.Addr) bool {
	addr = addr.WithZone("")
	near := addr.IsPrivate() || addr.IsLoopback() || addr.IsLinkLocalUnicast()
	for _, i := range n {
		for _, prefix := range i.Prefixes {
			if everybody, _ := broadcast(prefix); addr == everybody {
				return false
			}
			near = near || prefix.Contains(addr)
		}
	}
	return near
}

// Around is the part of the network from which an address of this machine can be reached
// without a router. That of a wildcard is all of it.
func (n Network) Around(own netip.Addr) (part Network) {
	if own.IsUnspecified() {
		return n
	}
	for _, i := range n {
		if at := slices.IndexFunc(i.Prefixes, func(p netip.Prefix) bool { return p.Contains(own.WithZone("")) }); at >= 0 {
			i.Prefixes = i.Prefixes[at : at+1]
			part = append(part, i)
		}
	}
	return part
}

func (n Network) contains(addr netip.Addr) bool {
	return slices.ContainsFunc(n, func(i Interface) bool {
		return slices.ContainsFunc(i.Prefixes, func(p netip.Prefix) bool { return p.Contains(addr.WithZone("")) })
	})
}
