// Package natsstore keeps a server's saves, scores and running rooms in NATS JetStream:
// in a folder, with NATS inside the process, or in an outside cluster that many nodes share.
//
//	kept, err := natsstore.Open(ctx, natsstore.Options{Data: "tandem-data"})
//	...
//	defer kept.Close()
//	srv, err := server.Start(server.Options{Data: "tandem-data", Store: kept})
//
// docs/storage.md has the layout, and what an outside NATS needs.
package natsstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/store"
)

// Options say where the store is. Either URL or Data is needed.
type Options struct {
	// URL lists outside NATS servers, with commas between them. It may hold a user and a
	// password, or a token. Without it, NATS runs inside this process and opens no port.
	URL string
	// Data is the server's data folder. The embedded store lives in its folder "store".
	Data string
	// Budget is the bytes in the embedded store at which saves and scores are refused. Zero is 16 GiB.
	Budget int64

	// Credentials is the path of a NATS .creds file, or of a file with a user's nkey seed.
	Credentials string
	// CA is the path of the PEM certificates that vouch for the NATS servers, if the
	// system's do not. Cert and Key are those of this client's certificate, if one is asked for.
	CA, Cert, Key string

	// Replicas is how many NATS servers keep each value. It counts only when the store is
	// first made. Zero is 3 on a cluster of three or more, and else 1.
	Replicas int
	// Prefix starts the names of all streams and subjects, so that deployments can share
	// a NATS. The default is "tandem".
	Prefix string
	// Log, if set, is told what an operator should know.
	Log *slog.Logger
}

// ErrInUse is wrapped by Open's error if another process has the embedded store open.
var ErrInUse = errors.New("another process has it open")

var errClosed = errors.New("the store is closed")

// A Store is a value for server.Options.Store.
type Store interface {
	plug.Store
	// Close comes after the server's.
	Close() error
}

var _ store.Store = (*natsStore)(nil)

type natsStore struct {
	plug.IsStore
	prefix   string
	log      *slog.Logger
	embedded *embedded // nil with an outside NATS
	conn     *nats.Conn
	js       jetstream.JetStream
	replies  replies

	complaints complaints
	// markerLife is how long a deletion stays in its stream.
	markerLife time.Duration
	replicas   int

	id     string // random, so that ids of writes differ among nodes
	writes atomic.Uint64

	life    context.Context
	end     context.CancelCauseFunc
	closing sync.RWMutex
	running sync.WaitGroup
}

// Open opens the store, and makes it if it is new. It waits for an outside cluster to have
// a leader, for as long as ctx allows or half a minute. After that, ctx has no effect.
func Open(ctx context.Context, options Options) (Store, error) {
	s, err := open(ctx, options)
	if err != nil {
		return nil, err
	}
	return s, nil
}

func open(ctx context.Context, options Options) (_ *natsStore, err error) {
	s := &natsStore{
		prefix:     cmp.Or(options.Prefix, "tandem"),
		log:        cmp.Or(options.Log, slog.New(slog.DiscardHandler)),
		markerLife: markerLife,
		id:         newUploadID().String(),
	}
	switch {
	case len(s.prefix) > 64 || strings.Contains(s.prefix, ".") || !isKey(s.prefix):
		return nil, fmt.Errorf("the NATS prefix %q must be at most 64 letters, digits, '-' and '_'", s.prefix)
	case options.Replicas < 0 || options.Replicas > 5:
		return nil, fmt.Errorf("NATS keeps 1 to 5 replicas, and not %d", options.Replicas)
	case options.URL == "" && options.Data == "":
		return nil, errors.New("the store needs a data folder, or the URL of a NATS server")
	case options.URL == "" && options.Replicas > 1:
		return nil, fmt.Errorf("the embedded store has one replica; %d need the URL of a NATS cluster", options.Replicas)
	}
	s.life, s.end = context.WithCancelCause(context.Background())
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	// NATS answers nothing to a request that it forbids, and says so apart from it.
	ctx, deny := context.WithCancelCause(ctx)
	defer deny(nil)
	if err := s.connect(options, deny); err != nil {
		return nil, err
	}
	if err = s.tryRights(); err == nil {
		err = s.openStreams(ctx, options)
	}
	if err == nil {
		err = s.startSweeping(ctx)
	}
	for _, cause := range []error{err, context.Cause(ctx)} {
		if errors.Is(cause, nats.ErrPermissionViolation) {
			return nil, fmt.Errorf("%w; let this NATS user publish and subscribe to %s.>, $JS.API.> and _INBOX.>", cause, s.prefix)
		}
	}
	return s, err
}

// spawn runs f, and has Close wait for it. It reports false if the store is closed.
func (s *natsStore) spawn(f func()) bool {
	s.closing.RLock()
	defer s.closing.RUnlock()
	if s.life.Err() != nil {
		return false
	}
	s.running.Go(f)
	return true
}

func (s *natsStore) Shared() bool { return s.embedded == nil }

func (s *natsStore) Close() error {
	s.closing.Lock()
	s.end(errClosed)
	s.closing.Unlock()
	s.running.Wait()
	if s.conn != nil {
		s.conn.Close()
	}
	if s.embedded != nil {
		return s.embedded.close()
	}
	return nil
}
