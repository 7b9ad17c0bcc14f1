package tandem

// Options of declarations and claims. Each fits only where it has a meaning, so
// a wrong one does not compile.
const (
	// PerRound scopes a property, counter, claim or message to the round:
	// [Room.NextRound] clears it, and one from an earlier round is refused.
	PerRound roundOption = roundOption(perRound)
	// Listed shows a room's property or counter in the room list, where filters
	// can test it.
	Listed listedOption = listedOption(listed)
	// Shared lets every peer add to a counter, once a peer that may write it has
	// set it.
	Shared sharedOption = sharedOption(shared)
	// Held ends a claim when its player leaves. Without it, a claim lasts until
	// it is released.
	Held heldOption = heldOption(held)
	// Unreliable sends a message outside the room's order. It arrives whole or
	// not at all, and nothing waits for it.
	Unreliable unreliableOption = unreliableOption(unreliable)
)

// A PropertyOption is [PerRound] or [Listed].
type PropertyOption interface {
	CounterOption
	forProperty()
}

// A CounterOption is [PerRound], [Listed] or [Shared].
type CounterOption interface {
	option
	forCounter()
}

// A ClaimOption is [PerRound] or [Held].
type ClaimOption interface {
	option
	forClaim()
}

// A MessageOption is [PerRound] or [Unreliable].
type MessageOption interface {
	option
	forMessage()
}

type flags uint8

const (
	perRound flags = 1 << iota
	listed
	shared
	held
	unreliable
)

func (f flags) has(flag flags) bool { return f&flag != 0 }

type option interface{ flag() flags }

func flagsOf[O option](options []O) (f flags) {
	for _, o := range options {
		f |= o.flag()
	}
	return f
}

type (
	roundOption      flags
	listedOption     flags
	sharedOption     flags
	heldOption       flags
	unreliableOption flags
)

func (o roundOption) flag() flags      { return flags(o) }
func (o listedOption) flag() flags     { return flags(o) }
func (o sharedOption) flag() flags     { return flags(o) }
func (o heldOption) flag() flags       { return flags(o) }
func (o unreliableOption) flag() flags { return flags(o) }

func (roundOption) forProperty()     {}
func (roundOption) forCounter()      {}
func (roundOption) forClaim()        {}
func (roundOption) forMessage()      {}
func (listedOption) forProperty()    {}
func (listedOption) forCounter()     {}
func (sharedOption) forCounter()     {}
func (heldOption) forClaim()         {}
func (unreliableOption) forMessage() {}
