package room

import (
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/wire"
)

// epochJump is more ids, terms or generations than a room issues between two checkpoints
// or on a node that is cut off. 2^53 holds two million such jumps.
const epochJump = 1 << 32

// LayoutWhole codes the snapshot, and all that only the server has. Reading needs a zero State.
func (s *State) LayoutWhole(c *wire.Codec) {
	c.Group(s.Layout)
	c.Group(func(c *wire.Codec) {
		c.Text(&s.Creator)
		wire.Uint(c, &s.Bequest.Term)
		c.Bytes(&s.Bequest.State)
		s.errands.layout(c)
		s.rounds.layout(c)
		for object := range s.Objects.All() {
			object.moves.layout(c)
		}
		c.Flags(&s.lasting)
		s.absent.layout(c)
		for player := range s.Players.All() {
			wire.Uint(c, &player.seat)
		}
	})
}

func (k *streak) layout(c *wire.Codec) {
	wire.Uint(c, &k.by)
	wire.Uint(c, &k.from)
}

func (e *errands) layout(c *wire.Codec) {
	wire.Uint(c, &e.last)
	wire.List(c, &e.open, anyCount, func(m **Sent, c *wire.Codec) {
		if c.Reading() {
			*m = new(Sent)
		}
		if c.Group((*m).Layout); c.Reading() {
			e.bytes += errandSize(*m)
		}
	})
}

// NextEpoch is for a state from before a crash: nothing that was issued since can be
// mistaken for what is issued from now on.
func (s *State) NextEpoch() {
	s.Epoch++
	s.LastID += epochJump
	s.Term += epochJump
	s.errands.last += epochJump
	s.rounds = streak{}
	for object := range s.Objects.All() {
		object.Generation += epochJump
		object.Stream.Sequence, object.moves = 0, streak{}
	}
}

// NewerWhole is nil unless a later release's LayoutWhole wrote these bytes.
func NewerWhole(whole []byte) *fault.Error {
	r := wire.NewReader(whole)
	return fault.NewerFormat("the room's state", r.Bytes(), snapshotVersion)
}
