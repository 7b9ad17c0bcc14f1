// Package value encodes, decodes and compares the CBOR values that properties,
// messages and streams hold.
package value

import (
	"bytes"
	"encoding/binary"
	"errors"
	"sync"

	"github.com/fxamacker/cbor/v2"

	"github.com/tandem/tandem/internal/limits"
)

// Major types, in the top three bits of a value's first byte.
const (
	majorBytes = 2 << 5
	majorText  = 3 << 5
	majorArray = 4 << 5
	majorMask  = 7 << 5
)

var (
	// Sorted keys keep map order from deciding any byte.
	encoder = must(cbor.EncOptions{
		Sort:          cbor.SortCoreDeterministic,
		ShortestFloat: cbor.ShortestFloat16,
		Time:          cbor.TimeRFC3339Nano,
	}.UserBufferEncMode())
	decoder  = decoderFor(limits.ValueDepth.Most())
	decoders sync.Map // by depth
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func decoderFor(depth int) cbor.DecMode {
	if cached, ok := decoders.Load(depth); ok {
		return cached.(cbor.DecMode)
	}
	// Sizes are bounded in bytes before a value gets here.
	const anyCount = 1<<31 - 1
	mode := must(cbor.DecOptions{
		MaxNestedLevels:  depth,
		MaxArrayElements: anyCount,
		MaxMapPairs:      anyCount,
	}.DecMode())
	decoders.Store(depth, mode)
	return mode
}

// Append appends the encoding of v. A []byte costs no allocation.
func Append[T any](b []byte, v T) ([]byte, error) {
	if raw, ok := any(v).([]byte); ok {
		return append(appendHead(b, majorBytes, len(raw)), raw...), nil
	}
	buffer := bytes.NewBuffer(b)
	err := encoder.MarshalToBuffer(v, buffer)
	if err == nil {
		err = checkText(buffer.Bytes()[len(b):])
	}
	return buffer.Bytes(), err
}

func appendHead(b []byte, major byte, length int) []byte {
	switch {
	case length < 24:
		return append(b, major|byte(length))
	case length <= 0xff:
		return append(b, major|24, byte(length))
	case length <= 0xffff:
		return binary.BigEndian.AppendUint16(append(b, major|25), uint16(length))
	}
	return binary.BigEndian.AppendUint32(append(b, major|26), uint32(length))
}

// Decode decodes v into what target points at.
func Decode(v []byte, target any) error { return decoder.Unmarshal(v, target) }

// Borrow decodes v as a T. A []byte points into v and costs no allocation.
func Borrow[T any](v []byte) (T, error) {
	if _, raw := any((*T)(nil)).(*[]byte); raw {
		if content, ok := stringContent(v); ok && v[0]&majorMask == majorBytes {
			return any(content).(T), nil
		}
	}
	var decoded T
	err := Decode(v, &decoded)
	return decoded, err
}

// Size is what limits count: the content of a value that is one text or byte
// string, so that raw bytes of exactly the limit fit, and else the encoding.
func Size(v []byte) int {
	if content, ok := stringContent(v); ok {
		return len(content)
	}
	return len(v)
}

func stringContent(v []byte) ([]byte, bool) {
	if len(v) == 0 || v[0]&majorMask != majorBytes && v[0]&majorMask != majorText {
		return nil, false
	}
	length, head := headOf(v)
	if head == 0 {
		return nil, false
	}
	return v[head:len(v):len(v)], length == uint64(len(v)-head)
}

// ErrTooDeep reports a value that is nested too deeply.
var ErrTooDeep = errors.New("nested too deeply")

// Check reports whether v is one well-formed value nested at most depth deep,
// whose text is UTF-8.
func Check(v []byte, depth int) error {
	// The decoder takes no lower limit, so arrays around v make up the difference.
	const shallowestSupported = 4
	if depth < shallowestSupported {
		v, depth = append(bytes.Repeat([]byte{majorArray | 1}, shallowestSupported-depth), v...), shallowestSupported
	}
	err := decoderFor(depth).Wellformed(v)
	if _, deep := errors.AsType[*cbor.MaxNestedLevelError](err); deep {
		return ErrTooDeep
	} else if err != nil {
		return err
	}
	return checkText(v)
}
