package recording

import (
	"bufio"
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/wire"
)

// A File is an open recording. It keeps only an index in memory.
type File struct {
	About
	// Start and End are the room times of the part that can be played.
	Start, End time.Duration
	// Cut is nil if the recorder finished the file, and else wraps ErrCut or
	// ErrDamaged.
	Cut error

	source io.ReaderAt
	// blocks are those that hold entries. The first is a snapshot.
	blocks []place
}

// A place is a block whose body starts at offset.
type place struct {
	header
	offset int64
}

func (p place) damaged() error {
	return fmt.Errorf("%w in the block at byte %d", ErrDamaged, p.offset-headerSize)
}

// Open checks every block's sums, and inflates none but the first and the last.
// It fails only if there is nothing to play.
func Open(source io.ReaderAt, size int64) (*File, error) {
	in := bufio.NewReaderSize(io.NewSectionReader(source, 0, size), int(min(size, 256<<10)))
	if err := readMagic(in); err != nil {
		return nil, err
	}
	f := &File{source: source}
	f.Cut = f.index(in)
	switch {
	case f.Cut != nil && !errors.Is(f.Cut, ErrCut) && !errors.Is(f.Cut, ErrDamaged):
		return nil, f.Cut
	case len(f.blocks) > 0:
		f.Start = f.blocks[0].first
		return f, nil
	case f.Cut == nil:
		return nil, fmt.Errorf("%w: it holds no room", ErrDamaged)
	}
	return nil, fmt.Errorf("%w, and there is nothing before that to play", f.Cut)
}

func readMagic(in *bufio.Reader) error {
	start, err := in.Peek(len(magic) + 1)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case len(start) == 0:
		return fmt.Errorf("%w: it is empty", ErrNotRecording)
	case !strings.HasPrefix(magic, string(start[:min(len(start), len(magic))])):
		return ErrNotRecording
	case len(start) <= len(magic):
		return fmt.Errorf("%w in its first bytes", ErrCut)
	case start[len(magic)] > version:
		return fmt.Errorf("%w: it is in format %d, and this build reads up to %d; upgrade Tandem", ErrTooNew, start[len(magic)], version)
	case start[len(magic)] == 0:
		return fmt.Errorf("%w: there is no format 0", ErrDamaged)
	}
	_, err = in.Discard(len(start))
	return err
}

// index reads blocks to the end of the file, and returns what is wrong with it.
func (f *File) index(in *bufio.Reader) error {
	for offset := int64(len(magic) + 1); ; {
		p, err := checkBlock(in, offset)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return fmt.Errorf("%w: its writer crashed or is still at work, or the copy is incomplete", ErrCut)
		} else if err != nil {
			return err
		}
		offset = p.offset + int64(p.length)

		switch p.kind {
		case kindAbout:
			if err := f.decode(p, f.layout); err != nil {
				return err
			}
		case kindSnapshot, kindKeyframe, kindEntries:
			if p.first < f.End || len(f.blocks) == 0 && p.kind != kindSnapshot {
				return p.damaged()
			}
			f.blocks, f.End = append(f.blocks, p), p.last
		case kindEnd:
			var reason string
			if err := f.decode(p, func(c *wire.Codec) { c.Text(&reason) }); err != nil {
				return err
			}
			if f.End = max(f.End, p.last); reason != "" {
				return fmt.Errorf("%w: its writer said %q", ErrCut, reason)
			}
			return nil
		}
	}
}

// checkBlock reads past the block at offset, and keeps none of its body.
func checkBlock(in *bufio.Reader, offset int64) (place, error) {
	var raw [headerSize]byte
	if _, err := io.ReadFull(in, raw[:]); err != nil {
		return place{}, err
	}
	// After a power cut, a file may have its length and not its last bytes.
	if raw == [headerSize]byte{} {
		return place{}, io.EOF
	}
	h, ok := parseHeader(&raw)
	p := place{h, offset + headerSize}
	if !ok {
		return p, p.damaged()
	}
	var sum uint32
	for left := int64(h.length); left > 0; {
		part, err := in.Peek(int(min(left, int64(in.Size()))))
		if err != nil {
			return p, err
		}
		sum, left = crc32.Update(sum, castagnoli, part), left-int64(len(part))
		_, _ = in.Discard(len(part)) // it is buffered
	}
	if sum != h.sum {
		return p, p.damaged()
	}
	return p, nil
}

func (f *File) decode(p place, layout func(*wire.Codec)) error {
	body, err := new(inflater).inflate(f.source, p)
	if err == nil && wire.Decode(body, layout) != nil {
		return p.damaged()
	}
	return err
}

// An inflater reuses its memory from block to block.
type inflater struct {
	stored, body bytes.Buffer
	decompressor io.Reader
}

// inflate returns a block's body, which is valid until the next call.
func (i *inflater) inflate(source io.ReaderAt, p place) ([]byte, error) {
	i.stored.Reset()
	if _, err := i.stored.ReadFrom(io.NewSectionReader(source, p.offset, int64(p.length))); err != nil {
		return nil, err
	}
	// The file may have changed since it was opened.
	if crc32.Checksum(i.stored.Bytes(), castagnoli) != p.sum {
		return nil, p.damaged()
	}
	if i.decompressor == nil {
		i.decompressor = flate.NewReader(&i.stored)
	} else if err := i.decompressor.(flate.Resetter).Reset(&i.stored, nil); err != nil {
		return nil, err
	}
	i.body.Reset()
	most := int64(p.length) * mostExpansion
	if n, err := i.body.ReadFrom(io.LimitReader(i.decompressor, most+1)); err != nil || n > most {
		return nil, p.damaged()
	}
	return i.body.Bytes(), nil
}
