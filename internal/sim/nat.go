package sim

import (
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/netsim"
)

// A NAT is how a host's router treats other hosts. Servers can always answer.
type NAT uint8

// The kinds.
const (
	// OrdinaryNAT keeps the port, and lets in what comes from an address that it has sent to.
	OrdinaryNAT NAT = iota
	// NoNAT lets everything in.
	NoNAT
	// RandomNAT is an ordinary one that picks a new port for each address.
	RandomNAT
)

// A router is a host's way to other hosts.
type router struct {
	nat NAT
	// ports has the address that each destination sees.
	ports map[netip.AddrPort]netip.AddrPort
	// between has the paths that do not go over the two hosts' own links.
	between                        map[*Host]*netsim.Path
	peersCutUntil, serversCutUntil time.Duration
}

// CutDownFromServers loses what servers send to the host over UDP for a while.
func (h *Host) CutDownFromServers(d time.Duration) { h.serversCutUntil = h.world.now + d }

// CutPeers loses what other hosts send to this one for a while.
func (h *Host) CutPeers(d time.Duration) { h.peersCutUntil = max(h.peersCutUntil, h.world.now+d) }

// SetNAT changes the host's router, which forgets its ports.
func (h *Host) SetNAT(nat NAT) { h.nat, h.ports = nat, nil }

// Join puts a link of their own between two hosts. Without one, their packets cross both
// their links to the server.
func (w *World) Join(a, b *Host, link netsim.Link) {
	for _, h := range []*Host{a, b} {
		if h.between == nil {
			h.between = map[*Host]*netsim.Path{}
		}
	}
	a.between[b], b.between[a] = link.Up(w.Rand.Uint64()), link.Down(w.Rand.Uint64())
}

// LocalAddresses is for direct paths. No two hosts share a network.
func (*Host) LocalAddresses() []netip.AddrPort { return nil }

func (h *Host) portFor(to netip.AddrPort) netip.AddrPort {
	from, known := h.ports[to]
	if known {
		return from
	}
	for from = h.addr; h.nat == RandomNAT && h.world.hosts[from] != nil; {
		from = netip.AddrPortFrom(from.Addr(), from.Port()%65535+1)
	}
	if h.world.hosts[from] = h; h.ports == nil {
		h.ports = map[netip.AddrPort]netip.AddrPort{}
	}
	h.ports[to] = from
	return from
}

func (h *Host) sendToPeer(peer *Host, to netip.AddrPort, packet []byte) {
	w, e := h.world, event{to: peer, client: to, peer: h.portFor(to), packet: packet}
	if w.now < max(peer.downCutUntil, peer.peersCutUntil) {
		return
	}
	if path := h.between[peer]; path != nil {
		w.transmit(path, e)
		return
	}
	e.to = onward{peer}
	w.transmit(h.up, e)
}

// onward takes a packet that has crossed its sender's link.
type onward struct{ to *Host }

func (o onward) receive(e event) {
	e.to = o.to
	o.to.world.transmit(o.to.down, e)
	o.to.world.recycle(e.packet)
}

// lets reports whether a packet gets through the host's router.
func (h *Host) lets(e *event) bool {
	if e.server != nil || h.nat == NoNAT {
		return e.client == h.addr
	}
	return h.ports[e.peer] == e.client
}
