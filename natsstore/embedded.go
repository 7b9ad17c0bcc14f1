package natsstore

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync"
	"sync/atomic"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/tandem/tandem/internal/store"
)

// After one failed write, a NATS stream takes no more until its server restarts. So writes
// are refused while this much of the disk is still free, which leaves NATS room to compact
// a block and to save its index. Deletions, which make room, go on for longer.
const (
	reserve             = 32 << 20
	reserveForDeletions = 1 << 20
)

// embedded is a NATS server inside this process.
type embedded struct {
	folder string
	log    *slog.Logger
	lock   *os.File
	server atomic.Pointer[server.Server]
	// sound ends if a write fails all the same. The server then needs a restart.
	sound atomic.Pointer[context.Context]
	full  atomic.Bool

	budget int64
	spent  atomic.Bool

	mu     sync.Mutex // held to restart or close
	closed bool
}

func startEmbedded(folder string, budget int64, log *slog.Logger) (_ *embedded, err error) {
	e := &embedded{folder: folder, budget: budget, log: log}
	if e.lock, err = claimFolder(folder); err == nil {
		if err = e.start(func() error { return nil }); err == nil {
			return e, nil
		}
		e.lock.Close()
	}
	return nil, fmt.Errorf("cannot use the store in %s: %w", folder, err)
}

// start lets writes through once ready has returned.
func (e *embedded) start(ready func() error) error {
	nats, err := server.NewServer(&server.Options{
		ServerName: "tandem",
		DontListen: true,
		NoSigs:     true,
		JetStream:  true,
		StoreDir:   e.folder,
		SyncAlways: true,
		// The default is a share of what is free at the start, which would outlast a full disk.
		JetStreamMaxStore:      1 << 60,
		DisableJetStreamBanner: true,
	})
	if err != nil {
		return err
	}
	sound, fail := context.WithCancelCause(context.Background())
	nats.SetLogger(&serverLog{e.log, fail}, false, false)
	nats.Start()
	if !nats.JetStreamEnabled() || !nats.ReadyForConnections(patience) {
		fail(errors.New("NATS did not start"))
		nats.Shutdown()
		return context.Cause(sound)
	}
	e.server.Store(nats)
	if err := ready(); err != nil {
		fail(err)
	}
	e.sound.Store(&sound)
	return nil
}

// InProcessConn implements nats.InProcessConnProvider, so the client finds a restarted server.
func (e *embedded) InProcessConn() (net.Conn, error) {
	if nats := e.server.Load(); nats != nil {
		return nats.InProcessConn()
	}
	return nil, errNoLeader
}

// health ends when the running server stops taking writes.
func (e *embedded) health() context.Context { return *e.sound.Load() }

// checkRoom fails if fewer bytes than these are free.
func (e *embedded) checkRoom(bytes uint64) error {
	free, err := freeBytes(e.folder)
	if err != nil {
		free = ^uint64(0) // the write itself will tell
	}
	if full := free < reserve; e.full.Swap(full) != full {
		if full {
			e.log.Error("the store's disk is full, and writes are refused", "folder", e.folder, "free", free)
		} else {
			e.log.Info("the store's disk has room again", "folder", e.folder)
		}
	}
	if free < bytes {
		return store.ErrFull
	}
	return nil
}

func (e *embedded) restart(ready func() error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed || e.health().Err() == nil {
		return nil
	}
	e.log.Warn("restarting the embedded NATS after a failed write")
	e.stop()
	return e.start(ready)
}

func (e *embedded) stop() {
	if nats := e.server.Swap(nil); nats != nil {
		nats.Shutdown()
		nats.WaitForShutdown()
	}
}

func (e *embedded) close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil
	}
	e.closed = true
	e.stop()
	return e.lock.Close()
}
