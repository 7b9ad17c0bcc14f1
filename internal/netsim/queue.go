package netsim

import "time"

// A Queue holds values until their times: the earliest comes out first, and
// equal times come out in the order they went in. The zero Queue is empty.
type Queue[T any] struct {
	heap   []timed[T]
	pushes uint64
}

type timed[T any] struct {
	at    time.Duration
	order uint64
	value T
}

// Len is the number of values held.
func (q *Queue[T]) Len() int { return len(q.heap) }

// Next returns the earliest time, or false if the queue is empty.
func (q *Queue[T]) Next() (at time.Duration, ok bool) {
	if len(q.heap) == 0 {
		return 0, false
	}
	return q.heap[0].at, true
}

// Push adds a value that is due at a time.
func (q *Queue[T]) Push(at time.Duration, v T) {
	q.heap = append(q.heap, timed[T]{at, q.pushes, v})
	q.pushes++
	for i := len(q.heap) - 1; i > 0; {
		parent := (i - 1) / 2
		if !q.before(i, parent) {
			break
		}
		q.swap(i, parent)
		i = parent
	}
}

// Pop removes the earliest value. The queue must not be empty.
func (q *Queue[T]) Pop() (at time.Duration, v T) {
	first, last := q.heap[0], len(q.heap)-1
	q.heap[0] = q.heap[last]
	q.heap[last] = timed[T]{} // so that the value can be collected
	q.heap = q.heap[:last]
	for i := 0; ; {
		child := 2*i + 1
		if child+1 < last && q.before(child+1, child) {
			child++
		}
		if child >= last || !q.before(child, i) {
			return first.at, first.value
		}
		q.swap(i, child)
		i = child
	}
}

func (q *Queue[T]) before(i, j int) bool {
	a, b := &q.heap[i], &q.heap[j]
	return a.at < b.at || a.at == b.at && a.order < b.order
}

func (q *Queue[T]) swap(i, j int) { q.heap[i], q.heap[j] = q.heap[j], q.heap[i] }
