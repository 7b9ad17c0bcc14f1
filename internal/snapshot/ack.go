package snapshot

import (
	"encoding/binary"
	"fmt"
)

// An ack settles the fate of every part up to one, for good:
//
//	byte     version<<4 | flags
//	uvarint  the number of that part
//	         and for each gap, from the newest back:
//	uvarint  how many parts arrived after it
//	uvarint  how many it lacks
//
// With flagStranded the number is of a part that could not be read.
const (
	flagStranded = 1
	maxGaps      = 16
)

// A gap is the parts above after, up to and including last.
type gap struct{ after, last partNumber }

// AppendAck appends what the encoder needs to know of what has arrived.
func (d *Decoder) AppendAck(b []byte) []byte {
	if d.stranded != 0 {
		return binary.AppendUvarint(append(b, version<<4|flagStranded), uint64(d.stranded))
	}
	gaps, through := make([]gap, 0, maxGaps), d.base.through
	for _, r := range d.backlog.records {
		if r.number > through+1 {
			if len(gaps) == maxGaps {
				break
			}
			gaps = append(gaps, gap{through, r.number - 1})
		}
		through = r.number
	}
	if len(gaps) < maxGaps && d.newest > through {
		gaps, through = append(gaps, gap{through, d.newest}), d.newest
	}
	d.settled = max(d.settled, through)
	b = binary.AppendUvarint(append(b, version<<4), uint64(through))
	for i := len(gaps) - 1; i >= 0; i-- {
		b = binary.AppendUvarint(b, uint64(through-gaps[i].last))
		b = binary.AppendUvarint(b, uint64(gaps[i].last-gaps[i].after))
		through = gaps[i].after
	}
	return b
}

// Ack takes in what Decoder.AppendAck made. Acks may be lost, repeated or
// reordered. A false one harms only the peer that sent it.
func (e *Encoder) Ack(ack []byte) error {
	flags, ack, err := cutFlags(ack, flagStranded)
	if err != nil {
		return err
	}
	through, ack, ok := cutNumber(ack)
	if !ok || through > e.sent {
		return fmt.Errorf("%w: an ack names no part that was sent", ErrMalformed)
	}
	gaps := make([]gap, 0, maxGaps)
	for at := through; len(ack) > 0; {
		arrived, rest, ok := cutNumber(ack)
		lacking, rest, ok2 := cutNumber(rest)
		if !ok || !ok2 || arrived+lacking > at || len(gaps) == maxGaps {
			return fmt.Errorf("%w: an ack has a bad gap", ErrMalformed)
		}
		gaps = append(gaps, gap{at - arrived - lacking, at - arrived})
		at, ack = at-arrived-lacking, rest
	}
	if flags&flagStranded != 0 {
		if through > e.restarted {
			e.Restart()
		}
		return nil
	}
	for _, r := range e.backlog.upTo(through)[len(e.backlog.upTo(min(e.settled, through))):] {
		for _, g := range gaps {
			r.lost = r.lost || g.after < r.number && r.number <= g.last
		}
		if !r.lost {
			e.receipt = Receipt{r.tick, e.receipt.Bytes + uint64(r.bytes)}
		}
	}
	e.settled = max(e.settled, through)
	return nil
}

// A Receipt sums up what acks have said.
type Receipt struct {
	Tick  int64  // of the newest part that arrived
	Bytes uint64 // a running total of the parts that did
}

// Receipt returns what a sender needs to tell how the link copes.
func (e *Encoder) Receipt() Receipt { return e.receipt }

// AckAll says that everything sent so far has arrived, as on a reliable channel.
func (e *Encoder) AckAll() { e.settled = e.sent }
