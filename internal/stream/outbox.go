// Package stream tracks which streams one hop still has to carry. It holds no
// values: whatever is newest when a packet leaves is what goes.
package stream

import (
	"math/bits"

	"github.com/tandem/tandem/internal/lane"
)

// An Outbox is the set of slots whose value the other end does not have yet.
type Outbox struct {
	due   []uint64 // one bit for each slot
	count int
	// cursor makes the slots take turns when a link cannot carry them all.
	cursor int
	// sent is, for each slot, the low bits of the receipt under which its newest
	// value left, or zero. A chance match only costs a resend.
	sent []uint32
}

// Len is the number of slots that are due.
func (o *Outbox) Len() int { return o.count }

// Mark says that slot has a new value.
func (o *Outbox) Mark(slot int) {
	for slot >= len(o.sent) {
		if o.sent = append(o.sent, 0); len(o.sent) > 64*len(o.due) {
			o.due = append(o.due, 0)
		}
	}
	o.sent[slot] = 0
	if bit := uint64(1) << (slot % 64); o.due[slot/64]&bit == 0 {
		o.due[slot/64] |= bit
		o.count++
	}
}

// Forget says that slot's value need not be carried.
func (o *Outbox) Forget(slot int) {
	if slot >= len(o.sent) {
		return
	}
	o.sent[slot] = 0
	if bit := uint64(1) << (slot % 64); o.due[slot/64]&bit != 0 {
		o.due[slot/64] &^= bit
		o.count--
	}
}

// Next returns the slot whose turn it is. Len must not be zero.
func (o *Outbox) Next() int {
	for {
		word := o.cursor / 64
		if word >= len(o.due) {
			o.cursor = 0
		} else if ahead := o.due[word] >> (o.cursor % 64); ahead == 0 {
			o.cursor = (word + 1) * 64
		} else {
			o.cursor += bits.TrailingZeros64(ahead)
			return o.cursor
		}
	}
}

// Sent says that the value of the slot that Next gave has left.
func (o *Outbox) Sent(slot int, receipt lane.Receipt) {
	o.Forget(slot)
	o.sent[slot] = tag(receipt)
	o.cursor = slot + 1
}

// Lost makes due again what left under receipt and is still the newest value.
// It reports whether there was any.
func (o *Outbox) Lost(receipt lane.Receipt) bool {
	before := o.count
	for slot, sent := range o.sent {
		if sent == tag(receipt) {
			o.Mark(slot)
		}
	}
	return o.count > before
}

func tag(receipt lane.Receipt) uint32 { return uint32(receipt) | 1<<31 }

// Slots hands out the small numbers that an Outbox works with, and finds what
// has each. Slot zero is never given, so it can stand for none.
type Slots[T any] struct {
	items []T
	free  []int
}

// Add returns a slot for item.
func (s *Slots[T]) Add(item T) int {
	if last := len(s.free) - 1; last >= 0 {
		slot := s.free[last]
		s.free, s.items[slot-1] = s.free[:last], item
		return slot
	}
	s.items = append(s.items, item)
	return len(s.items)
}

// At returns the item in slot.
func (s *Slots[T]) At(slot int) *T { return &s.items[slot-1] }

// Remove frees slot.
func (s *Slots[T]) Remove(slot int) {
	s.items[slot-1] = *new(T)
	s.free = append(s.free, slot)
}
