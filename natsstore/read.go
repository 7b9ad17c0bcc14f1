package natsstore

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/tandem/tandem/internal/store"
)

// A message is what a stream holds. The zero one stands for none.
type message struct {
	Subject  string   `json:"subject"`
	Sequence sequence `json:"seq"`
	Header   []byte   `json:"hdrs"`
	Data     []byte   `json:"data"`
}

// A query is JetStream's request for messages.
type query struct {
	Last     string   `json:"last_by_subj,omitempty"`
	Next     string   `json:"next_by_subj,omitempty"`
	From     sequence `json:"seq,omitempty"`
	Batch    int      `json:"batch,omitempty"`
	MaxBytes int      `json:"max_bytes,omitempty"`
}

func (q query) encode() []byte {
	data, _ := json.Marshal(q) // strings and numbers cannot fail
	return data
}

// fromLeader asks the stream's leader. The jetstream package would ask any replica.
func (s *natsStore) fromLeader(ctx context.Context, b store.Bucket, q query) (found message, err error) {
	request := &nats.Msg{Subject: "$JS.API.STREAM.MSG.GET." + s.stream(b), Data: q.encode()}
	_, err = s.request(ctx, request, nil, func(data []byte) error {
		var reply struct {
			Message message             `json:"message"`
			Error   *jetstream.APIError `json:"error"`
		}
		if err := json.Unmarshal(data, &reply); err != nil {
			return err
		}
		switch found = reply.Message; {
		case reply.Error == nil || reply.Error.ErrorCode == codeNoMessage:
			return nil
		case reply.Error.ErrorCode == jetstream.JSErrCodeStreamNotFound:
			// A server that is starting says so of streams that it has yet to load.
			return errors.Join(errNoLeader, reply.Error)
		}
		return reply.Error
	})
	return found, err
}

// head returns a key's head. A key with no message reads as deleted.
func (s *natsStore) head(ctx context.Context, b store.Bucket, key string) (head, message, error) {
	m, err := s.fromLeader(ctx, b, query{Last: s.subject(b, key)})
	if err != nil || m.Sequence == 0 {
		return head{kind: deleted}, m, err
	}
	h, err := parseHead(m.Data)
	return h, m, err
}

func (s *natsStore) Get(ctx context.Context, b store.Bucket, key string) (store.Entry, error) {
	if err := checkKey(key); err != nil {
		return store.Entry{}, err
	}
	for tried := sequence(0); ; {
		h, m, err := s.head(ctx, b, key)
		switch {
		case err != nil:
			return store.Entry{}, err
		case h.kind == deleted:
			return store.Entry{}, store.ErrNotFound
		case m.Sequence == tried:
			return store.Entry{}, store.ErrDamaged
		}
		value, err := s.value(ctx, b, key, h)
		if err == nil {
			return store.Entry{Key: key, Value: value, Revision: m.Sequence.written()}, nil
		}
		if !errors.Is(err, store.ErrDamaged) {
			return store.Entry{}, err
		}
		// A writer has removed the chunks, if the key has a new head.
		tried = m.Sequence
	}
}

func (s *natsStore) Keys(ctx context.Context, b store.Bucket, prefix string) ([]string, error) {
	if err := checkKey(prefix); err != nil && prefix != "" {
		return nil, err
	}
	keys := map[string]bool{}
	err := s.scanAll(ctx, b, prefix, func(m message) error {
		key := s.keyOf(b, m.Subject)
		keys[key] = true
		if h, _ := parseHead(m.Data); h.kind == deleted {
			delete(keys, key)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(keys)), nil
}
