package pipe

import "github.com/tandem/tandem"

// Event is the JSON that a Pipe prints for an event, with the room's time added as
// time_ms. It is nil for an event that a Pipe does not print.
func Event(room *tandem.Room, e tandem.Event) []byte {
	if room.CatchingUp() {
		return nil
	}
	if r := describe(room, e); r != nil {
		return r.merge(describeTime(room)).json()
	}
	return nil
}

// State is the JSON that the ops time and state add to their answers.
func State(room *tandem.Room) []byte { return describeTime(room).merge(describeRoom(room)).json() }

// Text is a JSON string that is harmless on a terminal.
func Text(s string) []byte { return appendString(nil, s) }
