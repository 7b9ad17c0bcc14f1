package snapshot

import "fmt"

// A Decoder reads the snapshots of one Encoder.
type Decoder struct {
	kinds   []Kind
	base    baseline
	backlog backlog
	reader  partReader

	newest   partNumber // of the parts that were read
	settled  partNumber // an ack has told the fate of all parts up to this
	stranded partNumber // the last part, if its baseline was lacking

	tick int64               // of the newest snapshot,
	seen map[partNumber]bool // and its parts so far

	bits tally
	row  []int64
}

// NewDecoder returns a decoder that has nothing yet.
func NewDecoder(kinds []Kind) *Decoder {
	d := &Decoder{kinds: kinds, seen: map[partNumber]bool{}, bits: make(tally, len(kinds))}
	d.reader.kinds, d.base.spares = kinds, make([][]known, len(kinds))
	d.base.restart(0)
	return d
}

// Decode reads one part of the snapshot of tick. Once the whole part has proved
// sound, it calls gone for each entity that is gone (later parts may repeat that),
// and update for each that the part vouches for, changed or not. A row is valid
// until update returns.
//
// A repeated part says nothing, nor does one that a later snapshot has overtaken.
func (d *Decoder) Decode(tick int64, part []byte, update func(id ID, row []int64), gone func(id ID)) error {
	h, body, err := parseHeader(part)
	if err != nil {
		return err
	}
	if len(d.seen) > 0 && (tick < d.tick || tick == d.tick && (d.seen[h.number] || len(d.seen) > MaxEntities)) {
		return nil
	}
	if !d.advance(h) {
		d.stranded = h.number
		return ErrNoBaseline
	}
	r := d.backlog.blank(h.number, tick)
	if !d.reader.read(&d.base, r, body) {
		d.backlog.discard(r)
		return fmt.Errorf("%w: part %d, of tick %d, does not decode", ErrMalformed, h.number, tick)
	}
	if tick != d.tick {
		clear(d.seen)
	}
	d.tick, d.seen[h.number], d.newest, d.stranded = tick, true, max(d.newest, h.number), 0
	for _, id := range r.gone {
		gone(id)
	}
	for _, v := range d.reader.vouched {
		d.bits[KindOf(v.id)] += uint64(v.bits)
		d.row = append(d.row[:0], v.row...) // a copy, so that update cannot spoil the baseline
		update(v.id, d.row)
	}
	if h.passing || h.number <= d.settled || d.backlog.full() {
		d.backlog.discard(r)
	} else {
		d.backlog.keep(r)
	}
	return nil
}

// advance brings the baseline to the one that a part builds on, if it can.
func (d *Decoder) advance(h header) bool {
	if h.fresh {
		if !d.base.fresh {
			d.base.restart(h.through)
		}
	} else {
		records, check := d.backlog.upTo(h.through), d.base.check
		for _, r := range records {
			check = checkWith(check, r.number)
		}
		if h.through < d.base.through || check != h.check || d.base.fresh && len(records) == 0 {
			return false
		}
		for _, r := range records {
			d.base.fold(d.kinds, r)
		}
	}
	d.base.through = h.through
	d.backlog.dropUpTo(h.through)
	return true
}

// BytesByKind returns running totals of the bytes read for each kind, near enough.
func (d *Decoder) BytesByKind() []uint64 { return d.bits.bytes() }

// A tally counts bits for each kind.
type tally []uint64

func (t tally) bytes() []uint64 {
	bytes := make([]uint64, len(t))
	for kind, bits := range t {
		bytes[kind] = bits / 8
	}
	return bytes
}
