package natsstore

import (
	"context"
	"strconv"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/tandem/tandem/internal/store"
)

// The most that one request of a scan brings.
const (
	batchMessages = 4096
	batchBytes    = 4 << 20
)

// everything is the one filter that NATS need not match against each of a stream's subjects.
const everything = ">"

// newest returns the leader's last message that matches filter.
func (s *natsStore) newest(ctx context.Context, b store.Bucket, filter string) (message, error) {
	m, err := s.fromLeader(ctx, b, query{Last: filter})
	if err == nil && m.Sequence == 0 && filter == everything {
		// NATS looked only at the last sequence, which may be an expired marker's.
		return s.fromLeader(ctx, b, query{Last: s.under(b, "")})
	}
	return m, err
}

// scanAll visits the heads of the keys that start with prefix. Of two for a key, the later counts.
func (s *natsStore) scanAll(ctx context.Context, b store.Bucket, prefix string, visit func(message) error) error {
	filter := everything
	if prefix != "" {
		filter = s.under(b, prefix)
	}
	newest, err := s.newest(ctx, b, filter)
	if err != nil || newest.Sequence == 0 {
		return err
	}
	return s.scan(ctx, b, filter, 0, newest.Sequence, visit)
}

// scan visits, in order, the messages after a sequence that match filter, until it meets the
// stream's end, at or past goal. Stopping at goal would miss a key that was written again
// meanwhile. It needs no consumer, so no server holds anything that its death could lose.
func (s *natsStore) scan(ctx context.Context, b store.Bucket, filter string, after, goal sequence, visit func(message) error) error {
	for {
		batch, ended := s.fromReplica(ctx, b, query{Next: filter, From: after + 1, Batch: batchMessages, MaxBytes: batchBytes})
		if len(batch) == 0 {
			// The replica may be behind, or dead. Only the leader can say that there is no more.
			m, err := s.fromLeader(ctx, b, query{Next: filter, From: after + 1})
			if err != nil || m.Sequence == 0 {
				return err
			}
			batch, ended = append(batch, m), false
		}
		for _, m := range batch {
			if err := visit(m); err != nil {
				return err
			}
			after = m.Sequence
		}
		if ended && after >= goal {
			return nil
		}
	}
}

// fromReplica returns as much of a batch as some replica sends without a gap, and whether
// that reaches the end of the replica's stream.
func (s *natsStore) fromReplica(ctx context.Context, b store.Bucket, q query) (batch []message, ended bool) {
	inbox, err := s.conn.SubscribeSync(s.conn.NewInbox())
	if err != nil {
		return nil, false
	}
	defer inbox.Unsubscribe() //nolint:errcheck // It fails only on a closed connection.
	if s.conn.PublishRequest("$JS.API.DIRECT.GET."+s.stream(b), inbox.Subject, q.encode()) != nil {
		return nil, false
	}
	for previous := sequence(0); ctx.Err() == nil; {
		reply, err := inbox.NextMsg(resendAfter)
		if err != nil || number(reply, jetstream.LastSequenceHeader) != previous {
			break
		}
		if status(reply) != "" {
			return batch, status(reply) == statusEndOfBatch && reply.Header.Get("Nats-Num-Pending") == "0"
		}
		m := repeated(reply)
		if batch, previous = append(batch, m), m.Sequence; q.Batch == 0 {
			break
		}
	}
	return batch, false
}

// repeated reads a stored message from the form in which NATS sends it on.
func repeated(m *nats.Msg) message {
	return message{Subject: m.Header.Get(jetstream.SubjectHeader), Sequence: number(m, jetstream.SequenceHeader), Data: m.Data}
}

func number(m *nats.Msg, header string) sequence {
	n, _ := strconv.ParseUint(m.Header.Get(header), 10, 64)
	return sequence(n)
}
