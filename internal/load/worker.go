package load

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/prefetch"
)

// A worker runs the frames of some players, each at its own phase.
type worker struct {
	*run
	fleet *fleet
	// matches starts the frames, with a function to call when they end.
	matches chan func()
	stopped chan struct{}

	players []*player
	// slowest is the longest round trip of any of them, as they start.
	slowest   time.Duration
	delivered atomic.Int64

	ages    histogram
	counted int64
	// roomToRun turns the polling player's room time into the run's, once known.
	roomToRun time.Duration
	known     bool
}

// startWorkers returns those that it started even with an error.
func (r *run) startWorkers(count int) (workers []*worker, err error) {
	for range count {
		w := &worker{run: r, matches: make(chan func(), 1), stopped: make(chan struct{})}
		if w.fleet, err = newFleet((r.Clients + count - 1) / count); err != nil {
			return workers, err
		}
		workers = append(workers, w)
		go w.work()
	}
	return workers, nil
}

// work keeps the fleet going, before and after the frames too.
func (w *worker) work() {
	defer close(w.stopped)
	for {
		select {
		case done, ok := <-w.matches:
			if !ok {
				return
			}
			w.play()
			done()
		default:
			w.fleet.serve(frame)
		}
	}
}

func (w *worker) stop() {
	close(w.matches)
	<-w.stopped
	w.fleet.close()
}

func (w *worker) add(p *player) {
	w.players, w.slowest = append(w.players, p), max(w.slowest, p.client.Stats().RoundTrip)
	avatar.Handle(p.room, func(o tandem.Object, value []byte) { w.hear(p, o, value) })
}

func (w *worker) play() {
	slices.SortFunc(w.players, func(a, b *player) int { return cmp.Compare(a.phase, b.phase) })
	var served time.Duration
	for start := w.now(); !w.stopping.Load(); start += frame {
		// Like a game, it drops the frames that it has fallen behind by.
		if behind := w.now() - start; behind > 2*frame {
			start += behind.Truncate(frame)
		}
		for i, p := range w.players {
			w.prefetch(i)
			now := w.now()
			for now < start+p.phase || now > served+time.Millisecond {
				w.fleet.serve(start + p.phase - now)
				now = w.now()
				served = now
			}
			if err := w.runFrame(p, now); err != nil {
				w.fail(fmt.Errorf("%s: %w", p.room.Self().Name(), cmp.Or(p.client.Err(), err)))
				return
			}
		}
		w.delivered.Store(w.counted)
	}
}

// prefetch hides that each of thousands of clients has left the cache by its next
// frame.
func (w *worker) prefetch(current int) {
	prefetch.Value(w.players[(current+2)%len(w.players)])
	next := w.players[(current+1)%len(w.players)]
	prefetch.Value(next.client)
	prefetch.Value(next.room)
	prefetch.Value(&next.value[0])
	if len(next.heard) > 0 {
		prefetch.Value(&next.heard[0])
	}
}

func (w *worker) runFrame(p *player, now time.Duration) error {
	w.known = false
	p.client.Poll()
	p.meter(now, time.Duration(w.from.Load()), w.Duration)
	err := p.write(now)
	p.client.Flush()
	return err
}

func (w *worker) hear(p *player, sender tandem.Object, value []byte) {
	if len(value) < stampSize {
		return
	}
	written := writtenAt(value)
	if !p.tallyOf(sender.ID()).add(&w.Config, time.Duration(w.from.Load()), written) {
		return
	}
	if !w.known {
		roomTime := p.room.Time()
		w.roomToRun, w.known = w.now()-roomTime, true
	}
	w.counted++
	w.ages.add(sender.StreamArrival() + w.roomToRun - written)
}
