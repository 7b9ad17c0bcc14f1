package udp

import (
	"bytes"
	"slices"
	"time"
)

// A reassembly joins fragments. It takes memory for those that came, never for
// those that they promise, and past its bounds it forgets the oldest datagram.
type reassembly struct {
	partial []partialDatagram // oldest first
	bytes   int
}

type partialDatagram struct {
	startedAt time.Duration
	fragments []fragment // sorted, and never empty
}

// add returns the datagram that f completes, if it does.
func (r *reassembly) add(now time.Duration, f fragment) []byte {
	for r.bytes+len(f.payload) > reassemblyBytes {
		r.forget(0)
	}
	i := slices.IndexFunc(r.partial, func(d partialDatagram) bool {
		return d.fragments[0].serial == f.serial && d.fragments[0].count == f.count
	})
	if i < 0 {
		if len(r.partial) == reassemblyDatagrams {
			r.forget(0)
		}
		i = len(r.partial)
		r.partial = append(r.partial, partialDatagram{startedAt: now})
	}
	d := &r.partial[i]
	at, known := slices.BinarySearchFunc(d.fragments, f, func(a, b fragment) int { return int(a.index) - int(b.index) })
	if known {
		return nil
	}
	f.payload = bytes.Clone(f.payload)
	d.fragments = slices.Insert(d.fragments, at, f)
	r.bytes += len(f.payload)
	if len(d.fragments) < int(f.count) {
		return nil
	}
	whole := make([]byte, 0, len(d.fragments)*fragmentSize)
	for _, f := range d.fragments {
		whole = append(whole, f.payload...)
	}
	r.forget(i)
	return whole
}

func (r *reassembly) expire(now time.Duration) {
	for len(r.partial) > 0 && now-r.partial[0].startedAt >= reassemblyLifetime {
		r.forget(0)
	}
}

func (r *reassembly) forget(i int) {
	for _, f := range r.partial[i].fragments {
		r.bytes -= len(f.payload)
	}
	if r.partial = slices.Delete(r.partial, i, i+1); len(r.partial) == 0 {
		r.partial = nil
	}
}
