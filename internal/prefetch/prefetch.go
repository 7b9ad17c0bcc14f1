// Package prefetch asks the processor to fetch memory that will soon be used.
//
// A server comes back to each session only once a beat, by when it has left the
// cache, and waiting for memory line by line would be most of the server's own
// time. Asked for a whole batch at once, the lines arrive side by side. A request
// is only a hint: it cannot fault, and it reads nothing.
package prefetch

import (
	"reflect"
	"unsafe"
)

// Value fetches what p points at. p may be nil.
func Value[T any](p *T) { lines(unsafe.Pointer(p), unsafe.Sizeof(*p)) }

// Behind fetches what the pointer in an interface points at, if it holds one.
func Behind(v any) {
	if p := reflect.ValueOf(v); p.Kind() == reflect.Pointer {
		lines(p.UnsafePointer(), p.Type().Elem().Size())
	}
}
