package api

import (
	"sync"
	"sync/atomic"

	"github.com/tandem/tandem/internal/fault"
)

// A Handle is what C has in place of a pointer.
type Handle uint64

// A Resource is what a Handle stands for.
type Resource interface {
	// kind works on a nil pointer too.
	kind() string
	entry() *registration
}

// A registration is a resource's place in the table.
type registration struct {
	handle Handle
	// guard is nil for what is safe for many threads.
	guard *guard
}

func (r *registration) entry() *registration { return r }

// A guard keeps a second thread away from a client and all that was made from it.
type guard struct {
	inUse atomic.Bool
	loan  Loan
}

// A Loan is the C memory that results point into.
type Loan interface{ Reclaim() }

func (g *guard) reclaim() {
	if g.loan != nil {
		g.loan.Reclaim()
	}
}

const mostHandles = 1 << 16

var table = struct {
	sync.RWMutex
	last Handle
	open map[Handle]Resource
}{open: map[Handle]Resource{}}

// register gives a resource its handle, or undoes it if there is none left.
func register(r Resource, g *guard, undo func()) (Handle, error) {
	table.Lock()
	if len(table.open) >= mostHandles {
		table.Unlock()
		undo()
		return 0, fault.New(fault.LimitReached, "%d handles are open; close those that you are done with", mostHandles)
	}
	defer table.Unlock()
	table.last++
	*r.entry() = registration{table.last, g}
	table.open[table.last] = r
	return table.last, nil
}

func (r *registration) unregister() {
	table.Lock()
	defer table.Unlock()
	delete(table.open, r.handle)
}

func lookUp(h Handle) (_ Resource, wasOpen bool) {
	table.RLock()
	defer table.RUnlock()
	return table.open[h], h > 0 && h <= table.last
}

// LiveHandles counts the open handles.
func LiveHandles() (int, error) {
	table.RLock()
	defer table.RUnlock()
	return len(table.open), nil
}

// A Call holds the guards of the handles that one call from C uses.
type Call struct {
	held  [2]*guard
	count int
}

// Use returns what a handle stands for, which is the caller's until End.
func Use[T Resource](c *Call, h Handle) (T, error) {
	r, err := c.use(h, (*new(T)).kind())
	typed, _ := r.(T)
	return typed, err
}

func (c *Call) use(h Handle, kind string) (Resource, error) {
	r, wasOpen := lookUp(h)
	switch {
	case r == nil && wasOpen:
		return nil, fault.New(badHandle, "the %s handle %d is closed", kind, h)
	case r == nil:
		return nil, fault.New(badHandle, "%d is not a handle, and a %s is needed", h, kind)
	case r.kind() != kind:
		return nil, fault.New(badHandle, "the handle %d is a %s, and a %s is needed", h, r.kind(), kind)
	}
	g := r.entry().guard
	if g == nil || g == c.held[0] {
		return r, nil
	}
	if !g.inUse.CompareAndSwap(false, true) {
		return nil, fault.New(busy, "another thread is using the %s %d; use it from one thread at a time", kind, h)
	}
	c.held[c.count] = g
	c.count++
	if still, _ := lookUp(h); still == nil {
		return nil, fault.New(badHandle, "the %s handle %d is closed", kind, h)
	}
	return r, nil
}

// Loan is where the memory that the call lends is kept: with its first handle.
func (c *Call) Loan() *Loan { return &c.held[0].loan }

// End lets other threads use the call's handles.
func (c *Call) End() {
	for _, g := range c.held[:c.count] {
		g.inUse.Store(false)
	}
	*c = Call{}
}
