package value

import (
	"errors"
	"unicode/utf8"
)

var errNotUTF8 = errors.New("it has text that is not UTF-8; cut strings between characters, and send other data as bytes")

// checkText looks at every text in v, which is well-formed. The library writes any string
// and calls it well-formed, but no decoder takes one that is not UTF-8 (RFC 8949, 5.3.1).
func checkText(v []byte) error {
	for len(v) > 0 {
		major := v[0] & majorMask
		length, head := headOf(v)
		if v = v[max(head, 1):]; head == 0 || major != majorText && major != majorBytes {
			continue
		}
		if major == majorText && !utf8.Valid(v[:length]) {
			return errNotUTF8
		}
		v = v[length:]
	}
	return nil
}

// headOf reads the start of an item. Its size is 0 if it has no argument, or is cut short.
func headOf(v []byte) (argument uint64, size int) {
	info := v[0] &^ majorMask
	if info < 24 {
		return uint64(info), 1
	}
	if size = 1 + 1<<(info-24); info > 27 || len(v) < size {
		return 0, 0
	}
	for _, b := range v[1:size] {
		argument = argument<<8 | uint64(b)
	}
	return argument, size
}
