package natsstore

import (
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/natstest"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/store/storetest"
)

// openedTogether opens a store at each of three servers at once, as nodes do at a first start.
func openedTogether(t *testing.T, cluster *natstest.Cluster) (nodes [3]*natsStore) {
	t.Helper()
	var errs [3]error
	var opening sync.WaitGroup
	for i := range nodes {
		opening.Go(func() {
			if nodes[i], errs[i] = open(t.Context(), Options{URL: cluster.URL(i)}); errs[i] == nil {
				t.Cleanup(func() { nodes[i].Close() })
			}
		})
	}
	opening.Wait()
	for i, s := range nodes {
		if errs[i] != nil || s.replicas != 3 || !s.Shared() {
			t.Fatalf("node %d has no shared store of three replicas: %v", i, errs[i])
		}
	}
	return nodes
}

func TestAClusterPassesTheSuite(t *testing.T) {
	natstest.SkipUnlessAsked(t)
	t.Parallel()
	nodes := openedTogether(t, natstest.Start(t, natstest.Options{}))
	storetest.Run(t, nodes[0], nodes[1])
}

// A counter adds to a key that is its alone, so any conflict is a false one.
type counter struct {
	key      string
	count    atomic.Int64
	revision store.Revision
	stalled  time.Duration
}

func (c *counter) value(size int) []byte {
	return fmt.Appendf(make([]byte, size), "%d", c.count.Load())
}

func TestKillingTheLeaderLosesNoWriteAndMakesNoFalseConflict(t *testing.T) {
	natstest.SkipUnlessAsked(t)
	t.Parallel()
	const bucket = store.Scores
	cluster := natstest.Start(t, natstest.Options{Processes: true})
	nodes := openedTogether(t, cluster)
	var mirrors []*storetest.Mirror
	for _, s := range nodes {
		mirrors = append(mirrors, storetest.Follow(t, s, bucket))
	}

	sizes := []int{0, 0, 0, 1000, 1000, 1000, chunkSize + 1}
	counters := make([]counter, len(sizes))
	var writers sync.WaitGroup
	var done atomic.Bool
	stop := func() { done.Store(true); writers.Wait() }
	defer stop()
	for i := range counters {
		c := &counters[i]
		c.key = store.Key(strconv.Itoa(i))
		writers.Go(func() {
			for !done.Load() {
				c.count.Add(1)
				began := time.Now()
				revision, err := nodes[i%3].Put(t.Context(), bucket, c.key, c.value(sizes[i]), c.revision)
				if err != nil {
					t.Errorf("writer %d: %v", i, err)
					return
				}
				c.revision, c.stalled = revision, max(c.stalled, time.Since(began))
			}
		})
	}
	// Each writer gets on, and each follower hears of it without being asked to.
	progress := func() {
		for i := range counters {
			for goal := counters[i].count.Load() + 5; counters[i].count.Load() < goal && !t.Failed(); {
				<-time.After(5 * time.Millisecond)
			}
		}
		for _, m := range mirrors {
			for i := 0; i < 2 && !t.Failed(); i++ {
				<-m.Told
			}
		}
	}
	progress()
	for range kills(2) {
		cluster.AwaitReplicas("tandem_saves")
		cluster.AwaitReplicas("tandem_chunks")
		leader := cluster.Leader("tandem_saves")
		cluster.Kill(leader)
		progress()
		cluster.Start(leader)
	}
	stop()

	var writes int64
	for i := range counters {
		c := &counters[i]
		storetest.Holds(t, nodes[0], bucket, c.key, c.value(sizes[i]), c.revision)
		writes += c.count.Load()
		t.Logf("writer %d wrote %d times, and waited at most %v", i, c.count.Load(), c.stalled)
	}
	last, err := nodes[0].fromLeader(t.Context(), bucket, query{Last: nodes[0].under(bucket, "")})
	if err != nil || int64(last.Sequence) != writes {
		t.Errorf("%d writes were stored as %d, error %v", writes, last.Sequence, err)
	}
	for _, m := range mirrors {
		storetest.Want(t, m.CatchUp(t.Context()), nil)
		m.Matches(t, nodes[0], bucket)
	}
}

func TestKillingEveryServerLosesNoValueAndRevivesNone(t *testing.T) {
	natstest.SkipUnlessAsked(t)
	t.Parallel()
	cluster := natstest.Start(t, natstest.Options{Processes: true})
	s, kept, gone, value := openedTogether(t, cluster)[0], store.Key("kept"), store.Key("gone"), storetest.Noise(1, 1<<20)
	s.markerLife = time.Second
	mirror, revision := storetest.Follow(t, s, store.Saves), storetest.Put(t, s, store.Saves, kept, value, store.Absent)
	for range 3 {
		storetest.Put(t, s, store.Saves, gone, nil, store.Any)
	}
	storetest.Want(t, s.Delete(t.Context(), store.Saves, gone, store.Any), nil)
	storetest.Want(t, awaitExpiry(t.Context(), s, store.Saves, gone), nil)

	for _, step := range []func(int){cluster.Kill, cluster.Start} {
		for server := range 3 {
			step(server)
		}
	}
	storetest.Holds(t, s, store.Saves, kept, value, revision)
	_, err := s.Get(t.Context(), store.Saves, gone)
	storetest.Want(t, err, store.ErrNotFound)
	storetest.Put(t, s, store.Saves, gone, nil, store.Absent)
	storetest.Want(t, mirror.CatchUp(t.Context()), nil)
	mirror.Matches(t, s, store.Saves)
}
