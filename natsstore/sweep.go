package natsstore

import (
	"context"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tandem/tandem/internal/store"
)

// sweepEvery outlasts any upload.
const sweepEvery = 2 * maxUpload

// startSweeping has chunks removed that no head names: those of a writer that died, and
// those of a large value that a small one replaced.
func (s *natsStore) startSweeping(ctx context.Context) (err error) {
	var old map[uploadID]store.Bucket
	if !s.Shared() {
		if err := s.finishRollups(ctx); err != nil {
			return err
		}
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
func (s *natsStore) sweep(ctx context.Context, old map[uploadID]store.Bucket) (map[uploadID]store.Bucket, error) {
	buckets := slices.Collect(maps.Values(old))
	for _, b := range store.Buckets {
		if !slices.Contains(buckets, b) {
			continue
		}
		err := s.scanAll(ctx, b, "", func(m message) error {
			h, err := parseHead(m.Data)
			delete(old, h.upload)
			return err // a head that cannot be read may name any upload
		})
		if err != nil {
			return nil, err
		}
	}
	for upload, b := range old {
		if slices.Contains(store.Buckets[:], b) { // a later version may have more buckets
			s.discard(upload)
		}
	}
	return s.uploads(ctx)
}

// finishRollups removes what the newest head of each bucket replaced, in case the process
// died between the two. Otherwise a value could outlast the marker of its deletion.
func (s *natsStore) finishRollups(ctx context.Context) error {
	for _, b := range store.Buckets {
		newest, err := s.fromLeader(ctx, b, query{Last: everything})
		if err != nil {
			return err
		}
		if newest.Sequence > 0 {
			s.purge(b, jetstream.StreamPurgeRequest{Subject: newest.Subject, Sequence: uint64(newest.Sequence)})
		}
	}
	return nil
}

// uploads lists those that have chunks, with the buckets that they were meant for.
func (s *natsStore) uploads(ctx context.Context) (map[uploadID]store.Bucket, error) {
	found := map[uploadID]store.Bucket{}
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
					found[uploadID(id)] = store.Bucket(parts[4])
				}
			}
		}
		return nil
	})
}
