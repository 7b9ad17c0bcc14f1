package authority

import (
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/wire"
)

const (
	handOverVersion  = 1
	handOverInterval = 500 * time.Millisecond
	// No server allows a room more players. Each one that has left costs a pass over the world.
	mostJoined = 4096
)

// A handOver is all that the next host needs, with the fields that only the host sees.
type handOver struct {
	frame
	paused int64
	seed   uint64
	joined []tandem.PlayerID
}

func (m *handOver) append(b []byte, c *catalogue) []byte {
	b = wire.AppendBytes(append(b, handOverVersion), c.description)
	b = wire.AppendFixed64(wire.AppendUint(wire.AppendUint(b, uint64(m.tick)), uint64(m.paused)), m.seed)
	b = wire.AppendUint(b, len(m.joined))
	for _, player := range m.joined {
		b = wire.AppendUint(b, player)
	}
	for i := range m.tables {
		t := &m.tables[i]
		b = wire.AppendUint(b, len(t.ids))
		lastID, lastRow := ID(i+1)<<kindShift, make([]int64, t.width)
		for j, id := range t.ids {
			b = appendChanges(wire.AppendUint(b, uint64(id-lastID)), t.row(j), lastRow)
			lastID, lastRow = id, t.row(j)
		}
	}
	return b
}

func (m *handOver) read(b []byte, c *catalogue) error {
	r := wire.NewReader(b)
	if version := r.Byte(); version > handOverVersion {
		return fault.New(fault.WrongVersion, "the last host's hand-over has format %d, and this peer reads %d; %s", version, handOverVersion, ownVersionAdvice)
	} else if version != handOverVersion {
		r.Fail()
	}
	if err := c.compare(r.Bytes()); err != nil {
		return err
	}
	m.begin(int64(r.UintUpTo(lastTick)), c.kinds)
	m.paused, m.seed = int64(r.UintUpTo(uint64(m.tick))), r.Fixed64()
	for range r.UintUpTo(mostJoined) {
		m.joined = append(m.joined, tandem.PlayerID(r.Uint()))
	}
	var all census
	for i := range m.tables {
		t, id := &m.tables[i], ID(i+1)<<kindShift
		count := r.UintUpTo(uint64(min(all.roomFor(c.kinds[i]), r.Len())))
		all.add(c.kinds[i], int(count))
		for j := 0; j < int(count) && r.Err() == nil; j++ {
			step := ID(r.UintUpTo(1 << kindShift))
			if id += step; id.kind() != i || step == 0 && j > 0 {
				r.Fail()
			}
			row := t.add(id)
			if clear(row); j > 0 {
				copy(row, t.row(j-1))
			}
			readChanges(&r, row)
		}
	}
	if r.Err() != nil || r.Len() > 0 {
		return fault.New(fault.BadValue, "the last host's hand-over is damaged")
	}
	return nil
}
