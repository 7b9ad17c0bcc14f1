package natsstore

import (
	"context"
	"encoding/hex"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tandem/tandem/internal/store"
)

// sweepEvery outlasts any upload.
const sweepEvery = 2 * maxUpload

// An owner is the key that an upload was meant for.
type owner struct {
	bucket store.Bucket
	key    string
}

// startSweeping has chunks removed that no head names: those of a writer that died, and
// those of a large value that a small one replaced.
func (s *natsStore) startSweeping(ctx context.Context) (err error) {
	var old map[uploadID]owner
	if !s.Shared() {
		// Nobody is writing yet, so these can be judged at once.
		if old, err = s.uploads(ctx); err != nil {
			return err
		}
	}
	s.spawn(func() {
		for {
			var err error
			if old, err = s.sweep(s.life, old); err != nil && s.life.Err() == nil {
				s.log.Warn("could not look for unused chunks", "error", err)
			}
			select {
			case <-time.After(sweepEvery):
			case <-s.life.Done():
				return
			}
		}
	})
	return nil
}

// sweep removes those of the old uploads that no head names, and lists all for the next sweep.
func (s *natsStore) sweep(ctx context.Context, old map[uploadID]owner) (map[uploadID]owner, error) {
	for upload, owner := range old {
		if s.unused(ctx, upload, owner) {
			s.discard(upload)
		}
	}
	return s.uploads(ctx)
}

// unused is sure of a yes. A leader that has been cut off answers reads for some seconds,
// and may not know the newest head, but it does know one that is a whole sweep old.
func (s *natsStore) unused(ctx context.Context, upload uploadID, o owner) bool {
	h, _, err := s.head(ctx, o.bucket, o.key)
	return err == nil && h.upload != upload
}

func (s *natsStore) uploads(ctx context.Context) (map[uploadID]owner, error) {
	found := map[uploadID]owner{}
	return found, s.manage(ctx, func(ctx context.Context) error {
		stream, err := s.js.Stream(ctx, s.stream(chunks))
		if err != nil {
			return err
		}
		info, err := stream.Info(ctx, jetstream.WithSubjectFilter(s.under(chunks, "")))
		if err != nil {
			return err
		}
		for subject := range info.State.Subjects {
			if parts := strings.SplitN(subject, ".", 6); len(parts) == 6 {
				if id, err := hex.DecodeString(parts[2]); err == nil && len(id) == len(uploadID{}) {
					found[uploadID(id)] = owner{store.Bucket(parts[4]), parts[5]}
				}
			}
		}
		return nil
	})
}
