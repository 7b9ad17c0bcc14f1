package pipe

import (
	"errors"

	"github.com/fxamacker/cbor/v2"

	"github.com/tandem/tandem"
)

func parseSpawn(f *fields) change {
	f.require("kind")
	kind := f.text("kind")
	options := tandem.SpawnOptions{
		Key: f.text("key"), Zone: f.text("zone"), Keep: f.flag("keep"), ForHost: f.flag("for_host"), Locked: f.flag("locked"), PerRound: f.flag("per_round"),
	}
	f.each("props", func(key string, text []byte) {
		options.With = append(options.With, tandem.ObjectProperty[cbor.RawMessage](key).With(f.asValue(key, text)))
	})
	if stream := f.value("stream"); stream != nil {
		options.With = append(options.With, tandem.Stream[cbor.RawMessage](kind).With(stream))
	}
	return change{moves: []tandem.ObjectID{newObject}, ask: func(room *tandem.Room, result *record) {
		room.Spawn(kind, options).Then(func(o tandem.Object, _ error) { *result = result.object("object", o) })
	}}
}

func parseObject(f *fields) tandem.ObjectID {
	f.require("object")
	return tandem.ObjectID(f.id("object"))
}

// move is a change after which an object may have another owner, or be gone.
func move(id tandem.ObjectID, ask func(tandem.Object) *tandem.Request) change {
	return change{moves: []tandem.ObjectID{id}, ask: func(room *tandem.Room, _ *record) { ask(room.Object(id)) }}
}

func parseTake(f *fields) change    { return move(parseObject(f), tandem.Object.Take) }
func parseDespawn(f *fields) change { return move(parseObject(f), tandem.Object.Despawn) }

func parseGive(f *fields) change {
	id := parseObject(f)
	f.require("to")
	if to := f.given("to"); to != nil && to[0] == '"' {
		if f.text("to") != "host" {
			f.mismatch("to", `"host" or a peer's id`, to)
		}
		return move(id, tandem.Object.GiveToHost)
	}
	peer := tandem.PeerID(f.id("to"))
	return change{moves: []tandem.ObjectID{id}, ask: func(room *tandem.Room, _ *record) { room.Object(id).Give(room.Peer(peer)) }}
}

func parseLock(f *fields) change {
	id, locked := parseObject(f), f.flag("locked") || !f.has("locked")
	return change{ask: func(room *tandem.Room, _ *record) { room.Object(id).SetLocked(locked) }}
}

// parseStream keeps a stream in the order of requests although the client decides
// it by itself: it waits for those that could change that decision.
func parseStream(f *fields) action {
	id, value := parseObject(f), f.requiredValue("value")
	return action{run: inRoom(func(p *Pipe, r *request, room *tandem.Room) error {
		if p.unsettled(id) {
			return errNotYet
		}
		object := room.Object(id)
		err := tandem.Stream[cbor.RawMessage](object.Kind()).Set(object, value)
		if errors.Is(err, tandem.ErrNotFound) && p.moving[newObject] > 0 {
			return errNotYet
		}
		if err == nil {
			p.print(describe(room, tandem.Streamed{Object: object}))
		}
		p.answer(r, nil, err)
		return nil
	})}
}
