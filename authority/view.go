package authority

import (
	"iter"
	"reflect"
	"unsafe"

	"github.com/tandem/tandem/motion"
)

// A View is a set of entities: a [World], what [World.SeenBy] gives, or [Game.Drawn].
type View interface {
	base() *world
	each(k *kind, within sphere, yield func(unsafe.Pointer) bool)
	get(k *kind, id ID) unsafe.Pointer
}

// A sphere narrows a search, if it is bounded.
type sphere struct {
	centre  motion.Vec3
	radius  float64
	bounded bool
}

func (s sphere) holds(place motion.Vec3) bool {
	away := place.Sub(s.centre)
	return away.Dot(away) <= s.radius*s.radius
}

func (s sphere) holdsValue(k *kind, value unsafe.Pointer, m *mixer) bool {
	return !s.bounded || s.holds(k.placeIn(value, m))
}

func (s sphere) holdsSpan(k *kind, at span) bool { return !s.bounded || s.holds(at.place(k)) }

func kindIn[T any](v View) *kind {
	w := v.base()
	k := w.kindOf[reflect.TypeFor[T]()]
	if k == nil {
		w.fail(undeclared(reflect.TypeFor[T](), "Kind"))
	}
	return k
}

// Each yields the view's entities of one type, the oldest first. The rules may spawn and remove
// meanwhile, and what they spawn is yielded too.
//
// Of a [World] it yields those that this peer steps: on the host all, and on a client those
// that it predicts. Whatever the rules spawn, emit or draw at random meanwhile is put down
// to the entity whose turn it is.
func Each[T any](v View) iter.Seq[*T] { return within[T](v, sphere{}) }

// Near is [Each] for the entities whose place is within a distance of another. It is much
// quicker than testing each, in a view that has to be rewound.
func Near[T any](v View, place motion.Vec3, distance float64) iter.Seq[*T] {
	return within[T](v, sphere{place, distance, true})
}

func within[T any](v View, s sphere) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		if k := kindIn[T](v); k != nil {
			v.each(k, s, func(value unsafe.Pointer) bool { return yield((*T)(value)) })
		}
	}
}

// Get returns the view's entity with an id, or nil if it is gone or is no T.
//
// From a [World] that is the entity itself, to be changed. A client that does not predict it
// gives a copy, as it was drawn, and the change waits for the host's word.
func Get[T any](v View, id ID) *T {
	if k := kindIn[T](v); k != nil && id.kind() == k.index {
		return (*T)(v.get(k, id))
	}
	return nil
}
