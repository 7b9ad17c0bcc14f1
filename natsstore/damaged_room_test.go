package natsstore

import (
	"errors"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tandem/tandem/internal/cluster"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/store/storetest"
)

func TestARoomWhoseCheckpointHasLostItsChunksEnds(t *testing.T) {
	for _, askedFor := range []bool{false, true} {
		s, ctx := opened(t, Options{Data: t.TempDir()}), t.Context()
		var minutes atomic.Int64
		node := func(id lobby.NodeID) *cluster.Node {
			now := func() time.Duration { return time.Duration(minutes.Load()) * time.Minute }
			config := cluster.Config{Store: s, Now: now, Wall: time.Now, Warn: func(string, ...any) {}}
			n, err := cluster.Join(ctx, config, func() lobby.NodeID { return id }, lobby.NewDirectory(limits.Defaults(), rand.New(rand.NewPCG(1, 2)), lobby.Regions{}))
			storetest.Want(t, err, nil)
			t.Cleanup(n.Stop)
			return n
		}
		slot, notice := lobby.Slot{App: "a", Name: "dogs"}, cluster.Notice{Tags: []cluster.Tag{1}}
		notice.App.ID, notice.Listing.Name, notice.Listing.Code, notice.Listing.MaxPlayers = "a", "dogs", "ABCDEF", 4
		hold := node(1).Reserve(slot)
		storetest.Want(t, errors.Join(hold.Create(ctx, notice), hold.Park(ctx, notice, make([]byte, 200<<10))), nil)
		s.purge(chunks, jetstream.StreamPurgeRequest{})
		awaitUploads(t, s, 0)

		if next := node(2); askedFor {
			if _, err := next.Reserve(slot).Adopt(ctx); err == nil {
				t.Error("it was adopted")
			}
		} else {
			for ; minutes.Load() < 15; minutes.Add(1) {
				next.Tidy(ctx)
			}
		}
		records, _ := s.Keys(ctx, store.Directory, store.Key("room"))
		if checkpoints, _ := s.Keys(ctx, store.Checkpoints, ""); len(records)+len(checkpoints) > 0 {
			t.Errorf("asked for %v: %q and %q are left", askedFor, records, checkpoints)
		}
	}
}
