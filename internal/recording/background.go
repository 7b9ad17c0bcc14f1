package recording

import (
	"errors"
	"io"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/room"
)

const (
	// The queue takes a block while it has fewer blocks and bytes than these.
	mostQueuedBlocks = 256
	mostQueuedBytes  = 16 << 20
	// quietFlush seals the open block of a room in which nothing more happens.
	quietFlush = blockAge + time.Second
)

var errBehind = errors.New("writing could not keep up with the room")

// Background returns an Observer that never waits for out: a goroutine compresses
// and writes, and calls done after its last write. If it falls too far behind, or
// a write fails, the recording ends there.
func Background(out io.Writer, about About, done func(error)) room.Observer {
	b := &background{queue: make(chan block, mostQueuedBlocks)}
	b.recorder.emit = b.enqueue
	go func() {
		e := &encoder{out: out, about: about}
		b.drain(e)
		b.abandon()
		done(e.err)
	}()
	return b
}

type background struct {
	// queue is closed when it overflows.
	queue chan block

	// mu is never held during a write or compression.
	mu          sync.Mutex
	recorder    recorder
	queuedBytes int
}

// enqueue is called with mu held.
func (b *background) enqueue(sealed block) bool {
	if len(b.queue) == cap(b.queue) || b.queuedBytes >= mostQueuedBytes {
		close(b.queue)
		return false
	}
	b.queuedBytes += len(sealed.body)
	b.queue <- sealed
	return true
}

func (b *background) drain(e *encoder) {
	quiet := time.NewTimer(quietFlush)
	defer quiet.Stop()
	for {
		select {
		case next, ok := <-b.queue:
			if !ok {
				e.giveUp(errBehind)
				return
			}
			b.mu.Lock()
			b.queuedBytes -= len(next.body)
			b.mu.Unlock()
			if !e.write(next) {
				return
			}
		case <-quiet.C:
			b.mu.Lock()
			b.recorder.seal()
			b.mu.Unlock()
		}
		quiet.Reset(quietFlush)
	}
}

// abandon lets go of the blocks, since the room may live on for long.
func (b *background) abandon() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.recorder, b.queue = recorder{ended: true}, nil
}

func (b *background) Snapshot(at time.Duration, state *room.State) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.recorder.Snapshot(at, state)
}

func (b *background) Commit(at time.Duration, state *room.State, changes []room.Change) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.recorder.Commit(at, state, changes)
}

func (b *background) Stream(at time.Duration, state *room.State, object *room.Object) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.recorder.Stream(at, state, object)
}

func (b *background) Cast(at time.Duration, state *room.State, message *room.Sent) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.recorder.Cast(at, state, message)
}

func (b *background) End(at time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.recorder.End(at)
}
