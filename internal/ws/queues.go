package ws

import (
	"bytes"
	"time"
)

// An orderedQueue is the sending half of the ordered lane.
type orderedQueue struct {
	pieces               [][]byte
	written, sent, acked uint64
	// read is what the other end's session has taken.
	read uint64
}

func (q *orderedQueue) write(data []byte) {
	q.pieces, q.written = append(q.pieces, data), q.written+uint64(len(data))
}

// sendable is how much is waiting that the other end has given credit for.
func (q *orderedQueue) sendable() int { return int(min(q.written, q.read+orderedWindow) - q.sent) }

// appendTo moves size bytes, which must be sendable, to b.
func (q *orderedQueue) appendTo(b []byte, size int) []byte {
	q.sent += uint64(size)
	for size > 0 {
		n := min(size, len(q.pieces[0]))
		b, q.pieces[0], size = append(b, q.pieces[0][:n]...), q.pieces[0][n:], size-n
		if len(q.pieces[0]) == 0 {
			q.pieces[0], q.pieces = nil, q.pieces[1:]
		}
	}
	return b
}

// A datagramQueue holds datagrams until the pipe has room for them.
type datagramQueue struct {
	queue   []queuedDatagram
	bytes   int
	dropped uint64
}

type queuedDatagram struct {
	payload []byte
	staleAt time.Duration
}

func (q *datagramQueue) waiting() bool { return len(q.queue) > 0 }

func (q *datagramQueue) push(now time.Duration, payload []byte) {
	q.expire(now)
	if len(payload) > maxPayload || q.bytes+len(payload) > datagramQueueBytes {
		q.dropped++
		return
	}
	q.bytes += len(payload) + datagramOverhead
	q.queue = append(q.queue, queuedDatagram{bytes.Clone(payload), now + datagramLifetime})
}

func (q *datagramQueue) pop() []byte {
	payload := q.queue[0].payload
	q.queue[0], q.queue = queuedDatagram{}, q.queue[1:]
	q.bytes -= len(payload) + datagramOverhead
	return payload
}

func (q *datagramQueue) expire(now time.Duration) {
	for q.waiting() && now >= q.queue[0].staleAt {
		q.pop()
		q.dropped++
	}
}
