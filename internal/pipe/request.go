package pipe

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/cborjson"
)

// anyObject stands for all objects in a request's moves.
const anyObject tandem.ObjectID = 0

// newObject stands for one that a request spawns. No real id is so high.
const newObject tandem.ObjectID = 1 << 60

// errNotYet keeps a request at the head of the queue.
var errNotYet = errors.New("the request has to wait")

// A request is one line of input, parsed.
type request struct {
	id         []byte
	line, size int
	// malformed is why the line is no request.
	malformed error
	action
}

// An action is what a request does.
type action struct {
	// run returns an error, or sees to it that Pipe.answer is called.
	run func(*Pipe, *request) error
	// gate makes all that follows wait for the answer.
	gate bool
	// local actions need no server.
	local bool
	// stored actions need the server's store.
	stored bool
	// moves is the objects whose owner or existence it may change.
	moves []tandem.ObjectID
}

// actions are the ops besides the changes.
var actions = map[string]func(*fields) action{
	"join":       parseJoin,
	"create":     parseCreate,
	"quick":      parseQuick,
	"leave":      parseLeave,
	"list":       parseList,
	"watch":      parseWatch,
	"unwatch":    parseUnwatch,
	"send":       parseSend,
	"stream":     parseStream,
	"update":     parseUpdate,
	"save":       parseSave,
	"saves":      parseSaves,
	"unsave":     parseUnsave,
	"score":      parseScore,
	"top":        parseTop,
	"ghost":      parseGhost,
	"state":      parseState,
	"time":       parseTime,
	"stats":      parseStats,
	"drop":       parseDrop,
	"pause":      parsePause,
	"unpause":    parseUnpause,
	"connection": parseConnection,
	"regions":    parseRegions,
	"tally":      parseTally,
	"track":      parseTrack,
	"pose":       parsePose,
	"shown":      parseShown,
}

func parse(l line) *request {
	r := &request{id: l.id, line: l.number, size: len(l.text)}
	if r.malformed = checkLine(l); r.malformed == nil {
		f := readFields("the request", l.text)
		if id := f.take("id"); id != nil {
			r.id = compact(id)
		}
		r.action, r.malformed = parseAction(f)
	}
	if r.malformed != nil {
		r.action = action{local: true}
	}
	return r
}

func checkLine(l line) error {
	switch {
	case l.size > longestLine:
		return overLimit(tandem.ErrTooLarge, "line_bytes", "the line has %d bytes; the limit line_bytes is %d", l.size, longestLine)
	case slices.Contains(l.text, 0):
		return badRequest("the line holds a zero byte; write UTF-8, not UTF-16")
	case !utf8.Valid(l.text):
		return badRequest("the line is not valid UTF-8")
	case l.deepest > cborjson.DeepestValue:
		return overLimit(tandem.ErrTooLarge, "value_depth", "the line is nested %d deep, over the limit value_depth and the %d that a line can be", l.deepest, cborjson.DeepestValue)
	case !json.Valid(l.text):
		return badRequest("the line is not one JSON object: %v", json.Unmarshal(l.text, new(json.RawMessage)))
	}
	return nil
}

func parseAction(f *fields) (a action, err error) {
	op := f.op()
	switch {
	case f.err != nil:
		return a, f.err
	case actions[op] != nil:
		a = actions[op](f)
	case changes[op] != nil:
		a = changes[op](f).action()
	default:
		return a, badRequest("there is no op %q; there are %s, %s", shorten(op), names(actions), names(changes))
	}
	return a, f.finish()
}

func names[V any](ops map[string]V) string { return strings.Join(slices.Sorted(maps.Keys(ops)), ", ") }

// inRoom makes a run function out of one that needs a room.
func inRoom(run func(*Pipe, *request, *tandem.Room) error) func(*Pipe, *request) error {
	return func(p *Pipe, r *request) error {
		if room := p.client.Room(); room != nil {
			return run(p, r, room)
		}
		// A server that is not there is the more useful thing to be told.
		if p.connecting() && !r.local {
			return errNotYet
		}
		return refusal(tandem.ErrNotInRoom, "this client is not in a room; join one first")
	}
}
