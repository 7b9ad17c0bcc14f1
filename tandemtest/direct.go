package tandemtest

import "github.com/tandem/tandem/internal/sim"

// A NAT is how a client's router treats packets from other clients.
type NAT uint8

// The kinds.
const (
	// OrdinaryNAT, which a client starts behind, lets in what comes from an address that it has sent to.
	OrdinaryNAT = NAT(sim.OrdinaryNAT)
	// NoNAT lets everything in.
	NoNAT = NAT(sim.NoNAT)
	// RandomNAT picks a new port for each address, so only a client with NoNAT can reach it directly.
	RandomNAT = NAT(sim.RandomNAT)
)

// SetNAT puts the client behind another router. Its direct paths have to be made anew.
func (c *Client) SetNAT(nat NAT) { c.host.SetNAT(sim.NAT(nat)) }

// SetLinkBetween gives two clients a link of their own for a direct path. "loss=100%" cuts it.
// Without one, their packets cross both their links to the server.
func (s *Sim) SetLinkBetween(a, b *Client, link string) {
	s.t.Helper()
	s.world.Join(a.host, b.host, s.link(link))
}
