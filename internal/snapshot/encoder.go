package snapshot

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
)

// An Encoder makes the snapshots for one peer.
type Encoder struct {
	kinds   []Kind
	claims  map[ID]float32
	gone    map[ID]int64 // the tick of the first report
	bytes   []uint64
	leftOut uint64
}

// NewEncoder returns an encoder for a peer that has nothing yet.
func NewEncoder(kinds []Kind) *Encoder {
	return &Encoder{kinds: kinds, claims: map[ID]float32{}, gone: map[ID]int64{}, bytes: make([]uint64, len(kinds))}
}

// Encode makes one snapshot of the entities, which are sorted by ID.
func (e *Encoder) Encode(tick int64, entities []Entity, budget, firstPart, partBytes int, emit func(index int, part []byte)) {
	claims := map[ID]float32{}
	for _, en := range entities {
		claims[en.ID] = e.claims[en.ID] + en.Priority
		delete(e.claims, en.ID)
		delete(e.gone, en.ID)
	}
	for id := range e.claims {
		e.gone[id] = tick
	}
	e.claims = claims
	part, index, room := []byte{0}, 0, firstPart
	add := func(item []byte) {
		if len(part)+len(item) > room {
			emit(index, part)
			part, index, room = []byte{1}, index+1, partBytes
		}
		part = append(part, item...)
	}
	for _, id := range slices.Sorted(maps.Keys(e.gone)) {
		if add(append(binary.AppendUvarint(nil, id), 0)); index > 0 {
			e.gone[id] = tick + 1
		}
	}
	order := slices.Clone(entities)
	slices.SortStableFunc(order, func(a, b Entity) int {
		switch {
		case a.Must == b.Must:
			return cmp.Compare(claims[b.ID], claims[a.ID])
		case a.Must:
			return -1
		}
		return 1
	})
	for _, en := range order {
		if !en.Must && budget <= 0 {
			e.leftOut++
			continue
		}
		item, kind := append(binary.AppendUvarint(nil, en.ID), 1), e.kinds[KindOf(en.ID)]
		for f, v := range en.Row {
			if kind.Hidden != nil && kind.Hidden[f] {
				v = 0
			}
			item = binary.AppendVarint(item, v)
		}
		add(item)
		claims[en.ID] = 0
		e.bytes[KindOf(en.ID)] += uint64(len(item))
		if !en.Must {
			budget -= len(item)
		}
	}
	emit(index, part)
}

// Ack takes in what Decoder.AppendAck made.
func (e *Encoder) Ack(ack []byte) error {
	tick, n := binary.Varint(ack)
	if n <= 0 {
		return ErrMalformed
	}
	maps.DeleteFunc(e.gone, func(_ ID, since int64) bool { return since <= tick })
	return nil
}

// AckAll says that everything sent so far has arrived.
func (e *Encoder) AckAll() { clear(e.gone) }

// Restart lets a fresh Decoder join in from the next snapshot on.
func (e *Encoder) Restart() {}

// BytesByKind returns running totals of the bytes made for each kind.
func (e *Encoder) BytesByKind() []uint64 { return e.bytes }

// LeftOut returns a running count of the updates that the budget left out.
func (e *Encoder) LeftOut() uint64 { return e.leftOut }
