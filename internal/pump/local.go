package pump

import (
	"net"
	"net/netip"

	"github.com/tandem/tandem/internal/protocol"
)

// A PeerWire can send to any address, so its client can have direct paths.
type PeerWire interface {
	// LocalAddresses are where it can be reached from its own network. It is called with the pump's lock.
	LocalAddresses() []netip.AddrPort
}

// AgreeToPaths lets the session have direct paths, if its wire can.
func (p *Pump) AgreeToPaths() {
	if wire, ok := p.wire.(PeerWire); ok {
		core, _ := p.Lock()
		defer p.Unlock()
		core.AgreeToPaths(p.wire.Random(), wire.LocalAddresses)
	}
}

func (w *socketWire) LocalAddresses() (local []netip.AddrPort) {
	if w.wide == nil {
		return nil
	}
	port := w.wide.LocalAddr().(*net.UDPAddr).AddrPort().Port()
	all, _ := net.InterfaceAddrs() // without them, the address that the server sees may still do
	for _, addr := range all {
		if prefix, err := netip.ParsePrefix(addr.String()); err == nil && prefix.Addr().IsPrivate() && len(local) < protocol.MostLocalAddresses {
			local = append(local, netip.AddrPortFrom(prefix.Addr(), port))
		}
	}
	return local
}
