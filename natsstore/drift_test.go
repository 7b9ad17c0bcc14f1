package natsstore

import (
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tandem/tandem/internal/natstest"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/store/storetest"
)

func TestAStreamThatWasEditedToLoseDataIsRefused(t *testing.T) {
	t.Parallel()
	options := Options{URL: natstest.Start(t, natstest.Options{Servers: 1}).URL()}
	s := opened(t, options)
	edit := func(change func(*jetstream.StreamConfig)) {
		config := s.streamConfig(store.Bans)
		change(&config)
		_, err := s.js.UpdateStream(t.Context(), config)
		storetest.Want(t, err, nil)
	}
	for setting, change := range map[string]func(*jetstream.StreamConfig){
		"max_age":              func(c *jetstream.StreamConfig) { c.MaxAge = time.Hour },
		"max_bytes":            func(c *jetstream.StreamConfig) { c.MaxBytes = 1 << 20 },
		"max_msgs":             func(c *jetstream.StreamConfig) { c.MaxMsgs = 10 },
		"max_msgs_per_subject": func(c *jetstream.StreamConfig) { c.MaxMsgsPerSubject = 1 },
		"duplicate_window":     func(c *jetstream.StreamConfig) { c.Duplicates = time.Second },
		"allow_rollup_hdrs":    func(c *jetstream.StreamConfig) { c.AllowRollup = false },
		"republish":            func(c *jetstream.StreamConfig) { c.RePublish = nil },
	} {
		edit(change)
		refused(t, options, "tandem_bans: its "+setting+" was changed")
	}

	// A limit that refuses what is new is a full disk.
	edit(func(c *jetstream.StreamConfig) { c.MaxBytes, c.Discard = 1000, jetstream.DiscardNew })
	_, err := opened(t, options).Put(t.Context(), store.Bans, store.Key("long"), make([]byte, 2000), store.Any)
	storetest.Want(t, err, store.ErrFull)
}

func TestLargeValuesAreNotRepeatedForFollowersThatNoNodeHas(t *testing.T) {
	s := &natsStore{prefix: "tandem"}
	for _, b := range store.Buckets {
		large := b == store.Checkpoints || b == store.Saves || b == store.Ghosts
		if repeated := s.streamConfig(b).RePublish != nil; repeated == large {
			t.Errorf("%s is repeated: %t", b, repeated)
		}
	}
}

func TestNATSKeepsHeadsInSmallBlocks(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s, value := opened(t, Options{Data: data}), make([]byte, 30<<10)
	for i := range 200 {
		storetest.Put(t, s, store.Checkpoints, store.Key(strconv.Itoa(i)), value, store.Absent)
	}
	blocks := sure(filepath.Glob(filepath.Join(data, "store", "jetstream", "*", "streams", s.stream(store.Checkpoints), "msgs", "*.blk")))
	if len(blocks) != 2 {
		t.Errorf("6 MiB are in %d blocks, want 2", len(blocks))
	}
}
