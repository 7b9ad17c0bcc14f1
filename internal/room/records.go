package room

import (
	"math"
	"reflect"

	"github.com/tandem/tandem/internal/wire"
)

// Ops and changes are records:
//
//	kind    varint
//	length  varint
//	fields  as the record's layout gives them; a later version may add more

type record interface{ layout(*wire.Codec) }

// anyCount is for lists that the size of their frame bounds well enough.
const anyCount = math.MaxInt32

// A record's kind is its place in one of these lists, so they only grow.
var (
	opKinds = newKinds[Op](
		new(Write), new(Expect), new(Add), new(Spawn), new(Despawn), new(Take), new(Give), new(Lock),
		new(Stake), new(Release), new(Send), new(NextRound), new(Kick), new(Configure),
		new(Handled), new(HandOver), new(Watch), new(Move), new(Film), new(AddPlayer), new(RemovePlayer),
	)
	changeKinds = newKinds[Change](
		new(Joined), new(Left), new(Appointed), new(Written), new(Spawned), new(Despawned), new(Owned),
		new(Locked), new(Claimed), new(Released), new(Sent), new(RoundStarted), new(Configured),
		new(Presence), new(Watched), new(Moved), new(Sighted), new(Seated), new(Unseated),
	)
)

type kinds[R record] struct {
	types   []reflect.Type
	numbers map[reflect.Type]int
}

func newKinds[R record](examples ...R) kinds[R] {
	k := kinds[R]{numbers: make(map[reflect.Type]int)}
	for i, example := range examples {
		k.types = append(k.types, reflect.TypeOf(example).Elem())
		k.numbers[reflect.TypeOf(example)] = i + 1
	}
	return k
}

// layout leaves *r nil when it reads a kind that it does not know.
func (k kinds[R]) layout(r *R, c *wire.Codec) {
	kind := k.numbers[reflect.TypeOf(*r)]
	if wire.Uint(c, &kind); kind < 1 || kind > len(k.types) {
		c.Group(func(*wire.Codec) {})
		return
	}
	if c.Reading() {
		*r = reflect.New(k.types[kind-1]).Interface().(R)
	}
	c.Group((*r).layout)
}

// LayoutOp codes one op. One of an unknown kind reads as nil.
func LayoutOp(op *Op, c *wire.Codec) { opKinds.layout(op, c) }

// LayoutChange codes one change. One of an unknown kind reads as nil.
func LayoutChange(change *Change, c *wire.Codec) { changeKinds.layout(change, c) }
