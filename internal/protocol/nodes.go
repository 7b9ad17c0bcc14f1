package protocol

import "github.com/tandem/tandem/internal/wire"

// Nodes replaces the nodes of the link's Welcome. Like Welcome it is not counted, so only
// a client that HearsNodes gets it.
type Nodes struct{ Addresses []string }

// Type implements Message.
func (*Nodes) Type() Type { return TypeNodes }

func (n *Nodes) layout(c *wire.Codec) { layoutNodes(c, &n.Addresses) }

func layoutNodes(c *wire.Codec, addresses *[]string) {
	wire.List(c, addresses, MostNodes, func(address *string, c *wire.Codec) { c.Text(address) })
}
