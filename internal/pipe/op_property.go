package pipe

import (
	"math"

	"github.com/fxamacker/cbor/v2"

	"github.com/tandem/tandem"
)

// A place is where a property is: on a player, on an object, or else on the room.
type place struct {
	key    string
	player tandem.PlayerID
	object tandem.ObjectID
}

func parsePlace(f *fields) place {
	f.require("key")
	at := place{f.text("key"), tandem.PlayerID(f.id("player")), tandem.ObjectID(f.id("object"))}
	if at.player != 0 && at.object != 0 {
		f.fail(badRequest(`%s takes "player" or "object", not both`, f.what))
	}
	return at
}

// A property hides which kind of holder it is on.
type property interface {
	set(cbor.RawMessage)
	expect(cbor.RawMessage)
	delete()
}

type heldBy[H tandem.Holder] struct {
	holder   H
	declared tandem.Property[H, cbor.RawMessage]
}

func (h heldBy[H]) set(v cbor.RawMessage) { h.declared.Set(h.holder, v) }
func (h heldBy[H]) delete()               { h.declared.Delete(h.holder) }

// expect of null also matches a property that is not set, as the zero RawMessage is null.
func (h heldBy[H]) expect(v cbor.RawMessage) { h.declared.Expect(h.holder, v) }

func (at place) property(room *tandem.Room, options ...tandem.PropertyOption) property {
	switch {
	case at.player != 0:
		return heldBy[tandem.Player]{room.Player(at.player), tandem.PlayerProperty[cbor.RawMessage](at.key, options...)}
	case at.object != 0:
		return heldBy[tandem.Object]{room.Object(at.object), tandem.ObjectProperty[cbor.RawMessage](at.key, options...)}
	}
	return heldBy[*tandem.Room]{room, tandem.RoomProperty[cbor.RawMessage](at.key, options...)}
}

func parsePropertyOptions(f *fields) []tandem.PropertyOption {
	return append(option[tandem.PropertyOption](f.flag("per_round"), tandem.PerRound),
		option[tandem.PropertyOption](f.flag("listed"), tandem.Listed)...)
}

func parseSet(f *fields) change {
	at, value, expected, options := parsePlace(f), f.requiredValue("value"), f.value("expect"), parsePropertyOptions(f)
	return change{ask: func(room *tandem.Room, _ *record) {
		property := at.property(room, options...)
		if expected != nil {
			property.expect(expected)
		}
		property.set(value)
	}}
}

func parseDelete(f *fields) change {
	at, expected := parsePlace(f), f.value("expect")
	return change{ask: func(room *tandem.Room, _ *record) {
		if expected != nil {
			at.property(room).expect(expected)
		}
		at.property(room).delete()
	}}
}

func parseExpect(f *fields) change {
	at, expected := parsePlace(f), f.requiredValue("value")
	return change{ask: func(room *tandem.Room, _ *record) { at.property(room).expect(expected) }}
}

func parseAdd(f *fields) change {
	whole := func(name string, absent int64) int { return int(f.integer(name, math.MinInt, math.MaxInt, absent)) }
	at, amount, least, most := parsePlace(f), whole("amount", 1), whole("min", math.MinInt), whole("max", math.MaxInt)
	if least > most {
		f.fail(badRequest(`"min" (%d) is over "max" (%d)`, least, most))
	}
	options := option[tandem.CounterOption](f.flag("shared"), tandem.Shared)
	for _, o := range parsePropertyOptions(f) {
		options = append(options, o)
	}
	return change{ask: func(room *tandem.Room, result *record) {
		var sum *tandem.RequestFor[int]
		switch {
		case at.player != 0:
			sum = tandem.PlayerCounter(at.key, least, most, options...).Add(room.Player(at.player), amount)
		case at.object != 0:
			sum = tandem.ObjectCounter(at.key, least, most, options...).Add(room.Object(at.object), amount)
		default:
			sum = tandem.RoomCounter(at.key, least, most, options...).Add(room, amount)
		}
		sum.Then(func(sum int, _ error) { *result = result.number("value", int64(sum)) })
	}}
}
