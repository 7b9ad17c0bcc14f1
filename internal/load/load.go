// Package load is the load generator behind tandem bench: real clients in rooms,
// each writing one stream every frame.
package load

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem/internal/trace"
)

const (
	frameRate = 60
	frame     = time.Second / frameRate
	// joinsAtOnce keeps the handshakes from arriving as one flood.
	joinsAtOnce = 64
	mostClients = 20_000
	longestRun  = time.Hour // a value's time of writing is 32 bits of microseconds
	// WarmUp lets the clocks and the beat settle.
	WarmUp = 3 * time.Second
)

// Config describes a run.
type Config struct {
	Address           string
	Clients, RoomSize int
	// Rate is how often streams are sent in a second.
	Rate int
	// Size is the bytes in a value, unless Traces gives poses to play.
	Size             int
	Traces           []*trace.Trace
	WarmUp, Duration time.Duration
	// Progress is told each step, as a line.
	Progress func(line string)
}

func (c Config) check() error {
	switch {
	case c.Clients < 2 || c.Clients > mostClients:
		return fmt.Errorf("--clients is %d, but must be from 2 to %d", c.Clients, mostClients)
	case c.RoomSize < 2:
		return fmt.Errorf("--room-size is %d, but an update needs a sender and a receiver", c.RoomSize)
	case c.Rate < 1 || c.Rate > frameRate:
		return fmt.Errorf("--rate is %d, but must be from 1 to %d, the rate at which clients write", c.Rate, frameRate)
	case c.Size < stampSize || c.Size > 1<<20:
		return fmt.Errorf("--size is %d, but must be from %d, which holds the time of writing, to the server's limit stream_bytes", c.Size, stampSize)
	case c.Duration < c.period() || c.Duration > longestRun:
		return fmt.Errorf("--duration is %v, but must be from %v to %v", c.Duration, c.period(), longestRun)
	}
	return nil
}

func (c Config) period() time.Duration { return time.Second / time.Duration(c.Rate) }

// updates is how many each client should get from each other one.
func (c Config) updates() int { return int(math.Round(c.Duration.Seconds() * float64(c.Rate))) }

// A run is what the goroutines of one run share.
type run struct {
	Config
	started time.Time
	// from is when measuring began; zero before.
	from     atomic.Int64
	stopping atomic.Bool
	fail     context.CancelCauseFunc
}

func (r *run) now() time.Duration { return time.Since(r.started) }

// Run loads a server and measures what arrives.
func Run(ctx context.Context, c Config) (Report, error) {
	if err := c.check(); err != nil {
		return Report{}, err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	r := &run{Config: c, started: time.Now(), fail: fail}

	workers, err := r.startWorkers(min(runtime.GOMAXPROCS(0), c.Clients))
	players := make([]*player, c.Clients)
	defer func() {
		r.each(context.WithoutCancel(ctx), len(players), func(i int) { players[i].close() })
		for _, w := range workers {
			w.stop()
		}
	}()
	if err != nil {
		return Report{}, err
	}
	c.Progress(fmt.Sprintf("connecting %d clients", c.Clients))
	batch := rand.Text()[:8]
	r.each(ctx, len(players), func(i int) {
		var err error
		if players[i], err = r.join(ctx, workers[i%len(workers)].fleet, i, fmt.Sprintf("bench-%s-%d", batch, i/c.RoomSize)); err != nil {
			fail(fmt.Errorf("client %d of %d: %w", i+1, c.Clients, err))
		}
	})
	if ctx.Err() != nil {
		return Report{}, explain(ctx)
	}

	for i, p := range players {
		workers[i%len(workers)].add(p)
	}
	var playing sync.WaitGroup
	for _, w := range workers {
		playing.Add(1)
		w.matches <- playing.Done
	}
	report := r.measure(ctx, workers)
	r.stopping.Store(true)
	playing.Wait()
	if ctx.Err() != nil {
		return Report{}, explain(ctx)
	}
	report.count(r, workers)
	return report, nil
}

func explain(ctx context.Context) error {
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		return cause
	}
	return errors.New("interrupted")
}

// each calls f for 0 to count, a few at a time, until ctx ends.
func (r *run) each(ctx context.Context, count int, f func(i int)) {
	var next atomic.Int64
	var all sync.WaitGroup
	for range joinsAtOnce {
		all.Go(func() {
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				f(i)
			}
		})
	}
	all.Wait()
}

func (r *run) measure(ctx context.Context, workers []*worker) (report Report) {
	pause := func(d time.Duration) {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	r.Progress("warming up")
	if pause(r.WarmUp); ctx.Err() != nil {
		return report
	}
	from, cpu := r.now(), cpuTime()
	r.from.Store(int64(from))
	r.Progress("measuring")
	for passed := time.Second; passed < r.Duration && ctx.Err() == nil; passed += time.Second {
		pause(from + passed - r.now())
		var delivered int64
		for _, w := range workers {
			delivered += w.delivered.Load()
		}
		r.Progress(fmt.Sprintf("  %v of %v: %d updates", passed, r.Duration, delivered))
	}
	if pause(from + r.Duration - r.now()); ctx.Err() != nil {
		return report
	}
	report.GeneratorCores = float64(cpuTime()-cpu) / float64(r.now()-from)
	r.Progress("measured")

	var slowest time.Duration
	for _, w := range workers {
		slowest = max(slowest, w.slowest)
	}
	const slack = 250 * time.Millisecond
	pause(2*r.period() + 2*slowest + slack)
	return report
}
