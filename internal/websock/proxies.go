package websock

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Proxies are the addresses that are believed when they say whom they forward for.
type Proxies []netip.Prefix

// mappedBits come before an IPv4 address that is written as IPv6.
const mappedBits = 96

// ParseProxies reads addresses and ranges, such as "127.0.0.1" and "10.0.0.0/8".
func ParseProxies(entries []string) (Proxies, error) {
	var proxies Proxies
	for _, entry := range entries {
		prefix, err := netip.ParsePrefix(entry)
		if addr, notOne := netip.ParseAddr(entry); notOne == nil {
			prefix, err = addr.Unmap().Prefix(addr.Unmap().BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("the trusted proxy %q is not an IP address or a range such as 10.0.0.0/8", entry)
		}
		// Addresses are compared unmapped, and a mapped range would hold none of them.
		if prefix.Addr().Is4In6() && prefix.Bits() >= mappedBits {
			prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-mappedBits)
		}
		proxies = append(proxies, prefix)
	}
	return proxies, nil
}

// Has reports whether an address is a proxy's.
func (p Proxies) Has(addr netip.Addr) bool {
	addr = addr.Unmap()
	return slices.ContainsFunc(p, func(trusted netip.Prefix) bool { return trusted.Contains(addr.WithZone("")) })
}

// Client is the address that a request counts against. X-Forwarded-For is read
// from its end, since a client can put anything at its start.
func (p Proxies) Client(r *http.Request) netip.AddrPort {
	remote, _ := netip.ParseAddrPort(r.RemoteAddr)
	addr := remote.Addr().Unmap()
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		hop = strings.TrimSpace(hop)
		before, err := netip.ParseAddr(hop)
		if withPort, none := netip.ParseAddrPort(hop); none == nil {
			before, err = withPort.Addr(), nil
		}
		if err != nil || !p.Has(addr) {
			break
		}
		addr = before.Unmap()
	}
	return netip.AddrPortFrom(addr, remote.Port())
}
