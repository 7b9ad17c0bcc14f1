package main

// #include <stdlib.h>
// static char *empty(void) { return ""; }
import "C"

import (
	"unsafe"

	"github.com/tandem/tandem/internal/fault"
)

func startResult[T any](_ string, p unsafe.Pointer) { store(p, *new(T)) }

func store[T any](p unsafe.Pointer, v T) {
	if p != nil {
		copy(bytesOf((*T)(p)), bytesOf(&v)) // as bytes, since what it held before may be no pointer
	}
}

func startSized[T any](name string, p unsafe.Pointer) {
	if p != nil {
		clear(sized(name, p)[C.sizeof_size_t:])
	}
}

// storeSized writes as much as the caller's version of the struct has.
func storeSized[T any](p unsafe.Pointer, v T) {
	if p != nil {
		copy(sized("", p)[C.sizeof_size_t:], bytesOf(&v)[C.sizeof_size_t:])
	}
}

func clearText(name string, buffer unsafe.Pointer, capacity C.size_t) {
	if to := view[byte](name, buffer, capacity); len(to) > 0 {
		to[0] = 0
	}
}

func (c *call) copyText(text string, buffer unsafe.Pointer, capacity C.size_t, length unsafe.Pointer) {
	store(length, C.size_t(len(text)))
	if to := view[byte]("buffer", buffer, capacity); len(text) < len(to) {
		to[copy(to, text)] = 0
	} else if c.err == nil {
		c.err = fault.New(fault.TooLarge, "the text needs a buffer of %d bytes, not %d", len(text)+1, capacity)
	}
}

// mostLent bounds what a program that reads and never polls can pile up.
const mostLent = 256 << 20

// A loan is the C memory that one client has lent since its last poll.
type loan struct {
	blocks []unsafe.Pointer
	bytes  uintptr
}

// Reclaim implements api.Loan.
func (l *loan) Reclaim() {
	for _, block := range l.blocks {
		C.free(block)
	}
	l.blocks, l.bytes = l.blocks[:0], 0
}

func lend[T any](c *call, count int) []T {
	holder := c.Loan()
	if *holder == nil {
		*holder = &loan{}
	}
	l, size := (*holder).(*loan), unsafe.Sizeof(*new(T))
	const overhead = 32
	cost := uintptr(count)*size + overhead
	if l.bytes+cost > mostLent {
		refuse(fault.LimitReached, "the client has lent %d MiB since it was last polled; call tandem_poll", mostLent>>20)
	}
	block := C.calloc(C.size_t(count), C.size_t(size))
	if block == nil {
		refuse(fault.LimitReached, "there is no memory for a result of %d bytes", cost)
	}
	l.blocks, l.bytes = append(l.blocks, block), l.bytes+cost
	return unsafe.Slice((*T)(block), count)
}

var emptyText = C.empty()

func (c *call) lendText(text string) *C.char { return (*C.char)(lendEnded(c, text)) }

func (c *call) lendBytes(data []byte) unsafe.Pointer { return lendEnded(c, data) }

// lendEnded lends a copy with a zero after it.
func lendEnded[T string | []byte](c *call, data T) unsafe.Pointer {
	if len(data) == 0 {
		return unsafe.Pointer(emptyText)
	}
	lent := lend[byte](c, len(data)+1)
	copy(lent, data)
	return unsafe.Pointer(&lent[0])
}

func lendOne[T any](c *call, v T) *T {
	lent := lend[T](c, 1)
	lent[0] = v
	return &lent[0]
}

func lendSlice[From, To any](c *call, from []From, convert func(From) To) *To {
	if len(from) == 0 {
		return nil
	}
	lent := lend[To](c, len(from))
	for i := range from {
		lent[i] = convert(from[i])
	}
	return &lent[0]
}
