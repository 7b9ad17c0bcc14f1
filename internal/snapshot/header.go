package snapshot

import (
	"encoding/binary"
	"fmt"
)

// A part is laid out as follows; docs/protocol-snapshots.md has the rest.
//
//	byte     version<<4 | flags
//	uvarint  the part's number
//	uvarint  that number less the one that its baseline runs through
//	uint16   the baseline's check, unless it is fresh
//	...      range coded: the list of what is gone, then up to maxLists of entities
type header struct {
	number, through partNumber
	check           uint16
	fresh           bool // the baseline is empty
	passing         bool // the part will never join the baseline
}

const (
	version = 1

	flagFresh   = 1
	flagPassing = 2

	maxPartNumber = 1 << 62
)

func (h header) append(b []byte) []byte {
	first := byte(version << 4)
	if h.fresh {
		first |= flagFresh
	}
	if h.passing {
		first |= flagPassing
	}
	b = binary.AppendUvarint(append(b, first), uint64(h.number))
	b = binary.AppendUvarint(b, uint64(h.number-h.through))
	if h.fresh {
		return b
	}
	return binary.LittleEndian.AppendUint16(b, h.check)
}

func parseHeader(part []byte) (h header, body []byte, err error) {
	flags, body, err := cutFlags(part, flagFresh|flagPassing)
	if err != nil {
		return h, nil, err
	}
	h.fresh, h.passing = flags&flagFresh != 0, flags&flagPassing != 0
	number, body, ok := cutNumber(body)
	back, body, ok2 := cutNumber(body)
	if !ok || !ok2 || back == 0 || back > number || !h.fresh && len(body) < 2 {
		return h, nil, fmt.Errorf("%w: a part has a bad header", ErrMalformed)
	}
	h.number, h.through = number, number-back
	if !h.fresh {
		h.check, body = binary.LittleEndian.Uint16(body), body[2:]
	}
	return h, body, nil
}

// cutFlags reads the first byte of a part or an ack.
func cutFlags(b []byte, allowed byte) (flags byte, rest []byte, err error) {
	if len(b) == 0 {
		return 0, nil, fmt.Errorf("%w: it is empty", ErrMalformed)
	}
	if b[0]&^allowed != version<<4 {
		return 0, nil, fmt.Errorf("%w: it starts with %#02x, which is not of version %d", ErrMalformed, b[0], version)
	}
	return b[0] & allowed, b[1:], nil
}

func cutNumber(b []byte) (number partNumber, rest []byte, ok bool) {
	v, n := binary.Uvarint(b)
	if n <= 0 || v > maxPartNumber {
		return 0, nil, false
	}
	return partNumber(v), b[n:], true
}
