package saves

import (
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/wire"
)

// A slot's record is:
//
//	version  1 byte, 1
//	label    group: slot, when, the game's version, size, room, epoch, room time
//	file     to the end
const recordVersion = 1

// A Label says what is in a slot.
type Label struct {
	// Slot is spelled as its last save spelled it.
	Slot string
	// When counts from the Unix epoch.
	When time.Duration
	// Version is the game's, and Size the file's.
	Version string
	Size    int
	From    Moment
}

// A Moment is the point in a room's life that a save shows.
type Moment struct {
	Code  string
	Epoch uint64
	Time  time.Duration
}

func (m Moment) after(other Moment) bool {
	return m.Code == other.Code && m.Epoch == other.Epoch && m.Time > other.Time
}

func (l *Label) layout(c *wire.Codec) {
	c.Group(func(c *wire.Codec) {
		c.Text(&l.Slot)
		c.Time(&l.When)
		c.Text(&l.Version)
		wire.Uint(c, &l.Size)
		c.Text(&l.From.Code)
		wire.Uint(c, &l.From.Epoch)
		c.Time(&l.From.Time)
	})
}

func (l *Label) record(file []byte) []byte {
	return append(wire.Encode([]byte{recordVersion}, l.layout), file...)
}

// readRecord gives a file that shares the record's bytes.
func readRecord(record []byte) (label Label, file []byte, err *fault.Error) {
	if err := fault.NewerFormat("the slot", record, recordVersion); err != nil {
		return Label{}, nil, err
	}
	r := wire.NewReader(record)
	if r.Byte() != recordVersion || wire.Decode(record[1:], label.layout) != nil {
		return Label{}, nil, errDamaged()
	}
	r.Bytes()
	return label, r.Rest(), nil
}

func errDamaged() *fault.Error {
	return fault.New(fault.Unavailable, "the slot is damaged; save over it, or delete it")
}
