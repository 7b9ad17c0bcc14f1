package natsstore

import (
	"bytes"
	"context"
	"io"
	"net"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/natstest"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/store/storetest"
)

// A link stands between a node and NATS.
type link struct {
	// While cut, each connection ends at the next thing that NATS says, which is lost.
	cut atomic.Bool
	// If loseAck is set, that happens once, at a write's acknowledgement.
	loseAck atomic.Bool
}

type cutWriter struct {
	io.Writer
	link *link
}

func (w cutWriter) Write(data []byte) (int, error) {
	if w.link.cut.Load() || bytes.Contains(data, []byte(`"seq":`)) && w.link.loseAck.Swap(false) {
		return 0, net.ErrClosed
	}
	return w.Writer.Write(data)
}

// twoNodes returns a node that reaches NATS directly, and one that does so by a link.
func twoNodes(t *testing.T) (near, far *natsStore, l *link) {
	url, l := natstest.Start(t, natstest.Options{Servers: 1}).URL(), new(link)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	storetest.Want(t, err, nil)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for node, err := listener.Accept(); err == nil; node, err = listener.Accept() {
			go func() {
				defer node.Close()
				if nats, err := net.Dial("tcp", strings.TrimPrefix(url, "nats://")); err == nil {
					go func() { _, _ = io.Copy(nats, node); nats.Close() }()
					_, _ = io.Copy(cutWriter{node, l}, nats)
				}
			}()
		}
	}()
	return opened(t, Options{URL: url}), opened(t, Options{URL: listener.Addr().String()}), l
}

func TestAWriteWhoseAnswerIsLostIsStoredOnceAndIsNoConflict(t *testing.T) {
	t.Parallel()
	near, far, link := twoNodes(t)
	key := store.Key("ada")
	link.loseAck.Store(true)
	revision := storetest.Put(t, far, store.Scores, key, []byte("59.9"), store.Absent)
	storetest.Holds(t, near, store.Scores, key, []byte("59.9"), sequence(1).written())
	if lost := !link.loseAck.Load(); revision != sequence(1).written() || !lost {
		t.Errorf("the writer was told revision %d; an answer was lost: %v", revision, lost)
	}
}

func TestAFollowerThatWasCutOffLearnsOfDeletionsWhoseMarkersAreGone(t *testing.T) {
	t.Parallel()
	const bucket = store.Directory
	near, far, link := twoNodes(t)
	near.markerLife, far.markerLife = time.Second, time.Second
	for _, room := range []string{"stays", "ends", "changes", "ends too"} {
		storetest.Put(t, near, bucket, store.Key(room), nil, store.Absent)
	}
	mirror := storetest.Follow(t, far, bucket)

	link.cut.Store(true)
	storetest.Put(t, near, bucket, store.Key("changes"), []byte("new"), store.Any)
	for _, room := range []string{"ends", "ends too"} {
		storetest.Want(t, near.Delete(t.Context(), bucket, store.Key(room), store.Any), nil)
	}
	hurried, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	storetest.Want(t, mirror.CatchUp(hurried), context.DeadlineExceeded)
	storetest.Want(t, awaitExpiry(t.Context(), near, bucket, store.Key("ends too")), nil)

	link.cut.Store(false)
	for len(mirror.Entries()) > 2 {
		<-mirror.Told
	}
	mirror.Matches(t, near, bucket)
	storetest.Follow(t, near, bucket).Matches(t, near, bucket)
}

func TestASlowFollowerMissesNoKey(t *testing.T) {
	t.Parallel()
	s, told := opened(t, Options{Data: t.TempDir()}), 0
	var stalled sync.Mutex
	follower, err := s.Follow(t.Context(), store.Scores, func(store.Entry) {
		stalled.Lock()
		defer stalled.Unlock()
		told++
	})
	storetest.Want(t, err, nil)
	stalled.Lock()
	for i := range liveMessages + 50 {
		storetest.Put(t, s, store.Scores, store.Key(strconv.Itoa(i)), nil, store.Absent)
	}
	stalled.Unlock()
	if err := follower.CatchUp(t.Context()); err != nil || told != liveMessages+50 {
		t.Errorf("it was told of %d, error %v", told, err)
	}
}

func TestAnOutsideServerAtItsLimitSaysThatItIsFull(t *testing.T) {
	t.Parallel()
	const limited = "accounts { game { jetstream { max_file: 1MB }, users: [{user: ada}] } }\nno_auth_user: ada"
	s := opened(t, Options{URL: natstest.Start(t, natstest.Options{Servers: 1, Config: limited}).URL()})
	_, err := s.Put(t.Context(), store.Saves, store.Key("slot"), make([]byte, 2<<20), store.Any)
	storetest.Want(t, err, store.ErrFull)
	awaitUploads(t, s, 0)
	storetest.Put(t, s, store.Saves, store.Key("slot"), make([]byte, 1<<19), store.Any)
}
