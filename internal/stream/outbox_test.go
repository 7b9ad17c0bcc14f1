package stream

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/seeded"
)

func TestAnOutboxIsTheSlotsWhoseNewestValueIsUnsentOrLost(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var o Outbox
		var receipt lane.Receipt
		due, sent := map[int]bool{}, map[int]lane.Receipt{}
		slots := rapid.SampledFrom([]int{1, 2, 14, 15, 16, 200})
		t.Repeat(map[string]func(*rapid.T){
			"mark": func(t *rapid.T) {
				slot := slots.Draw(t, "slot")
				o.Mark(slot)
				due[slot], sent[slot] = true, 0
			},
			"forget": func(t *rapid.T) {
				slot := slots.Draw(t, "slot")
				o.Forget(slot)
				delete(due, slot)
				delete(sent, slot)
			},
			"send": func(t *rapid.T) {
				receipt++
				for range min(o.Len(), 2) {
					slot := o.Next()
					if !due[slot] {
						t.Fatalf("slot %d is not due", slot)
					}
					o.Sent(slot, receipt)
					delete(due, slot)
					sent[slot] = receipt
				}
			},
			"lose": func(t *rapid.T) {
				lost := lane.Receipt(rapid.Uint64Range(1, uint64(receipt)+1).Draw(t, "receipt"))
				o.Lost(lost)
				for slot := range sent {
					if sent[slot] == lost {
						due[slot], sent[slot] = true, 0
					}
				}
			},
			"": func(t *rapid.T) {
				if o.Len() != len(due) {
					t.Fatalf("%d slots are due, not %d", o.Len(), len(due))
				}
			},
		})
	})
}

func TestSlotsTakeTurnsWhenNotAllFit(t *testing.T) {
	const slots, fit, rounds = 100, 7, 100
	var o Outbox
	var turns [slots]int
	for round := range lane.Receipt(rounds) {
		for slot := range slots {
			o.Mark(slot)
		}
		for range fit {
			slot := o.Next()
			o.Sent(slot, round+1)
			turns[slot]++
		}
	}
	for slot, count := range turns {
		if count != fit*rounds/slots {
			t.Errorf("slot %d had %d turns", slot, count)
		}
	}
}
