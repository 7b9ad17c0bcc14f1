// Package snapshot is the codec between a host and one peer: it turns rows of
// integers into parts that each decode alone, given what the peer has
// acknowledged. It has no clock and does no I/O.
package snapshot

import "errors"

// A Kind is one entity type. Hidden fields are never sent, and decode as 0.
type Kind struct {
	Width  int    // at most 65,536
	Hidden []bool // nil, or Width long
}

func (k Kind) hides(field int) bool { return k.Hidden != nil && k.Hidden[field] }

// An ID names an entity, and is never reused. From the top it holds the kind
// plus one (7 bits), the tick of the spawn (33), a seat (8) and an ordinal (16).
type ID = uint64

const kindShift = 57

// KindOf returns the index of an entity's kind.
func KindOf(id ID) int { return int(id>>kindShift) - 1 }

// An Entity is what a peer should have of one thing in the world.
type Entity struct {
	ID       ID
	Row      []int64 // read only during Encode
	Priority float32 // above 0: how fast its claim on the budget grows while it is left out
	Must     bool    // sent in every snapshot whatever the budget, ahead of the others
}

// MaxEntities is the most entities that a peer can have at once, and MaxNumbers the most fields in all their rows.
const MaxEntities, MaxNumbers = 100_000, 1 << 21

var (
	// ErrNoBaseline says that a part builds on others that the decoder lacks.
	// The decoder's next acks ask the encoder to start afresh.
	ErrNoBaseline = errors.New("the snapshot builds on one that did not arrive")
	// ErrMalformed says that a part or an ack was not made by this codec.
	ErrMalformed = errors.New("malformed snapshot or acknowledgement")
)
