package udp

import (
	"bytes"
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/wire"
)

// A datagramQueue holds datagrams until the network has room for them.
type datagramQueue struct {
	queue ring[queuedDatagram]
	bytes int32
	// serial names the oldest datagram, of which fragments have been sent.
	serial    uint32
	fragments int32
	dropped   uint64
}

type queuedDatagram struct {
	payload []byte
	staleAt time.Duration
}

func (q *datagramQueue) waiting() bool { return q.queue.size() > 0 }

func (q *datagramQueue) push(now time.Duration, payload []byte) {
	q.expire(now)
	if len(payload) > lane.MaxDatagram || int(q.bytes)+len(payload) > datagramQueueBytes {
		q.dropped++
		return
	}
	q.bytes += int32(len(payload) + datagramOverhead)
	q.queue.push(queuedDatagram{bytes.Clone(payload), now + datagramLifetime})
}

func (q *datagramQueue) pop() {
	q.bytes -= int32(len(q.queue.at(0).payload) + datagramOverhead)
	q.queue.pop()
	if q.fragments > 0 {
		q.serial, q.fragments = q.serial+1, 0
	}
}

func (q *datagramQueue) expire(now time.Duration) {
	for q.waiting() {
		staleAt := q.queue.at(0).staleAt
		if q.fragments > 0 {
			// Giving up half way would waste what has been sent.
			staleAt += reassemblyLifetime - 2*datagramLifetime
		}
		if now < staleAt {
			return
		}
		q.pop()
		q.dropped++
	}
}

// appendTo adds as many datagrams and fragments as fit.
func (q *datagramQueue) appendTo(p *builder) {
	for q.waiting() {
		room := p.room() - frameHeader // keeps space for a hurry frame
		payload := q.queue.at(0).payload
		if q.fragments == 0 && len(payload) <= room {
			p.add(frameDatagram, payload)
			q.pop()
			continue
		}
		rest := payload[q.fragments*fragmentSize:]
		f := fragment{
			serial: q.serial, index: uint8(q.fragments), count: uint8((len(payload) + fragmentSize - 1) / fragmentSize),
			payload: rest[:min(len(rest), fragmentSize)],
		}
		if f.count < 2 || f.size() > room {
			return
		}
		f.appendTo(p)
		if q.fragments++; f.isLast() {
			q.pop()
		}
	}
}

// A fragment is one part of a datagram. All but the last are fragmentSize long.
type fragment struct {
	serial       uint32
	index, count uint8
	payload      []byte
}

func (f *fragment) isLast() bool { return f.index == f.count-1 }
func (f *fragment) size() int    { return wire.UintLen(uint64(f.serial)) + 2 + len(f.payload) }

func (f *fragment) appendTo(p *builder) {
	body := p.begin()
	p.b = append(wire.AppendUint(p.b, f.serial), f.index, f.count)
	p.b = append(p.b, f.payload...)
	p.end(frameFragment, body)
}

func parseFragment(r *wire.Reader) fragment {
	f := fragment{serial: uint32(r.UintUpTo(1<<32 - 1)), index: r.Byte(), count: r.Byte(), payload: r.Rest()}
	size := len(f.payload)
	sized := size == fragmentSize || f.isLast() && size > 0 && size < fragmentSize
	if !sized || f.count < 2 || f.count > maxFragments || f.index >= f.count || int(f.index)*fragmentSize+size > lane.MaxDatagram {
		r.Fail()
	}
	return f
}
