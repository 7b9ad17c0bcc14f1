package api

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/netsim"
	"github.com/tandem/tandem/internal/session"
	"github.com/tandem/tandem/internal/sim"
)

const frameLength = 20 * time.Millisecond

// A world runs C programs' loops in virtual time.
type world struct {
	*testing.T
	sim      *sim.World
	programs []*program
}

type program struct {
	*Client
	events  []Event
	onEvent func(Event)
	onFrame func()
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func second[T any](_ T, err error) error { return err }

func resource[T Resource](h Handle, err error) T {
	check(err)
	var call Call
	defer call.End()
	return must(Use[T](&call, h))
}

func newWorld(t *testing.T) *world {
	w, before := &world{T: t, sim: must(sim.New(sim.Config{Seed: 1, Loops: 1, Limits: session.DefaultLimits}))}, must(LiveHandles())
	t.Cleanup(func() {
		for _, p := range w.programs {
			check(Close(p.Client))
		}
		w.equal("handles left open", must(LiveHandles())-before, 0)
	})
	return w
}

func (w *world) host() *sim.Host { return w.sim.NewHost(must(netsim.Parse("rtt=60ms"))) }

func (w *world) address() string { return w.sim.Servers[0].Addr.String() }

func (w *world) join(name string) *program {
	p := &program{Client: resource[*Client](connect(w.address(), Options{Name: name}, w.host()))}
	w.programs = append(w.programs, p)
	w.await(p, must(JoinOrCreate(p.Client, "Dogs", RoomOptions{})))
	return p
}

func (w *world) run(d time.Duration) {
	for range d / frameLength {
		for end := w.sim.Now() + frameLength; w.sim.Step(end); {
		}
		for _, p := range slices.Clone(w.programs) {
			w.frame(p)
		}
	}
}

func (w *world) frame(p *program) {
	if p.onFrame != nil {
		p.onFrame()
	}
	for slices.Contains(w.programs, p) {
		e, err := Poll(p.Client)
		if errors.Is(err, none) {
			return
		}
		check(err)
		if p.events = append(p.events, e); p.onEvent != nil {
			p.onEvent(e)
		}
	}
}

func (w *world) close(p *program) {
	w.programs = slices.DeleteFunc(w.programs, func(other *program) bool { return other == p })
	check(Close(p.Client))
}

func (w *world) await(p *program, request uint64) Event {
	w.Helper()
	for range 500 {
		if i := slices.IndexFunc(p.events, func(e Event) bool { return e.Request == request }); i >= 0 {
			return p.events[i]
		}
		w.run(frameLength)
	}
	w.Fatalf("request %d got no answer", request)
	return Event{}
}

func (p *program) seen(what int) []Event {
	return slices.DeleteFunc(slices.Clone(p.events), func(e Event) bool { return e.Type != what })
}

func (w *world) equal(what string, got, want any) {
	w.Helper()
	if got != want {
		w.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (w *world) fails(what string, err error, want Status) {
	w.Helper()
	if got, detail, _ := Explain(err); got != want {
		w.Errorf("%s: got %s (%s), want %s", what, statusNames[got], detail, statusNames[want])
	}
}
