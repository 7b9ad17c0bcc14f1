package natsstore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/tandem/tandem/internal/store"
)

const (
	chunkSize = 512 << 10
	// minPayload holds a chunk in base64, as a leader sends it.
	minPayload = 768 << 10
	// maxUpload bounds the time from a first chunk to its head, so that a sweep can tell
	// when the head will never come.
	maxUpload = 5 * time.Minute
)

// maxInline is the largest value that is written inside its head. To replace a head, NATS
// may read all that its stream got since, so streams of large and lasting values stay small.
func maxInline(b store.Bucket) int {
	if b == store.Saves || b == store.Ghosts {
		return 2 << 10
	}
	return 128 << 10
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func (s *natsStore) chunkSubject(b store.Bucket, key string, upload uploadID, index int) string {
	return fmt.Sprintf("%s.%s.%s.%d.%s.%s", s.prefix, chunks, upload, index, b, key)
}

// putLarge writes the head last, so a value is seen whole or not at all.
func (s *natsStore) putLarge(ctx context.Context, b store.Bucket, key string, value []byte, expect store.Revision) (store.Revision, error) {
	ctx, cancel := context.WithTimeout(ctx, maxUpload)
	defer cancel()
	h := head{kind: chunked, upload: newUploadID(), size: uint32(len(value)), checksum: crc32.Checksum(value, castagnoli)}
	for i := 0; len(value) > 0; i++ {
		chunk := value[:min(len(value), chunkSize)]
		err := s.admit(reserve + len(value))
		if err == nil {
			// A second copy only replaces the first, so a chunk needs no id.
			_, _, err = s.publish(ctx, &nats.Msg{Subject: s.chunkSubject(b, key, h.upload, i), Data: chunk})
		}
		if err != nil {
			s.discard(h.upload)
			return 0, err
		}
		value = value[len(chunk):]
	}
	at, err := s.replace(ctx, b, key, h, expect)
	// After any other error the head may have been written, so the chunks are left to a sweep.
	if errors.Is(err, store.ErrConflict) {
		s.discard(h.upload)
	}
	return at.written(), err
}

// value returns what a head stands for, or store.ErrDamaged if chunks are missing or wrong.
func (s *natsStore) value(ctx context.Context, b store.Bucket, key string, h head) ([]byte, error) {
	if h.kind != chunked {
		return h.value, nil
	}
	var pieces [][]byte
	for left := int(h.size); left > 0; left -= chunkSize {
		chunk, err := s.chunk(ctx, s.chunkSubject(b, key, h.upload, len(pieces)))
		if err != nil {
			return nil, err
		}
		if len(chunk) != min(left, chunkSize) {
			return nil, store.ErrDamaged
		}
		pieces = append(pieces, chunk)
	}
	value := slices.Concat(pieces...)
	if crc32.Checksum(value, castagnoli) != h.checksum {
		return nil, store.ErrDamaged
	}
	return value, nil
}

// chunk takes any replica's copy, since a chunk never changes.
func (s *natsStore) chunk(ctx context.Context, subject string) ([]byte, error) {
	if found, _ := s.fromReplica(ctx, chunks, query{Last: subject}); len(found) > 0 {
		return found[0].Data, nil
	}
	m, err := s.fromLeader(ctx, chunks, query{Last: subject})
	return m.Data, err
}

// discard removes an upload's chunks. If that fails, a sweep does it.
func (s *natsStore) discard(upload uploadID) {
	if s.admit(reserveForDeletions) == nil {
		s.purge(chunks, jetstream.StreamPurgeRequest{Subject: s.under(chunks, upload.String())})
	}
}

// purge does not wait for an answer.
func (s *natsStore) purge(b store.Bucket, request jetstream.StreamPurgeRequest) {
	if data, err := json.Marshal(request); err == nil {
		_ = s.conn.PublishRequest("$JS.API.STREAM.PURGE."+s.stream(b), s.replies.inbox+"none", data)
	}
}
