package natsstore

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/tandem/tandem/internal/store"
)

const (
	// liveMessages is how many writes wait for a follower. More are dropped, and read later.
	liveMessages = 512
	// A follower checks this often that the newest write was not lost on its way.
	checkShared   = time.Second
	checkEmbedded = 15 * time.Second
)

// A follower hears each write as the stream's leader repeats it. That may lose messages,
// but a stream's sequences have no gaps, so it sees a loss and reads what it lacks.
type follower struct {
	store    *natsStore
	bucket   store.Bucket
	f        func(store.Entry)
	live     chan *nats.Msg
	catchUps chan chan error
	stop     context.CancelFunc
	stopped  chan struct{}

	last sequence
	// exact says that f knows the bucket just as it was at last.
	exact bool
	// checked is when f was last sure to know all. Markers may since have expired unseen.
	checked time.Time
	// keys has those that f takes to exist.
	keys map[string]struct{}
}

func (s *natsStore) Follow(ctx context.Context, b store.Bucket, f func(store.Entry)) (store.Follower, error) {
	life, stop := context.WithCancel(s.life)
	w := &follower{
		store: s, bucket: b, f: f, stop: stop,
		live:     make(chan *nats.Msg, liveMessages),
		catchUps: make(chan chan error),
		stopped:  make(chan struct{}),
		keys:     map[string]struct{}{},
	}
	subscription, err := s.conn.ChanSubscribe(s.told(b), w.live)
	if err != nil {
		stop()
		return nil, err
	}
	end := func() {
		stop()
		_ = subscription.Unsubscribe()
		close(w.stopped)
	}
	if err = w.check(ctx); err == nil && !s.spawn(func() { defer end(); w.run(life) }) {
		err = errClosed
	}
	if err != nil {
		end()
		return nil, err
	}
	return w, nil
}

func (w *follower) CatchUp(ctx context.Context) error {
	done := make(chan error, 1)
	for asking := w.catchUps; ; {
		select {
		case asking <- done:
			asking = nil
		case err := <-done:
			return err
		case <-w.stopped:
			return errors.New("the follower has stopped")
		case <-ctx.Done():
			return gaveUp(ctx, errNoLeader)
		}
	}
}

func (w *follower) Stop() {
	w.stop()
	<-w.stopped
}

func (w *follower) run(ctx context.Context) {
	every := checkEmbedded
	if w.store.Shared() {
		every = checkShared
	}
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for {
		var waiting []chan error
		select {
		case m := <-w.live:
			if w.hear(ctx, m); w.exact {
				continue
			}
		case done := <-w.catchUps:
			waiting = append(waiting, done)
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
		// One check serves all who asked before it began.
		for more := true; more; {
			select {
			case done := <-w.catchUps:
				waiting = append(waiting, done)
			default:
				more = false
			}
		}
		err := w.check(ctx)
		for _, done := range waiting {
			done <- err
		}
		ticker.Reset(every)
	}
}

func (w *follower) hear(ctx context.Context, live *nats.Msg) {
	if m := repeated(live); m.Sequence > w.last {
		if !w.exact || m.Sequence != w.last+1 || w.tell(ctx, m) != nil {
			w.exact = false
		}
	}
}

func (w *follower) hearWaiting(ctx context.Context) {
	for range len(w.live) {
		w.hear(ctx, <-w.live)
	}
}

// check returns once f knows all that the leader had when it was called.
func (w *follower) check(ctx context.Context) error {
	s, began := w.store, time.Now()
	w.hearWaiting(ctx)
	// If nothing is new, this is the only round trip.
	newer, err := s.fromLeader(ctx, w.bucket, query{Next: everything, From: w.last + 1})
	if newer.Sequence > 0 {
		newer, err = s.newest(ctx, w.bucket, everything)
	}
	if err != nil {
		return err
	}
	if w.hearWaiting(ctx); !w.exact || w.last < newer.Sequence {
		err = w.read(ctx, w.last, newer.Sequence, nil)
	}
	// The wall clock counts too, for the monotonic one stands still in a suspended machine.
	away := max(time.Since(w.checked), time.Since(w.checked.Round(0)))
	if err == nil && !w.checked.IsZero() && away > s.markerLife/2 {
		err = w.reconcile(ctx)
	}
	if err == nil {
		w.checked = began
	}
	return err
}

// read tells f what is new of the messages after a sequence, and adds all their keys to seen.
func (w *follower) read(ctx context.Context, after, goal sequence, seen map[string]bool) error {
	w.exact = true
	err := w.store.scan(ctx, w.bucket, everything, after, goal, func(m message) error {
		if seen != nil {
			seen[w.store.keyOf(w.bucket, m.Subject)] = true
		}
		if m.Sequence <= w.last {
			return nil
		}
		return w.tell(ctx, m)
	})
	if err != nil || !w.exact {
		// What replaced a large value under the scan may lie past its end.
		if w.exact = false; err == nil {
			return w.read(ctx, w.last, w.last+1, seen)
		}
	}
	return err
}

// reconcile tells f of the keys that are gone with no marker left to say so.
func (w *follower) reconcile(ctx context.Context) error {
	seen := make(map[string]bool, len(w.keys))
	if err := w.read(ctx, 0, w.last, seen); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(w.keys)) {
		if !seen[key] {
			delete(w.keys, key)
			w.f(store.Entry{Key: key, Revision: w.last.deleted(), Deleted: true})
		}
	}
	return nil
}

func (w *follower) tell(ctx context.Context, m message) error {
	entry := store.Entry{Key: w.store.keyOf(w.bucket, m.Subject), Revision: m.Sequence.written()}
	h, err := parseHead(m.Data)
	if err != nil {
		// It is told as empty. Whoever took it for absent would sweep away what it names.
		w.store.log.Error("a stored value cannot be read", "bucket", w.bucket, "key", entry.Key, "error", err)
	}
	if entry.Value, err = w.store.value(ctx, w.bucket, entry.Key, h); errors.Is(err, store.ErrDamaged) {
		// A later write has removed the chunks, and is told instead.
		w.last, w.exact = m.Sequence, false
		return nil
	} else if err != nil {
		return err
	}
	w.last = m.Sequence
	if h.kind != deleted {
		w.keys[entry.Key] = struct{}{}
		w.f(entry)
	} else if _, known := w.keys[entry.Key]; known || !w.checked.IsZero() {
		delete(w.keys, entry.Key)
		w.f(store.Entry{Key: entry.Key, Revision: m.Sequence.deleted(), Deleted: true})
	}
	return nil
}
