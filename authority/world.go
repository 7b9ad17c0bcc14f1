package authority

import (
	"math/rand/v2"
	"reflect"
	"unsafe"

	"github.com/tandem/tandem"
)

// A World is what the rules work on. It, and the entities that it gives, are theirs only
// until they return.
type World[I any] struct{ *world }

// Input is the player's input for this tick. On a client, another peer's player has the
// zero input.
func (w *World[I]) Input(player tandem.PlayerID) (input I) {
	if c := w.control(player); c != nil {
		w.input.Unpack(c.row, unsafe.Pointer(&input))
	}
	return input
}

// A world is the entities that one peer steps.
type world struct {
	*catalogue
	side side
	// step runs the rules' Step.
	step func()
	// problem is the first mistake that the rules have made.
	problem *error

	// tick counts room time, so it never repeats. paused is how many ticks the game has missed.
	tick, paused int64
	seed         uint64
	stores       []store
	count        census
	controls     map[tandem.PlayerID]*control

	// turn is the entity that the outermost Each has yielded.
	turn *record
	spawner
	present seenView
	dice    dice
	rand    *rand.Rand
	copies  []arena
	mixer   mixer
}

// A side is what differs between the host's world and a client's.
type side interface {
	isHost() bool
	// see yields the entities of a kind as a control's player saw them; with none, at present.
	see(k *kind, c *control, within sphere, yield func(unsafe.Pointer) bool)
	seeOne(k *kind, c *control, id ID) unsafe.Pointer
	// borrow starts to step an entity that is not stepped here, if it is there to be carried.
	borrow(id ID) *record
	// removeOther removes an entity that is not stepped here.
	removeOther(id ID) bool
	// welcome is told of a spawn, and may give the record that is to hold it.
	welcome(r *record, cause tandem.PlayerID) *record
	emit(e effect)
}

// A control is what one player gives to a tick.
type control struct {
	row   []int64
	sight sight
	// stamp is the tick that the input's presses were meant for.
	stamp int64
	party party
	// guest is the player's peer, on a host that is another.
	guest *guest
	view  seenView
}

func newWorld(c *catalogue, side side, problem *error) *world {
	w := &world{
		catalogue: c, side: side, problem: problem, controls: map[tandem.PlayerID]*control{},
		stores: make([]store, len(c.kinds)), copies: make([]arena, len(c.kinds)),
	}
	w.present.world, w.rand = w, rand.New(diceSource{w})
	return w
}

func (w *world) addControl(player tandem.PlayerID, of party) *control {
	c := &control{row: make([]int64, len(w.input.Fields)), party: of}
	c.view, w.controls[player] = seenView{w, c, player}, c
	return c
}

func (w *world) control(player tandem.PlayerID) *control {
	if w.catchingUp() {
		return nil
	}
	return w.controls[player]
}

func (w *world) fail(err error) {
	if *w.problem == nil {
		*w.problem = err
	}
}

// Tick is the number of this tick.
func (w *world) Tick() Tick { return Tick(w.tick - w.paused) }

// Dt is the length of a tick, in seconds.
func (w *world) Dt() float64 { return 1 / float64(w.rate) }

// IsHost reports whether this is the host's step of the whole world. Rules that belong to
// no entity, such as sending in the next wave, go behind it.
func (w *world) IsHost() bool { return w.side.isHost() && !w.catchingUp() }

// Rand is randomness that is the same on the host and in every replay of the tick. Each
// entity's turn has its own. Clients have its seed and can foresee it, even behind IsHost.
func (w *world) Rand() *rand.Rand { return w.rand }

// SeenBy is the world as the player saw it while giving this tick's input. What that player's
// client predicts is at the present, and is the entity itself; the rest are copies from a moment
// ago. What has been removed since is left out. For player 0 it is everything, at the present.
func (w *world) SeenBy(player tandem.PlayerID) View {
	if c := w.control(player); c != nil {
		return &c.view
	}
	return &w.present
}

// Remove removes an entity, of this world or as it was seen, and reports whether it was
// still there.
func (w *world) Remove(e AnyEntity) bool {
	id := w.idOf(e)
	if r := w.find(id); r != nil {
		r.removed = true
		return true
	}
	return w.side.removeOther(id)
}

// Teleport says that the entity did not travel to where this tick puts it, so that nobody
// draws it in between.
func (w *world) Teleport(e AnyEntity) {
	if r := w.find(w.idOf(e)); r != nil {
		r.cuts = (r.cuts + 1) & mostCuts
		r.entity().hold.cuts = r.cuts
	}
}

// Emit has every peer that sees the entity whose turn it is play an effect, once. See [On].
func (w *world) Emit(value any) {
	of := reflect.TypeOf(value)
	index, known := w.effectOf[of]
	if !known {
		w.fail(undeclared(of, "Effect"))
		return
	}
	held := reflect.New(of)
	held.Elem().Set(reflect.ValueOf(value))
	e := effect{index: index, tick: w.realTick(), row: make([]int64, len(w.effects[index].Fields))}
	w.effects[index].Pack(held.UnsafePointer(), e.row)
	if w.turn != nil {
		e.source, e.cause, e.emitter = w.turn.id, w.turn.entity().Keeper(), w.turn
	}
	w.side.emit(e)
}

// idOf is zero for a nil entity. One that the rules have overwritten is known by its address.
func (w *world) idOf(of AnyEntity) ID {
	v := reflect.ValueOf(of)
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return 0
	}
	e := of.entity()
	if w.turn != nil && w.turn.entity() == e {
		return w.turn.id
	}
	if e.id != 0 {
		return e.id
	}
	if k := w.kindOf[reflect.Indirect(v).Type()]; k != nil {
		for _, r := range w.stores[k.index] {
			if r.entity() == e {
				return r.id
			}
		}
	}
	return 0
}

func (w *world) find(id ID) *record {
	k := w.kind(id)
	if k == nil {
		return nil
	}
	if r := w.stores[k.index].find(id); r != nil {
		return r
	}
	return w.findAside(k, id)
}

func (w *world) base() *world { return w }

func (w *world) each(k *kind, within sphere, yield func(unsafe.Pointer) bool) {
	outer := w.turn
	defer func() { w.turn = outer }()
	w.stores[k.index].each(func(r *record) bool {
		if outer == nil {
			w.turn = r
		}
		return !within.holdsValue(k, r.value, &w.mixer) || yield(r.itself())
	})
}

func (w *world) get(k *kind, id ID) unsafe.Pointer {
	if r := w.find(id); r != nil {
		return r.itself()
	}
	return w.side.seeOne(k, nil, id)
}

// copyOf is a value that lasts until the end of the tick.
func (w *world) copyOf(k *kind, id ID, at span) unsafe.Pointer {
	value := w.copies[k.index].take(k)
	w.mixer.write(k, id, at, value)
	return value
}

// A seenView is what SeenBy gives.
type seenView struct {
	world   *world
	control *control
	player  tandem.PlayerID
}

func (v *seenView) base() *world { return v.world }

func (v *seenView) each(k *kind, within sphere, yield func(unsafe.Pointer) bool) {
	v.world.side.see(k, v.control, within, yield)
}

func (v *seenView) get(k *kind, id ID) unsafe.Pointer { return v.world.side.seeOne(k, v.control, id) }

// finish ends a tick. It rounds each entity to the wire's precision, into the row that rowFor
// gives, so that a prediction which nobody disturbs is exact.
func (w *world) finish(rowFor func(*record) []int64, removed func(*record)) {
	w.settleHolds()
	w.count = census{}
	for i, records := range w.stores {
		kept := records[:0]
		for _, r := range records {
			if r.removed {
				removed(r)
				continue
			}
			row := rowFor(r)
			r.kind.round(r.value, row)
			r.moveTo(row)
			kept = append(kept, r)
		}
		clear(records[len(kept):])
		w.stores[i], w.copies[i].used = kept, 0
		w.count.add(w.kinds[i], len(kept))
	}
	w.forgetOrdinals()
}
