package snapshot

import "encoding/binary"

// A Decoder reads the snapshots of one Encoder.
type Decoder struct {
	kinds  []Kind
	heard  map[ID]int64
	newest int64
	bytes  []uint64
}

// NewDecoder returns a decoder that has nothing yet.
func NewDecoder(kinds []Kind) *Decoder {
	return &Decoder{kinds: kinds, heard: map[ID]int64{}, newest: -1, bytes: make([]uint64, len(kinds))}
}

// Decode reads one part of the snapshot of tick.
func (d *Decoder) Decode(tick int64, part []byte, update func(id ID, row []int64), gone func(id ID)) error {
	if len(part) == 0 {
		return ErrMalformed
	}
	var read []Entity
	for b := part[1:]; len(b) > 0; {
		id, n := binary.Uvarint(b)
		if n <= 0 || n == len(b) || KindOf(id) < 0 || KindOf(id) >= len(d.kinds) {
			return ErrMalformed
		}
		en, before := Entity{ID: id}, len(b)
		if b[n] != 0 {
			en.Row = make([]int64, d.kinds[KindOf(id)].Width)
		}
		b = b[n+1:]
		for f := range en.Row {
			if en.Row[f], n = binary.Varint(b); n <= 0 {
				return ErrMalformed
			}
			b = b[n:]
		}
		d.bytes[KindOf(id)] += uint64(before - len(b))
		read = append(read, en)
	}
	if part[0] == 0 {
		d.newest = max(d.newest, tick)
	}
	for _, en := range read {
		if last, ok := d.heard[en.ID]; ok && last >= tick {
			continue
		}
		if d.heard[en.ID] = tick; en.Row == nil {
			gone(en.ID)
		} else {
			update(en.ID, en.Row)
		}
	}
	return nil
}

// AppendAck appends what the encoder needs to know of what has arrived.
func (d *Decoder) AppendAck(b []byte) []byte { return binary.AppendVarint(b, d.newest) }

// BytesByKind returns running totals of the bytes read for each kind.
func (d *Decoder) BytesByKind() []uint64 { return d.bytes }
