package room

import (
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/wire"
)

// An errand is a reliable message to the host. The server keeps it until a host
// marks it, in the same update as its handler's changes, and gives each new host
// those that are left. So it takes effect once.
//
// The list is never edited in place, so that a copy of errands can undo an update.
type errands struct {
	open  []*Sent
	bytes int
	// last is the highest id issued.
	last uint64
}

func errandSize(m *Sent) int { return objectOverhead + len(m.Name) + len(m.Value) }

func (d *decision) postErrand(m *Sent) *fault.Error {
	e := &d.errands
	if most := d.limits[limits.HostMessageBytes]; len(e.open) > 0 && e.bytes+errandSize(m) > most/2 {
		// The second half is kept for senders who have little waiting.
		const shares = 256
		own := 0
		for _, open := range e.open {
			if open.From == m.From {
				own += errandSize(open)
			}
		}
		if d.Work += len(e.open); own > most/shares || e.bytes+errandSize(m) > most {
			return d.limits.Exceeded(limits.HostMessageBytes, fault.LimitReached,
				"%d bytes of messages are waiting for the host, %d of them this peer's", e.bytes, own)
		}
	}
	e.last++
	m.Errand = e.last
	e.open, e.bytes = append(e.open, m), e.bytes+errandSize(m)
	return nil
}

// Errands returns the messages that the host has yet to mark, addressed to it.
func (s *State) Errands() []Change {
	var changes []Change
	for _, errand := range s.errands.open {
		again := *errand
		again.To = []PeerID{s.Host}
		changes = append(changes, &again)
	}
	return changes
}

func (e *errands) drop(unwanted func(*Sent) bool) {
	e.open = slices.DeleteFunc(slices.Clone(e.open), func(m *Sent) bool {
		if unwanted(m) {
			e.bytes -= errandSize(m)
		}
		return unwanted(m)
	})
}

// Handled marks an errand.
type Handled struct {
	alwaysWellFormed
	Errand uint64
}

func (h *Handled) layout(c *wire.Codec) { wire.Uint(c, &h.Errand) }

func (h *Handled) decide(d *decision) *fault.Error {
	if err := d.requireHost("handle a message to the host"); err != nil {
		return err
	}
	e := &d.errands
	if d.handled {
		return fault.New(fault.BadRequest, "an update can mark only one message")
	}
	d.handled = true
	marked := func(m *Sent) bool { return m.Errand == h.Errand }
	switch i := slices.IndexFunc(e.open, marked); {
	case i < 0:
		return fault.New(fault.NotFound, "the message has been handled, or its round has ended")
	case i == 0:
		e.open, e.bytes = e.open[1:], e.bytes-errandSize(e.open[0])
	default:
		d.Work += len(e.open)
		e.drop(marked)
	}
	return nil
}
