package natsstore

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/tandem/tandem/internal/store"
)

// markerLife is how long NATS keeps the head that says a key is deleted.
const markerLife = 5 * time.Minute

var errUnsure = errors.New("NATS did not answer a write, and the key has changed since")

func (s *natsStore) Put(ctx context.Context, b store.Bucket, key string, value []byte, expect store.Revision) (store.Revision, error) {
	if err := checkKey(key); err != nil {
		return 0, err
	}
	if len(value) > store.MaxValue {
		return 0, fmt.Errorf("the value has %d bytes, and the store takes %d", len(value), store.MaxValue)
	}
	if err := s.admit(reserve + len(value)); err != nil {
		return 0, err
	}
	if err := s.embedded.checkBudget(b); err != nil {
		return 0, err
	}
	if len(value) > maxInline(b) {
		return s.putLarge(ctx, b, key, value, expect)
	}
	if expect != store.Any && expect%2 == 1 {
		return 0, store.ErrConflict
	}
	h := head{value: value}
	at, err := s.writeHead(ctx, b, key, h, expect)
	if expect == store.Absent && errors.Is(err, store.ErrConflict) {
		// What is in the way may be only a deletion's marker.
		at, err = s.replace(ctx, b, key, h, expect)
	}
	return at.written(), err
}

func (s *natsStore) Delete(ctx context.Context, b store.Bucket, key string, expect store.Revision) error {
	if err := checkKey(key); err != nil {
		return err
	}
	if err := s.admit(reserveForDeletions); err != nil {
		return err
	}
	_, err := s.replace(ctx, b, key, head{kind: deleted}, expect)
	return err
}

// replace reads a key's head, and writes h over just that one. So it knows which chunks
// are no longer needed.
func (s *natsStore) replace(ctx context.Context, b store.Bucket, key string, h head, expect store.Revision) (sequence, error) {
	for {
		old, m, err := s.head(ctx, b, key)
		if err != nil && !errors.Is(err, store.ErrDamaged) {
			return 0, err
		}
		present := m.Sequence.written()
		if old.kind == deleted {
			present = store.Absent
		}
		if expect != store.Any && expect != present {
			return 0, store.ErrConflict
		}
		if h.kind == deleted && old.kind == deleted {
			return 0, nil
		}
		at, err := s.writeHead(ctx, b, key, h, m.Sequence.written())
		if err == nil && old.kind == chunked {
			s.discard(old.upload)
		}
		if !errors.Is(err, store.ErrConflict) {
			return at, err
		}
	}
}

// writeHead writes h if the key's message, marker or not, is the one expected.
func (s *natsStore) writeHead(ctx context.Context, b store.Bucket, key string, h head, expect store.Revision) (sequence, error) {
	m := &nats.Msg{Subject: s.subject(b, key), Data: h.encode(), Header: nats.Header{}}
	if expect != store.Absent {
		m.Header.Set(jetstream.MsgRollup, jetstream.MsgRollupSubject)
	}
	var id string
	if s.Shared() { // nothing is sent twice to the embedded server
		id = s.id + strconv.FormatUint(s.writes.Add(1), 36) + "."
		m.Header.Set(jetstream.MsgIDHeader, id)
	}
	if expect != store.Any {
		m.Header.Set(jetstream.ExpectedLastSubjSeqHeader, strconv.FormatUint(uint64(expect/2), 10))
	}
	if h.kind == deleted {
		m.Header.Set(jetstream.MsgTTLHeader, s.markerLife.String())
	}
	at, repeated, err := s.publish(ctx, m)
	if codeOf(err) != codeWrongSequence {
		return at, err
	}
	if !repeated {
		return 0, store.ErrConflict
	}
	// A replicated stream looks for the id before it compares sequences. Any other does it
	// the other way round, so the conflict may be with this write's own first copy.
	switch last, err := s.fromLeader(ctx, b, query{Last: m.Subject}); {
	case err != nil:
		return 0, err
	case bytes.Contains(last.Header, []byte(id)):
		return last.Sequence, nil
	case s.replicas == 1:
		return 0, errUnsure
	}
	return 0, store.ErrConflict
}

// publish returns once a stream has stored m.
func (s *natsStore) publish(ctx context.Context, m *nats.Msg) (at sequence, repeated bool, err error) {
	var once context.Context
	if s.embedded != nil {
		once = s.embedded.health()
	}
	repeated, err = s.request(ctx, m, once, func(data []byte) error {
		var ack struct {
			Sequence sequence            `json:"seq"`
			Error    *jetstream.APIError `json:"error"`
		}
		if err := json.Unmarshal(data, &ack); err != nil {
			return err
		}
		if ack.Error != nil {
			return ack.Error
		}
		at = ack.Sequence
		return nil
	})
	if isFull(err) && !repeated {
		err = fmt.Errorf("%w: %w", store.ErrFull, err)
	}
	return at, repeated, err
}

// admit readies the embedded store for a write, unless its disk has fewer bytes free than these.
func (s *natsStore) admit(bytes int) error {
	if s.embedded == nil {
		return nil
	}
	if err := s.embedded.checkRoom(uint64(bytes)); err != nil || s.embedded.health().Err() == nil {
		return err
	}
	// The reads of finishRollups also wait for the client to connect again.
	return s.embedded.restart(func() error { return s.finishRollups(s.life) })
}
