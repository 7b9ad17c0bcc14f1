package authority

import (
	"maps"
	"math"
	"slices"
	"unsafe"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/snapshot"
)

// mostEntities bounds a world, and mostNumbers the rows of them all.
const mostEntities, mostNumbers = snapshot.MaxEntities, snapshot.MaxNumbers

// A spawner numbers a world's spawns, and keeps those in the past until they have caught up.
type spawner struct {
	// ordinals counts the spawns of the last ticks, by their first id.
	ordinals map[ID]int
	waiting  []pastSpawn
	// While some catch up, aside is the world's own stores and asideTick its tick.
	aside     []store
	asideTick int64
}

type pastSpawn struct {
	*record
	from int64
}

// Spawn adds an entity to a [World], and returns it.
//
// One that is spawned in the turn of a predicted entity shows at once on that client, and joins
// up with the host's. If it has a Player it stays predicted, and otherwise it passes back.
//
// Spawned in what [World.SeenBy] gave, it starts at the moment that the player saw, and is
// stepped up to the present at the end of the tick.
func Spawn[T any](v View, entity T) *T {
	k := kindIn[T](v)
	if k == nil {
		return &entity
	}
	var seen *seenView
	switch view := v.(type) {
	case *seenView:
		seen = view
	case drawnView:
		v.base().fail(fault.New(fault.BadRequest, "a %s is spawned in what is drawn; only the rules can spawn", k.layout.Name))
		return &entity
	}
	return (*T)(v.base().spawn(k, unsafe.Pointer(&entity), seen))
}

func (w *world) spawn(k *kind, value unsafe.Pointer, seen *seenView) unsafe.Pointer {
	e := k.entity(value)
	*e = Entity{Player: e.Player}
	inPast := seen != nil && seen.control != nil && !w.catchingUp()
	cause := e.Player
	if inPast {
		cause = seen.player
	} else if w.turn != nil {
		cause = w.turn.entity().Keeper()
	}
	r := &record{id: w.nextID(k, cause), kind: k, value: value, cause: cause}
	if r.id == 0 {
		return value
	}
	if r = w.side.welcome(r, cause); r == nil {
		return value
	}
	e.id = r.id
	w.count.add(k, 1)
	if inPast {
		from := int64(math.Ceil(seen.control.sight.moment()))
		w.waiting = append(w.waiting, pastSpawn{r, min(max(from, w.tick-1-w.span(mostRewind)), w.tick)})
		return value
	}
	if e.Player == 0 && cause != 0 {
		e.hold = hold{grip: passing, lender: cause, since: w.Tick()}
	}
	w.stores[k.index].add(r)
	return value
}

func (w *world) nextID(k *kind, cause tandem.PlayerID) ID {
	stamp := w.realTick()
	if c := w.controls[cause]; c != nil {
		stamp = c.stamp
	}
	first := firstID(k, stamp, cause)
	if w.count.roomFor(k) == 0 || w.ordinals[first] == 1<<ordinalBits {
		w.fail(fault.New(fault.LimitReached, "a %s cannot be spawned: a world holds %d entities with %d numbers in all, and gains %d of a kind in a tick",
			k.layout.Name, mostEntities, mostNumbers, 1<<ordinalBits))
		return 0
	}
	if w.ordinals == nil {
		w.ordinals = map[ID]int{}
	}
	w.ordinals[first]++
	return first + ID(w.ordinals[first]-1)
}

// forgetOrdinals keeps the counts that a late press could still add to.
func (w *world) forgetOrdinals() {
	late := w.span(latePresses)
	maps.DeleteFunc(w.ordinals, func(first ID, _ int) bool { return first.age(w.tick) > late })
}

func (w *world) catchingUp() bool { return w.aside != nil }

func (w *world) realTick() int64 {
	if w.catchingUp() {
		return w.asideTick
	}
	return w.tick
}

// findAside finds a record that Each would not yield now.
func (w *world) findAside(k *kind, id ID) *record {
	for _, spawn := range w.waiting {
		if spawn.id == id && !spawn.removed {
			return spawn.record
		}
	}
	if w.catchingUp() {
		return w.aside[k.index].find(id)
	}
	return nil
}

// catchUp steps what was spawned in the past, alone, up to the present.
func (w *world) catchUp() {
	if len(w.waiting) == 0 {
		return
	}
	slices.SortStableFunc(w.waiting, func(a, b pastSpawn) int { return int(a.from - b.from) })
	w.aside, w.asideTick, w.stores = w.stores, w.tick, make([]store, len(w.kinds))
	for w.tick = w.waiting[0].from; ; w.tick++ {
		for len(w.waiting) > 0 && w.waiting[0].from == w.tick {
			w.stores[w.waiting[0].kind.index].add(w.waiting[0].record)
			w.waiting = w.waiting[1:]
		}
		w.keepPast()
		if w.tick == w.asideTick {
			break
		}
		w.tick++
		w.step()
		w.tick--
	}
	caughtUp := w.stores
	w.stores, w.aside, w.waiting = w.aside, nil, nil
	for i, records := range caughtUp {
		for _, r := range records {
			w.stores[i].add(r)
		}
	}
}

func (w *world) keepPast() {
	for _, records := range w.stores {
		for _, r := range records {
			if r.past == nil {
				r.past = new(track)
			}
			if row := w.mixer.row[:r.kind.width]; !r.removed {
				r.kind.round(r.value, row)
				r.past.put(w.tick, row)
			}
		}
	}
}

// A census counts a world against its limits.
type census struct{ entities, numbers int }

func (c *census) add(k *kind, entities int) {
	c.entities, c.numbers = c.entities+entities, c.numbers+entities*k.width
}

// roomFor is how many more of a kind fit.
func (c *census) roomFor(k *kind) int {
	return max(min(mostEntities-c.entities, (mostNumbers-c.numbers)/k.width), 0)
}
