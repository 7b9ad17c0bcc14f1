package pipe

import (
	"errors"
	"fmt"

	"github.com/tandem/tandem"
)

// A change is an op that can stand alone or be part of an update.
type change struct {
	// ask is called inside Room.Update. It may add to result until that is done.
	ask   func(room *tandem.Room, result *record)
	moves []tandem.ObjectID
}

var changes = map[string]func(*fields) change{
	"set":       parseSet,
	"delete":    parseDelete,
	"expect":    parseExpect,
	"add":       parseAdd,
	"claim":     parseClaim,
	"release":   parseRelease,
	"spawn":     parseSpawn,
	"take":      parseTake,
	"give":      parseGive,
	"lock":      parseLock,
	"despawn":   parseDespawn,
	"seat":      parseSeat,
	"unseat":    parseUnseat,
	"round":     parseRound,
	"hand_over": parseHandOver,
	"zones":     parseZones,
	"move":      parseMove,
	"kick":      parseKick,
	"configure": parseConfigure,
}

func (c change) action() action {
	return action{moves: c.moves, run: inRoom(func(p *Pipe, r *request, room *tandem.Room) error {
		var result record
		update := room.Update(func() { c.ask(room, &result) })
		// A server can allow a shorter queue than the Pipe's own bound.
		if err, ok := errors.AsType[*tandem.Error](update.Err()); ok && err.Limit == "send_queue_bytes" && p.othersOpen() {
			return errNotYet
		}
		update.Then(func(err error) { p.answer(r, result, err) })
		return nil
	})}
}

func parseUpdate(f *fields) action {
	f.require("ops")
	var parts []change
	var whole change
	for i, text := range f.list("ops") {
		part, err := parsePart(text)
		if err != nil {
			f.fail(badRequest("in op %d of the update: %v", i+1, err))
			break
		}
		parts, whole.moves = append(parts, part), append(whole.moves, part.moves...)
	}
	whole.ask = func(room *tandem.Room, result *record) {
		results := make([]record, len(parts))
		for i, part := range parts {
			part.ask(room, &results[i])
		}
		// An empty update within the whole is done after all the parts before it.
		room.Update(func() {}).Then(func(error) { *result = result.raw("results", listJSON(results, record.json)) })
	}
	return whole.action()
}

func parsePart(text []byte) (c change, err error) {
	f := readFields("it", text)
	switch op := f.op(); {
	case f.err != nil:
		return c, f.err
	case changes[op] != nil:
		c = changes[op](f)
	case op == "send":
		m := parseMessage(f)
		if c = m.change(); m.unreliable {
			f.fail(errors.New("an unreliable message cannot be part of an update"))
		}
	default:
		return c, fmt.Errorf("%q cannot be part of an update; these can: %s, send", shorten(op), names(changes))
	}
	return c, f.finish()
}
