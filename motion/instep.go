package motion

import (
	"slices"
	"time"

	"github.com/tandem/tandem"
)

// mostWaiting bounds the calls that wait. Beyond it the oldest are made early.
const mostWaiting = 4096

// inStep holds calls until their objects are drawn at their moments. Those of one object
// keep their order.
type inStep struct {
	waiting []waitingCall
	// last has, for each object that is waited for, the moment of its last call.
	last map[tandem.ObjectID]time.Duration
	due  []func()
}

type waitingCall struct {
	object tandem.ObjectID
	moment time.Duration
	call   func()
}

func (q *inStep) add(object tandem.ObjectID, moment time.Duration, call func()) {
	if q.last == nil {
		q.last = map[tandem.ObjectID]time.Duration{}
	}
	q.last[object] = max(moment, q.last[object])
	q.waiting = append(q.waiting, waitingCall{object, q.last[object], call})
}

func (q *inStep) waitsFor(object tandem.ObjectID) bool {
	_, waits := q.last[object]
	return waits
}

// hurry makes all calls due.
func (q *inStep) hurry() {
	for i := range q.waiting {
		q.waiting[i].moment = 0
		q.last[q.waiting[i].object] = 0
	}
}

// run makes the calls whose objects have been drawn up to their moments.
func (q *inStep) run(shown func(tandem.ObjectID) time.Duration) {
	if len(q.waiting) == 0 {
		return
	}
	due, excess := q.due[:0], len(q.waiting)-mostWaiting
	clear(q.last)
	q.waiting = slices.DeleteFunc(q.waiting, func(w waitingCall) bool {
		if excess--; excess >= 0 || w.moment <= max(shown(w.object), 0) {
			due = append(due, w.call)
			return true
		}
		q.last[w.object] = w.moment
		return false
	})
	for _, call := range due {
		call()
	}
	clear(due)
	q.due = due
}
