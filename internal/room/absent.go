package room

import (
	"slices"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/wire"
)

// mostFormerIDs bounds an absentee whose player has started afresh many times.
const mostFormerIDs = 16

// An identity tells a player from visit to visit.
type identity struct {
	account, name string
	seat          int
}

// An absentee is what a player had when they left. It is never edited.
type absentee struct {
	identity
	// ids are those that the player had, the one of the fields last. Claims stay in
	// the room under them, so that nobody else wins those keys meanwhile.
	ids    []PlayerID
	fields []Field
	// round and lastID are the room's when the player left.
	round, lastID uint64
}

func (a *absentee) id() PlayerID { return a.ids[len(a.ids)-1] }

// fieldsIn leaves out what has ended with its round.
func (a *absentee) fieldsIn(round uint64) []Field {
	if round == a.round {
		return a.fields
	}
	return slices.DeleteFunc(slices.Clone(a.fields), func(f Field) bool { return f.PerRound })
}

func fieldsSize(fields []Field) (size int) {
	for _, field := range fields {
		size += entrySize(field.Key, field.Property)
	}
	return size
}

func fieldsOf(props *Table[Property]) []Field {
	fields := make([]Field, 0, props.Len())
	for key, property := range props.All() {
		fields = append(fields, Field{key, property})
	}
	return fields
}

// merged joins two stays of one player. Of two at once, the first is the one that was given
// the player's progress, so its properties count. Otherwise those of the later do.
func merged(earlier, later *absentee) *absentee {
	winner, loser := later, earlier
	if earlier.id() < later.id() && uint64(later.id()) <= earlier.lastID {
		winner, loser = earlier, later
	}
	var props Table[Property]
	for _, field := range slices.Concat(loser.fieldsIn(later.round), winner.fieldsIn(later.round)) {
		props.put(field.Key, field.Property)
	}
	ids := slices.Concat(loser.ids, winner.ids)
	return &absentee{later.identity, ids[max(len(ids)-mostFormerIDs, 0):], fieldsOf(&props), later.round, later.lastID}
}

// absentees is the server's table of the players who are not in the room, the longest
// gone first. The list is never edited in place, so that a copy can undo an update.
type absentees struct {
	list  []*absentee
	bytes int
}

// find returns the last to have left of those that fit, or nil.
func (t *absentees) find(fits func(identity) bool) *absentee {
	for _, a := range slices.Backward(t.list) {
		if fits(a.identity) {
			return a
		}
	}
	return nil
}

func (t *absentees) add(a *absentee) {
	t.list, t.bytes = append(t.list, a), t.bytes+fieldsSize(a.fields)
}

func (t *absentees) remove(a *absentee) {
	t.list = slices.DeleteFunc(slices.Clone(t.list), func(other *absentee) bool { return other == a })
	t.bytes -= fieldsSize(a.fields)
}

// trim forgets the longest gone. Absentees share room_bytes with a state of this size,
// so whatever is given back fits.
func (t *absentees) trim(l *limits.Set, size int) {
	gone := 0
	for ; len(t.list)-gone > l[limits.AbsentPlayers] || t.bytes > max(l[limits.RoomBytes]-size, 0); gone++ {
		t.bytes -= fieldsSize(t.list[gone].fields)
	}
	if gone > 0 {
		t.list = slices.Clone(t.list[gone:])
	}
}

func (t *absentees) layout(c *wire.Codec) {
	wire.List(c, &t.list, anyCount, func(a **absentee, c *wire.Codec) {
		if c.Reading() {
			*a = new(absentee)
		}
		if c.Group((*a).layout); c.Reading() {
			t.bytes += fieldsSize((*a).fields)
		}
	})
}

func (a *absentee) layout(c *wire.Codec) {
	c.Text(&a.account)
	c.Text(&a.name)
	wire.Uint(c, &a.seat)
	wire.List(c, &a.ids, mostFormerIDs, func(id *PlayerID, c *wire.Codec) { wire.Uint(c, id) })
	c.Require(len(a.ids) > 0)
	wire.List(c, &a.fields, anyCount, (*Field).Layout)
	wire.Uint(c, &a.round)
	wire.Uint(c, &a.lastID)
}
