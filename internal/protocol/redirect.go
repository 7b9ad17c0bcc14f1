package protocol

import "github.com/tandem/tandem/internal/wire"

// MostTicketBytes bounds a Redirect's ticket.
const MostTicketBytes = 256

// Redirect sends a client to another node. Like Welcome it is not counted, and it may
// come in Welcome's place. It is the link's last frame.
type Redirect struct {
	// Fresh has the client start a new session there, with its frames from Taken on.
	// Otherwise it says the same Hello as it would here.
	Fresh bool
	// Address is empty if the client should dial again as after a broken link.
	Address string
	Taken   uint64
	// Ticket goes in the Hello. It holds hints, and grants nothing.
	Ticket []byte
}

// Type implements Message.
func (*Redirect) Type() Type { return TypeRedirect }

func (r *Redirect) layout(c *wire.Codec) {
	c.Flags(&r.Fresh)
	c.Text(&r.Address)
	wire.Uint(c, &r.Taken)
	c.Bytes(&r.Ticket)
	c.Require(len(r.Ticket) <= MostTicketBytes)
}
