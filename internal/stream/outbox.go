// Package stream tracks which streams one hop still has to carry. It holds no
// values: whatever is newest when a packet leaves is what goes.
package stream

import (
	"math/bits"

	"github.com/tandem/tandem/internal/lane"
)

// An Outbox is the set of slots whose value the other end does not have yet.
type Outbox struct {
	// first is inline, and is all that a small room needs.
	first block
	more  []block
	count int
	// cursor makes the slots take turns when a link cannot carry them all.
	cursor int
}

// A block is one cache line.
type block struct {
	due uint32 // one bit for each slot
	// sent is, for each slot, the low bits of the receipt under which its newest
	// value left, or zero. A chance match only costs a resend.
	sent [blockSlots]uint32
}

const blockSlots = 15

func (o *Outbox) slots() int { return (1 + len(o.more)) * blockSlots }

func (o *Outbox) locate(slot int) (b *block, index int) {
	if slot < blockSlots {
		return &o.first, slot
	}
	return &o.more[slot/blockSlots-1], slot % blockSlots
}

// Len is the number of slots that are due.
func (o *Outbox) Len() int { return o.count }

// Mark says that slot has a new value.
func (o *Outbox) Mark(slot int) {
	for slot >= o.slots() {
		o.more = append(o.more, block{})
	}
	b, i := o.locate(slot)
	o.count += int(^b.due >> i & 1)
	b.due, b.sent[i] = b.due|1<<i, 0
}

// Forget says that slot's value need not be carried.
func (o *Outbox) Forget(slot int) {
	if slot < o.slots() {
		o.settle(slot, 0)
	}
}

func (o *Outbox) settle(slot int, sent uint32) {
	b, i := o.locate(slot)
	o.count -= int(b.due >> i & 1)
	b.due, b.sent[i] = b.due&^(1<<i), sent
}

// Next returns the slot whose turn it is. Len must not be zero.
func (o *Outbox) Next() int {
	for {
		if o.cursor >= o.slots() {
			o.cursor = 0
		}
		b, i := o.locate(o.cursor)
		if ahead := b.due >> i; ahead != 0 {
			o.cursor += bits.TrailingZeros32(ahead)
			return o.cursor
		}
		o.cursor += blockSlots - i
	}
}

// Sent says that the value of the slot that Next gave has left.
func (o *Outbox) Sent(slot int, receipt lane.Receipt) {
	o.settle(slot, tag(receipt))
	o.cursor = slot + 1
}

// Lost makes due again what left under receipt and is still the newest value.
// It reports whether there was any.
func (o *Outbox) Lost(receipt lane.Receipt) bool {
	before := o.count
	for slot := range o.slots() {
		if b, i := o.locate(slot); b.sent[i] == tag(receipt) {
			o.Mark(slot)
		}
	}
	return o.count > before
}

// LoseAll makes due again every value that has left: its link is gone.
func (o *Outbox) LoseAll() {
	for slot := range o.slots() {
		if b, i := o.locate(slot); b.sent[i] != 0 {
			o.Mark(slot)
		}
	}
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
