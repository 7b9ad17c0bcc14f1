package protocol

import "github.com/tandem/tandem/internal/wire"

// Bequeath asks the server to keep the host's hand-over.
type Bequeath struct {
	ID    RequestID
	Term  uint64
	State []byte
}

// Type implements Message.
func (*Bequeath) Type() Type { return TypeBequeath }

func (b *Bequeath) layout(c *wire.Codec) {
	wire.Uint(c, &b.ID)
	wire.Uint(c, &b.Term)
	c.Bytes(&b.State)
}

// Inherited is the hand-over for a peer that is the host of Term. It comes before the
// frame that says so.
type Inherited struct {
	Term  uint64
	State []byte
}

// Type implements Message.
func (*Inherited) Type() Type { return TypeInherited }

func (h *Inherited) layout(c *wire.Codec) {
	wire.Uint(c, &h.Term)
	c.Bytes(&h.State)
}
