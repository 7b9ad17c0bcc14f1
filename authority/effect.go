package authority

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/tandem/tandem"
)

// An effect is one that the rules emitted, in the turn of source.
type effect struct {
	index  int
	tick   int64
	source ID
	row    []int64
	// cause is the source's keeper. It is not sent.
	cause tandem.PlayerID
	// emitter is the source, on the peer that stepped it.
	emitter *record
}

// news is what has become of an effect.
type news uint8

const (
	played news = iota
	confirmed
	cancelled
)

// A herald tells the game of effects, at the end of an Update.
type herald struct {
	waiting  []notice
	handlers []*func(notice)
}

type notice struct {
	effect
	news news
}

func (h *herald) post(e effect, all ...news) {
	for _, n := range all {
		h.waiting = append(h.waiting, notice{e, n})
	}
}

func (h *herald) tell() {
	for i := 0; i < len(h.waiting); i++ {
		next := h.waiting[i] // a handler that closes the game empties the list
		for _, handle := range h.handlers {
			if *handle != nil {
				(*handle)(next)
			}
		}
	}
	h.waiting = h.waiting[:0]
}

// On has f called, inside [Game.Update], once for each effect of type E. One that this client
// predicts is played at once, however often its tick is replayed; any other is played when what
// is drawn gets there. Effects are for show: a peer that is seconds behind skips them. On
// returns a function that removes the handler.
func On[E, I any](g *Game[I], f func(effect E)) (remove func()) {
	return listen(g.game, func(e E, n news) {
		if n == played {
			f(e)
		}
	})
}

// OnOutcome has f called once for each effect that has been played, when the host has
// confirmed it or it is known that the host will not.
func OnOutcome[E, I any](g *Game[I], f func(effect E, confirmed bool)) (remove func()) {
	return listen(g.game, func(e E, n news) {
		if n != played {
			f(e, n == confirmed)
		}
	})
}

func listen[E any](g *game, f func(E, news)) (remove func()) {
	index, known := g.effectOf[reflect.TypeFor[E]()]
	if !known {
		g.fail(undeclared(reflect.TypeFor[E](), "Effect"))
		return func() {}
	}
	handle := func(n notice) {
		if n.index == index {
			var value E
			g.effects[index].Unpack(n.row, unsafe.Pointer(&value))
			f(value, n.news)
		}
	}
	h := &g.herald
	h.handlers = append(h.handlers, &handle)
	return func() {
		handle = nil
		h.handlers = slices.DeleteFunc(slices.Clone(h.handlers), func(other *func(notice)) bool { return other == &handle })
	}
}
