package pipe

import (
	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/cborjson"
)

// Event is the JSON objects that a Pipe prints for an event, if any, with the
// room's time added as time_ms.
func Event(room *tandem.Room, e tandem.Event) (objects [][]byte) {
	for _, r := range eventRecords(room, e) {
		objects = append(objects, r.merge(describeTime(room)).json())
	}
	return objects
}

// State is the JSON that the ops time and state add to their answers.
func State(room *tandem.Room) []byte { return describeTime(room).merge(describeRoom(room)).json() }

// Text is a JSON string that is harmless on a terminal.
func Text(s string) []byte { return cborjson.AppendString(nil, s) }
