package authority

import (
	"cmp"
	"reflect"
	"time"
	"unsafe"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
)

// Rules are a game whose players give inputs of type I, which is a plain struct. Every
// peer has the same ones. Their functions keep all that they change in entities, and
// take their randomness from [World.Rand].
type Rules[I any] struct {
	// Types has a [Kind] for each type of entity and an [Effect] for each type of effect.
	Types []Type
	// Step advances the world by one tick.
	Step func(w *World[I])
	// Start fills an empty world. It runs on the first host only.
	Start func(w *World[I])
	// Join runs on the host once a player's client has called Play, and for each that it adds later.
	Join func(w *World[I], player tandem.PlayerID)
	// Leave runs on the host when a player has left. The entities that still have that
	// Player afterwards are removed.
	Leave func(w *World[I], player tandem.PlayerID)
	// TickRate is the ticks in a second, from 10 to 240; 60 if zero.
	TickRate int
}

// A Type is a [Kind] or an [Effect].
type Type interface{ declare(*catalogue) error }

// A Kind declares a type of entity: a struct that embeds [Entity]. Its other fields are
// numbers, booleans, and arrays and structs of them, with tags such as
// `net:"step=0.01,blend=angle"`. A field named Pos or Position is its place.
//
// With the zero Kind, every peer gets every entity. Otherwise a peer gets those that pass
// all the tests that are set, and always those that it predicts.
type Kind[T any] struct {
	// Range is how near it must be to an entity of one of the peer's players.
	Range float64
	// Zone names the zone that the peer must watch. All watch the empty one.
	Zone func(entity *T) string
	// Sees must be true for one of the peer's players, or for a spectator for player 0.
	Sees func(entity *T, player tandem.PlayerID) bool
	// Priority is its share of a budget that is short; 1 if zero.
	Priority float64
}

func (k Kind[T]) declare(c *catalogue) error {
	declared := interest{reach: k.Range, priority: float32(cmp.Or(k.Priority, 1))}
	if k.Zone != nil {
		declared.zone = func(p unsafe.Pointer) string { return k.Zone((*T)(p)) }
	}
	if k.Sees != nil {
		declared.sees = func(p unsafe.Pointer, player tandem.PlayerID) bool { return k.Sees((*T)(p), player) }
	}
	return c.addKind(reflect.TypeFor[T](), declared, func() unsafe.Pointer { return unsafe.Pointer(new(T)) })
}

// An Effect declares a plain struct that the rules emit for the game to play, such as a sound.
type Effect[T any] struct{}

func (Effect[T]) declare(c *catalogue) error { return c.addEffect(reflect.TypeFor[T]()) }

// A Press is an input that is true in the frame in which a key goes down. Exactly one tick
// has it, however frames and ticks fall, and even if it reaches the host a little late.
type Press bool

// Options are one peer's own settings. The zero value suits most games.
type Options struct {
	// Delay is how long after a snapshot usually arrives the others are drawn as it shows
	// them. If zero it is 100 ms, and more where the link needs it.
	Delay time.Duration
	// InputRate is how often inputs are sent in a second; 30 if zero.
	InputRate int

	// The rest count while this peer is the host.

	// SnapshotRate is how often each peer is sent the world in a second; 20 if zero.
	SnapshotRate int
	// Rewind is the furthest back that [World.SeenBy] looks, up to 2 s; 1 s if zero.
	// A negative one turns lag compensation off.
	Rewind time.Duration
	// Budget is the bytes that a peer is sent in a second; 128 KiB if zero.
	Budget int

	// firstTick is the tick of room time zero. Tests start it near a wrap.
	firstTick int64
	// replicaBytes stands in for mostReplicaBytes, in tests.
	replicaBytes int
}

const (
	leastTickRate, mostTickRate = 10, 240
	mostDelay, mostRewind       = time.Second, 2 * time.Second
	leastBudget                 = 1 << 10
)

func (o Options) withDefaults(tickRate int) (Options, error) {
	o.InputRate, o.SnapshotRate = cmp.Or(o.InputRate, min(30, tickRate)), cmp.Or(o.SnapshotRate, min(20, tickRate))
	o.Rewind, o.Budget = max(cmp.Or(o.Rewind, time.Second), 0), cmp.Or(o.Budget, 128<<10)
	wrong := func(name string, is, least, most any) error {
		return fault.New(fault.BadRequest, "authority.Options.%s is %v, but must be from %v to %v", name, is, least, most)
	}
	const leastRate = 5
	switch {
	case o.InputRate < leastRate || o.InputRate > tickRate:
		return o, wrong("InputRate", o.InputRate, leastRate, tickRate)
	case o.SnapshotRate < leastRate || o.SnapshotRate > tickRate:
		return o, wrong("SnapshotRate", o.SnapshotRate, leastRate, tickRate)
	case o.Delay < 0 || o.Delay > mostDelay:
		return o, wrong("Delay", o.Delay, 0, mostDelay)
	case o.Rewind > mostRewind:
		return o, wrong("Rewind", o.Rewind, "negative", mostRewind)
	case o.Budget < leastBudget:
		return o, fault.New(fault.BadRequest, "authority.Options.Budget is %d, but must be at least %d bytes a second", o.Budget, leastBudget)
	}
	return o, nil
}
