package backup

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/udp"
)

// Contents is what a backup holds.
type Contents struct {
	// Key is zero if the backup has none.
	Key     udp.Key
	Entries map[store.Bucket]int
}

func (c Contents) String() string {
	var text []byte
	for _, b := range Buckets {
		text = fmt.Appendf(text, "%s %d, ", b, c.Entries[b])
	}
	if c.Key == (udp.Key{}) {
		return string(text) + "no server key"
	}
	return fmt.Sprintf("%sserver key %s", text, c.Key)
}

// Verify reads a whole backup.
func Verify(file io.Reader) (Contents, error) {
	return read(file, func(entry) error { return nil })
}

type entry struct {
	bucket store.Bucket
	key    string
	value  []byte
}

func (e entry) follows(previous entry) bool {
	order := slices.Index(Buckets, e.bucket) - slices.Index(Buckets, previous.bucket)
	return slices.Contains(Buckets, e.bucket) && (order > 0 || order == 0 && e.key > previous.key)
}

var errDamaged = errors.New("the backup is damaged; use another copy")

// A reader keeps its first error, and then returns zeros.
type reader struct {
	from io.Reader
	err  error
}

func (r *reader) fixed(size int) []byte {
	data := make([]byte, size)
	if r.err == nil {
		_, r.err = io.ReadFull(r.from, data)
	}
	return data
}

// claimed takes memory only as bytes arrive.
func (r *reader) claimed(size uint32) []byte {
	if size <= 4096 {
		return r.fixed(int(size))
	}
	var data bytes.Buffer
	if r.err == nil {
		_, r.err = io.CopyN(&data, r.from, int64(size))
	}
	return data.Bytes()
}

func (r *reader) entry() (e entry) {
	lengths := r.fixed(7)
	size := binary.LittleEndian.Uint32(lengths[3:])
	e.bucket = store.Bucket(r.fixed(int(lengths[0])))
	e.key = string(r.claimed(uint32(binary.LittleEndian.Uint16(lengths[1:]))))
	if r.err == nil && (size > store.MaxValue || store.Parts(e.key) == nil) {
		r.err = errDamaged
	}
	e.value = r.claimed(size)
	return e
}

// read visits entries before it knows that the checksum is right.
func read(file io.Reader, visit func(entry) error) (Contents, error) {
	sum := sha256.New()
	r := &reader{from: io.TeeReader(bufio.NewReaderSize(file, 64<<10), sum)}
	start := r.fixed(len(magic) + 1)
	if string(start[:len(magic)]) != magic && (r.err == nil || isShort(r.err)) {
		return Contents{}, errors.New("it is not a Tandem backup")
	}
	if found := start[len(magic)]; found != version && r.err == nil {
		return Contents{}, fmt.Errorf("the backup is in format %d, and this program reads format %d; upgrade it", found, version)
	}
	contents := Contents{Entries: map[store.Bucket]int{}}
	kind := r.fixed(1)[0]
	if kind == keyRecord {
		contents.Key, r.err = udp.NewKey(r.from)
		kind = r.fixed(1)[0]
	}
	for previous := (entry{}); kind == entryRecord; kind = r.fixed(1)[0] {
		e := r.entry()
		if r.err == nil && !e.follows(previous) {
			r.err = errDamaged
		}
		if r.err == nil {
			if err := visit(e); err != nil {
				return Contents{}, err
			}
		}
		contents.Entries[e.bucket]++
		previous = e
	}
	want := sum.Sum(nil)
	switch got := r.fixed(sha256.Size); {
	case isShort(r.err):
		return Contents{}, errors.New("the backup is cut short or damaged; use another copy")
	case r.err != nil:
		return Contents{}, r.err
	case kind != endRecord || !bytes.Equal(got, want):
		return Contents{}, errDamaged
	}
	if r.fixed(1); !isShort(r.err) {
		return Contents{}, errDamaged
	}
	return contents, nil
}

func isShort(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

// Begins reports whether a file starts as a backup does, whole or not.
func Begins(file io.Reader) bool {
	start := make([]byte, len(magic))
	_, err := io.ReadFull(file, start)
	return err == nil && string(start) == magic
}
