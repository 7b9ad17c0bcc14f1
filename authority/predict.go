package authority

import (
	"slices"
	"unsafe"

	"github.com/tandem/tandem"
)

// This file is a client's side of a world: prediction and reconciliation.

// advance runs one tick of what this client steps.
func (c *client) advance(late *command) {
	c.tick++
	c.apply(c.party, c.log, late, c.seen)
	c.step()
	c.catchUp()
	c.finish(func(r *record) []int64 {
		c.rows = slices.Grow(c.rows[:0], r.kind.width)[:r.kind.width]
		return c.rows
	}, func(r *record) {
		replica := c.replicas.byID[r.id]
		replica.removed, replica.stepped, c.guessedAt = true, false, c.tick
	})
	past := c.sight().moment()
	for i := range c.stores {
		c.stores[i] = slices.DeleteFunc(c.stores[i], func(r *record) bool { return !c.keepRow(r, past) })
	}
}

// keepRow adds the tick to an entity's track, and reports whether it is to be stepped on.
func (c *client) keepRow(r *record, past float64) bool {
	replica := c.replicas.byID[r.id]
	if r.past != nil {
		for i, tick := range r.past.ticks {
			c.replicas.put(replica, tick, r.past.row(i))
		}
		r.past = nil
	}
	row := c.mixer.row[:r.kind.width]
	r.entity().packHeader(row)
	r.kind.layout.Pack(r.value, row[headerFields:])
	for i, hidden := range r.kind.hidden {
		if hidden {
			row[i] = 0
		}
	}
	// A snapshot whose other parts are still to come may have got here first.
	if c.tick > replica.known {
		c.replicas.put(replica, c.tick, row)
	}
	_, line := c.party.timeOf(r.entity(), float64(c.tick), past, c.paused)
	replica.stepped = line != interpolated || c.tick < replica.wantedAt && r.entity().Keeper() == 0
	return replica.stepped
}

func (c *client) sight() sight { return c.controls[c.party[0]].sight }

// reconcile starts the prediction from the newest snapshot, once all of it that is predicted has come.
func (c *client) reconcile() {
	tick, kept := c.latest.tick, 0
	for r := range c.replicas.all {
		if r.known == tick && !r.stale && r.goneAt == 0 && c.party.has(keeperOf(r.track.row(max(r.track.upTo(tick), 0)))) {
			kept++
		}
	}
	if kept < c.latest.kept {
		return
	}
	c.late = c.latePresses()
	replay := c.unsettled || c.base.tick == 0 || c.guessedAt > c.base.tick || c.tick < tick || c.late != nil
	if c.mispredicted {
		c.stats.Mispredictions++
	}
	c.base, c.mispredicted, c.unsettled = c.latest, false, false
	if replay {
		c.correct()
	}
}

// latePresses are those that the host had not had by the newest snapshot, and will play after it.
func (c *client) latePresses() (late *command) {
	for t := max(c.latest.heard, c.latest.tick-c.span(latePresses)) + 1; t <= c.latest.tick; t++ {
		if missed := c.log.at(t); missed != nil {
			late = c.addPresses(late, missed)
		}
	}
	return late
}

type prediction struct {
	replica *replica
	row     []int64
}

// correct replays, and counts it if that changes the present.
func (c *client) correct() {
	base, present := c.base.tick, c.tick
	var before []prediction
	for r := range c.replicas.all {
		if row := r.track.exactly(present); r.stepped && row != nil && c.party.has(keeperOf(row)) {
			before = append(before, prediction{r, slices.Clone(row)})
		}
	}
	c.replay()
	c.replayBorrowed()
	if present > base && slices.ContainsFunc(before, func(p prediction) bool { return !slices.Equal(p.replica.track.exactly(present), p.row) }) {
		c.stats.Corrections++
	}
}

// replay runs the ticks since the base again.
func (c *client) replay() {
	base, present, late := c.base.tick, c.tick, c.late
	clear(c.stores)
	clear(c.ordinals)
	c.tick, c.count, c.dice, c.guessedAt = base, census{}, dice{}, 0
	for r := range c.replicas.all {
		c.rewind(r, base, present)
	}
	c.ledger.beginReplay()
	if late != nil {
		c.guessedAt = base + 1
	}
	for ; c.tick < min(present, base+c.span(mostLead)) && c.game.err == nil; late = nil {
		c.advance(late)
		c.stats.ReplayedTicks++
	}
	c.passOnDoubted()
	c.replicas.drop(func(r *replica) bool { return r.doubted })
}

// rewind drops what was predicted of an entity after the base, and steps it from there if it should be.
func (c *client) rewind(r *replica, base, present int64) {
	if r.stepped = false; r.stale {
		return
	}
	// What the host has removed too stays hidden, though it is drawn in the past.
	r.removed = r.removed && r.goneAt != 0
	if n := len(r.track.ticks); r.known == 0 || n > 0 && r.track.ticks[n-1] > r.known {
		c.touch(r)
		r.track.dropAfter(r.known)
		r.predictedFrom, r.doubted = 0, r.known == 0
	}
	if r.known < base || r.goneAt != 0 {
		return
	}
	row := r.track.row(max(r.track.upTo(base), 0))
	e := headerOf(r.id, row)
	_, line := c.party.timeOf(&e, float64(max(present, base)), c.seen.moment(), c.paused)
	if wanted := r.wantedAt > base && e.Keeper() == 0; (wanted || line != interpolated) && r.id.age(base) >= 0 {
		c.stepFrom(r).load(row)
	}
}

// stepFrom adds an entity to the client's world. The caller gives it its value.
func (c *client) stepFrom(r *replica) *record {
	if r.record == nil {
		r.record = &record{id: r.id, kind: r.kind, value: r.kind.fresh()}
	}
	r.stepped = true
	c.stores[r.kind.index].add(r.record)
	return r.record
}

func (*client) isHost() bool { return false }

func (c *client) see(k *kind, _ *control, within sphere, yield func(unsafe.Pointer) bool) {
	c.replicas.ofKind(k, func(r *replica) bool {
		value := c.seenOf(r, within)
		return value == nil || yield(value)
	})
}

func (c *client) seeOne(_ *kind, _ *control, id ID) unsafe.Pointer {
	if r := c.replicas.byID[id]; r != nil {
		return c.seenOf(r, sphere{})
	}
	return nil
}

// seenOf is an entity as it was drawn when this tick's input was given, or nil.
func (c *client) seenOf(r *replica, within sphere) unsafe.Pointer {
	if !r.there() || r.stepped && r.record.removed {
		return nil
	}
	s := c.sight()
	moment, line := s.moment(), interpolated
	if r.stepped {
		moment, line = c.party.timeOf(r.record.entity(), float64(c.realTick()-1), moment, c.paused)
	}
	var at span
	switch {
	case line == predicted && within.holdsValue(r.kind, r.record.value, &c.mixer):
		return r.record.itself()
	case line == predicted || len(r.track.ticks) == 0:
		return nil
	case line == passingBack:
		at = r.track.at(moment, 0)
	case moment < float64(r.track.ticks[0]) && !r.early:
		return nil
	default:
		at = r.track.seen(s, c.ticks(mostBeyond))
	}
	if !within.holdsSpan(r.kind, at) {
		return nil
	}
	return c.copyOf(r.kind, r.id, at)
}

func (c *client) removeOther(id ID) bool {
	r := c.replicas.byID[id]
	if r == nil || r.stepped || !r.there() {
		return false
	}
	r.removed, c.guessedAt = true, c.realTick()
	return true
}

// welcome keeps a spawn only if the host will give it the same id.
func (c *client) welcome(spawn *record, cause tandem.PlayerID) *record {
	r := c.replicas.byID[spawn.id]
	if !c.party.has(cause) || r != nil && r.known != 0 && !r.stale {
		return nil
	}
	if r == nil {
		r = c.replicas.add(spawn.kind, spawn.id)
	}
	c.touch(r)
	r.track.clear()
	r.record, r.stepped, r.early, c.guessedAt = spawn, true, true, c.realTick()
	r.doubted, r.stale, r.removed, r.known, r.goneAt = false, false, false, 0, 0
	return spawn
}

func (c *client) emit(e effect) {
	c.guessedAt = c.realTick()
	c.ledger.predict(e)
}
