package motion

import (
	"math"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/schema"
	"github.com/tandem/tandem/internal/wire"
)

// changeMemory is how long a change is repeated: by then, receivers have played past it.
const changeMemory = 750 * time.Millisecond

// An inputEncoder watches an owner's ticks, and makes a packet of those that the
// receivers could not work out.
type inputEncoder struct {
	body, input *schema.Type
	check, cuts byte
	tick        time.Duration
	heartbeat   inputTick

	// changes are the latest changes of input, oldest first.
	changes []inputChange
	packet  []byte
	// sent is the tick of the packet, and fresh is set until it has been taken.
	sent  inputTick
	fresh bool
	// owed is set if receivers lack something, and stirred if the body has moved since sent.
	owed, stirred bool
}

type inputChange struct {
	tick   inputTick
	fields []byte
}

func newInputEncoder(body, input *schema.Type, check byte, tick, heartbeat time.Duration) inputEncoder {
	return inputEncoder{body: body, input: input, check: check, tick: tick, heartbeat: inputTick(heartbeat / tick), sent: math.MinInt64 / 2}
}

// corrected notes that the body changed outside of a step.
func (e *inputEncoder) corrected(cut bool) {
	e.owed = true
	if cut {
		e.cuts = (e.cuts + 1) & cutsMask
	}
}

// skipped notes that the next tick does not follow the last.
func (e *inputEncoder) skipped(to inputTick) {
	e.owed = true
	e.changes = slices.DeleteFunc(e.changes, func(c inputChange) bool { return c.tick >= to })
}

// ran takes in a tick, with the state at its start.
func (e *inputEncoder) ran(tick inputTick, state, input []int64, changed, moved, maySend bool) {
	e.owed = e.owed || changed
	e.stirred = e.stirred || moved
	if (e.owed || e.stirred && tick-e.sent >= e.heartbeat) && tick > e.sent && maySend {
		e.encode(tick, state, input)
		e.sent, e.fresh, e.owed, e.stirred = tick, true, false, moved
	}
	if changed {
		var spare []byte
		if len(e.changes) == mostEarlierChanges {
			spare = e.changes[0].fields[:0]
			e.changes = slices.Delete(e.changes, 0, 1)
		}
		e.changes = append(e.changes, inputChange{tick, appendFields(spare, e.input, input)})
	}
}

func (e *inputEncoder) encode(tick inputTick, state, input []int64) {
	e.packet = append(e.packet[:0], inputVersion<<4|e.cuts, e.check)
	e.packet = appendFields(appendFields(e.packet, e.body, state), e.input, input)
	later := tick
	for _, change := range slices.Backward(e.changes) {
		longer := append(wire.AppendUint(e.packet, uint64(later-change.tick)), change.fields...)
		if time.Duration(tick-change.tick)*e.tick > changeMemory || len(longer) > mostInputPacket {
			break
		}
		e.packet, later = longer, change.tick
	}
}

// take returns the newest packet, once.
func (e *inputEncoder) take() (packet []byte, written time.Duration) {
	if !e.fresh {
		return nil, 0
	}
	e.fresh = false
	return e.packet, time.Duration(e.sent) * e.tick
}
