// Package multicast is the shell around package discovery: its sockets, and the machine's interfaces.
package multicast

import (
	"net"
	"net/netip"

	"github.com/tandem/tandem/internal/discovery"
)

// Interfaces lists those that are up, or none if the system will not say. It can take
// tens of milliseconds.
func Interfaces() (network discovery.Network) {
	all, _ := net.Interfaces()
	for _, i := range all {
		if i.Flags&net.FlagUp == 0 {
			continue
		}
		found := discovery.Interface{Index: i.Index, Name: i.Name, Multicast: i.Flags&net.FlagMulticast != 0}
		addrs, _ := i.Addrs() // it may have just gone
		for _, addr := range addrs {
			if prefix, err := netip.ParsePrefix(addr.String()); err == nil {
				found.Prefixes = append(found.Prefixes, prefix)
			}
		}
		network = append(network, found)
	}
	return network
}
