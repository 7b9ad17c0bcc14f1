package natsstore

import (
	"context"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/store/storetest"
)

func opened(t testing.TB, options Options) *natsStore {
	t.Helper()
	s, err := open(t.Context(), options)
	storetest.Want(t, err, nil)
	t.Cleanup(func() { s.Close() })
	return s
}

func TestTheEmbeddedStorePassesTheSuite(t *testing.T) {
	s := opened(t, Options{Data: t.TempDir()})
	storetest.Run(t, s, s)
	if s.Shared() {
		t.Error("it says that it is shared")
	}
}

// awaitExpiry returns once NATS has no message for a key.
func awaitExpiry(ctx context.Context, s *natsStore, b store.Bucket, key string) error {
	for ; ; time.Sleep(20 * time.Millisecond) {
		if _, m, err := s.head(ctx, b, key); err != nil || m.Sequence == 0 {
			return err
		}
	}
}

// awaitUploads returns once NATS has the chunks of just this many values.
func awaitUploads(t *testing.T, s *natsStore, want int) {
	t.Helper()
	for began := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		uploads, err := s.uploads(t.Context())
		if err == nil && len(uploads) == want {
			return
		}
		if time.Since(began) > 10*time.Second {
			t.Fatalf("there are chunks of %d values, and not %d; error %v", len(uploads), want, err)
		}
	}
}
