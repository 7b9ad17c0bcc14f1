package protocol

import (
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/wire"
)

// Requests of these types need the store. Each is answered by a Reply, which no other
// answer waits for.
const (
	FirstSaveRequest  Type = 96
	FirstBoardRequest Type = 104
)

// NeedsStore reports whether a frame of this type is answered by a Reply.
func (t Type) NeedsStore() bool { return FirstSaveRequest <= t && t <= lastRequest }

// A Result is what a Reply holds on success.
type Result interface{ layout(*wire.Codec) }

// Reply ends a request that needs the store.
type Reply struct {
	ID  RequestID
	Err *fault.Error
	// Result runs to the end of the frame.
	Result []byte
}

// NewReply takes a nil result for none.
func NewReply(id RequestID, result Result, err *fault.Error) *Reply {
	r := &Reply{ID: id, Err: err}
	if err == nil && result != nil {
		r.Result = wire.Encode(nil, result.layout)
	}
	return r
}

// Decode fills result.
func (r *Reply) Decode(result Result) error { return wire.Decode(r.Result, result.layout) }

// Type implements Message.
func (*Reply) Type() Type { return TypeReply }

func (r *Reply) layout(c *wire.Codec) {
	wire.Uint(c, &r.ID)
	layoutError(c, &r.Err)
	c.Rest(&r.Result)
}
