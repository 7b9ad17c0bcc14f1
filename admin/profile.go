package admin

import (
	"cmp"
	"io"
	"net/http"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"time"

	"github.com/tandem/tandem/internal/fault"
)

const defaultSeconds, mostSeconds = 10, 100

// profile does without net/http/pprof, whose import would put the profiles on a studio's
// http.DefaultServeMux, with no token.
func profile(w http.ResponseWriter, r *http.Request, q query) error {
	name := r.PathValue("name")
	file := &download{w: w, name: name}
	sample := func(start func(io.Writer) error, stop func()) error {
		if err := start(file); err != nil {
			return fault.New(fault.Conflict, "%v; wait for it to end", err)
		}
		defer stop()
		select {
		case <-time.After(time.Duration(min(cmp.Or(q.number("seconds"), defaultSeconds), mostSeconds)) * time.Second):
		case <-r.Context().Done():
		}
		return nil
	}
	switch named := pprof.Lookup(name); {
	case name == "profile":
		return sample(pprof.StartCPUProfile, pprof.StopCPUProfile)
	case name == "trace":
		return sample(trace.Start, trace.Stop)
	case named != nil:
		if q.number("gc") > 0 {
			runtime.GC()
		}
		return file.end(named.WriteTo(file, int(min(q.number("debug"), 2))))
	}
	return fault.New(fault.NotFound, "there is no profile %.40q; try profile, heap, allocs, goroutine or trace", name)
}
