package ghost

// A file, with its numbers in little-endian order:
//
//	4  "TGHO"
//	1  format: 1
//	4  the file's length
//	4  CRC-32C of all that follows
//	8  precision, a float64
//	1  the label's length, and then the label
//	   the body, range-coded: times, teleports, animations, notes, columns

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"

	"github.com/tandem/tandem/internal/rangecode"
)

const (
	magic  = "TGHO"
	format = 1

	formatAt    = 4
	lengthAt    = 5
	checksumAt  = 9
	precisionAt = 13
	labelAt     = 22
)

// Why a file cannot be read.
var (
	ErrNotGhost = errors.New("not a Tandem ghost")
	ErrTooNew   = errors.New("the ghost is too new")
	ErrDamaged  = errors.New("the ghost is damaged")
	ErrCut      = errors.New("the ghost was cut short")
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Encode returns the file of a run that is from Snapshot or Decode.
func (r *Run) Encode() []byte {
	file := append(make([]byte, 0, 1024), magic...)
	file = append(append(file, format), make([]byte, precisionAt-lengthAt)...)
	file = binary.LittleEndian.AppendUint64(file, math.Float64bits(r.Precision))
	file = append(append(file, byte(len(r.Label))), r.Label...)
	b := body{coder: rangecode.NewWriter(file), from: r, to: new(Run)}
	b.code()
	return seal(b.coder.Finish())
}

func seal(file []byte) []byte {
	binary.LittleEndian.PutUint32(file[lengthAt:], uint32(len(file)))
	binary.LittleEndian.PutUint32(file[checksumAt:], crc32.Checksum(file[precisionAt:], castagnoli))
	return file
}

// Decode reads a file. The run keeps no reference to it.
func Decode(file []byte) (*Run, error) {
	if err := checkSeal(file); err != nil {
		return nil, err
	}
	run := &Run{Precision: math.Float64frombits(binary.LittleEndian.Uint64(file[precisionAt:]))}
	bodyAt := labelAt + int(file[labelAt-1])
	if bodyAt <= len(file) && run.Precision >= LeastPrecision && run.Precision <= MostPrecision {
		run.Label = string(file[labelAt:bodyAt])
		b := body{coder: rangecode.NewReader(file[bodyAt:]), from: new(Run), to: run}
		if b.code(); b.ok() && b.coder.Spent() {
			return run, nil
		}
	}
	return nil, fmt.Errorf("%w: its checksum is right, but it holds no run within the limits", ErrDamaged)
}

func checkSeal(file []byte) error {
	switch {
	case !bytes.HasPrefix([]byte(magic), file[:min(len(file), len(magic))]):
		return ErrNotGhost
	case len(file) > formatAt && file[formatAt] > format:
		return fmt.Errorf("%w: it has format %d, and this release reads up to %d; update the game", ErrTooNew, file[formatAt], format)
	case len(file) < labelAt:
		return fmt.Errorf("%w: it has only %d bytes", ErrCut, len(file))
	}
	length := int64(binary.LittleEndian.Uint32(file[lengthAt:]))
	intact := binary.LittleEndian.Uint32(file[checksumAt:]) == crc32.Checksum(file[precisionAt:], castagnoli)
	switch {
	case file[formatAt] != format || length > MostBytes || intact && length != int64(len(file)):
		return fmt.Errorf("%w: its header is wrong", ErrDamaged)
	case length > int64(len(file)):
		return fmt.Errorf("%w: it has %d of its %d bytes", ErrCut, len(file), length)
	case !intact:
		return fmt.Errorf("%w: its checksum does not match", ErrDamaged)
	}
	return nil
}
