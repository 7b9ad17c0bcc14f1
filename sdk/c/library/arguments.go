package main

// #include <string.h>
import "C"

import (
	"bytes"
	"slices"
	"unicode/utf8"
	"unsafe"

	"github.com/tandem/tandem/internal/fault"
)

const (
	// mostBytes is above every limit of the protocol. It catches a negative size before anything is read.
	mostBytes = 256 << 20
	// mostStructSize catches a size that was never set.
	mostStructSize = 4096
)

func refuse(code fault.Code, format string, args ...any) {
	panic(refusal{fault.New(code, format, args...)})
}

func required(name string, p unsafe.Pointer) unsafe.Pointer {
	if p == nil {
		refuse(fault.BadRequest, "%s is NULL", name)
	}
	return p
}

// view is the caller's own memory, which must not be kept.
func view[T any](name string, p unsafe.Pointer, count C.size_t) []T {
	if count == 0 {
		return nil
	}
	if uintptr(count) > mostBytes/unsafe.Sizeof(*new(T)) {
		refuse(fault.TooLarge, "%s is said to have a length of %d, which is over %d MiB", name, count, mostBytes>>20)
	}
	return unsafe.Slice((*T)(required(name, p)), count)
}

func bytesIn(name string, p unsafe.Pointer, size C.size_t) []byte {
	return bytes.Clone(view[byte](name, p, size))
}

func textIn(name string, p unsafe.Pointer) string {
	text := C.GoString((*C.char)(p))
	if !utf8.ValidString(text) {
		refuse(fault.BadRequest, "%s is not UTF-8: %.40q", name, text)
	}
	return text
}

func sliceIn[From, To any](name string, p unsafe.Pointer, count C.size_t, convert func(From) To) (to []To) {
	for _, from := range view[From](name, p, count) {
		to = append(to, convert(from))
	}
	return to
}

func load[T any](p unsafe.Pointer) (v T) {
	if p != nil {
		v = *(*T)(p)
	}
	return v
}

// sized is the bytes of a struct that begins with its size.
func sized(name string, p unsafe.Pointer) []byte {
	size := *(*C.size_t)(p)
	if size < C.sizeof_size_t || size > mostStructSize {
		refuse(fault.BadRequest, "%s has the size %d; set its field size to its sizeof", name, size)
	}
	return unsafe.Slice((*byte)(p), size)
}

func bytesOf[T any](v *T) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v)) }

// loadSized reads a struct from an older or a newer header. Fields that the one lacks
// are zero, and those that the other adds must be.
func loadSized[T any](name string, p unsafe.Pointer) (v T) {
	if p == nil {
		return v
	}
	given := sized(name, p)
	if unknown := given[copy(bytesOf(&v), given):]; slices.ContainsFunc(unknown, func(b byte) bool { return b != 0 }) {
		refuse(fault.BadRequest, "%s sets a field that this library is too old to know; use the library that came with your tandem.h", name)
	}
	return v
}
