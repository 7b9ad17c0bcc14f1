package load

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem"
)

// A worker runs the frames of some players, each at its own phase.
type worker struct {
	*run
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

func newWorkers(r *run, players []*player, count int) []*worker {
	workers := make([]*worker, min(count, len(players)))
	for i := range workers {
		workers[i] = &worker{run: r}
	}
	for i, p := range players {
		w := workers[i%len(workers)]
		w.players, w.slowest = append(w.players, p), max(w.slowest, p.client.Stats().RoundTrip)
		avatar.Handle(p.room, func(o tandem.Object, value []byte) { w.hear(p, o, value) })
	}
	for _, w := range workers {
		slices.SortFunc(w.players, func(a, b *player) int { return cmp.Compare(a.phase, b.phase) })
	}
	return workers
}

func (w *worker) play() {
	for start := w.now(); !w.stopping.Load(); start += frame {
		// Like a game, it drops the frames that it has fallen behind by.
		if behind := w.now() - start; behind > 2*frame {
			start += behind.Truncate(frame)
		}
		for _, p := range w.players {
			now := w.now()
			if wait := start + p.phase - now; wait > 0 {
				time.Sleep(wait)
				now = w.now()
			}
			if err := w.runFrame(p, now); err != nil {
				w.fail(fmt.Errorf("%s: %w", p.room.Self().Name(), cmp.Or(p.client.Err(), err)))
				return
			}
		}
		w.delivered.Store(w.counted)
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
