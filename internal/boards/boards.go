// Package boards keeps leaderboards in a store, and ranks them in memory.
//
// The store decides, by compare-and-set on one key for each score. The index only
// follows the store, so every node ranks alike. Calls that take a context may block.
package boards

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/store"
)

// An ID names a board. Its direction is part of it, so a client that declares the
// wrong one gets another board, and cannot turn this one over.
type ID struct {
	App, Name string
	LowerWins bool
}

// An Entrant has at most one score on a board.
type Entrant struct {
	Account string
	// Guest is empty, or the name of a further player on the account's couch.
	Guest string
}

// Config is what Boards are made from.
type Config struct {
	Store  store.Store
	Limits *limits.Set
	// Rand names ghosts. Jobs read it at the same time.
	Rand io.Reader
	// Rules are by app.
	Rules map[string]Rules
	// Check, if set, may refuse a submission before anything is stored.
	Check func(context.Context, Submission) error
}

// Boards are all the leaderboards of a deployment. Any goroutine may use them.
type Boards struct {
	config   Config
	follower store.Follower

	// mu is never held across a call of the store, which may call apply.
	mu sync.RWMutex
	// apps has only boards with a score.
	apps map[string]map[ID]*board
	// unreadable has the keys of the scores that apps leaves out.
	unreadable map[string]bool

	// strays is Sweep's own.
	strays map[string]bool
}

// Open reads every score, and follows the store until Close.
func Open(ctx context.Context, c Config) (*Boards, error) {
	if err := checkRules(c.Rules); err != nil {
		return nil, err
	}
	b := &Boards{config: c, apps: map[string]map[ID]*board{}, unreadable: map[string]bool{}}
	var err error
	if b.follower, err = c.Store.Follow(ctx, store.Scores, b.apply); err != nil {
		return nil, fmt.Errorf("cannot read the leaderboards: %w", err)
	}
	return b, nil
}

// Close stops following the store. It does nothing to nil.
func (b *Boards) Close() {
	if b != nil {
		b.follower.Stop()
	}
}

// apply leaves out a record that it cannot read, such as a later version's.
func (b *Boards) apply(entry store.Entry) {
	id, who, ok := parseScoreKey(entry.Key)
	if !ok {
		return
	}
	r, err := decodeRecord(entry.Value)
	b.mu.Lock()
	defer b.mu.Unlock()
	if delete(b.unreadable, entry.Key); !entry.Deleted && err != nil {
		b.unreadable[entry.Key] = true
	}
	app := b.apps[id.App]
	if app == nil {
		app = map[ID]*board{}
		b.apps[id.App] = app
	}
	on := app[id]
	if on == nil {
		on = newBoard(id.LowerWins)
		app[id] = on
	}
	if on.remove(who); !entry.Deleted && err == nil {
		on.add(&score{who, r})
	}
	if len(on.scores) == 0 {
		delete(app, id)
	}
	if len(app) == 0 {
		delete(b.apps, id.App)
	}
}

// board is for reading, with mu held. It never returns nil.
func (b *Boards) board(id ID) *board {
	if on := b.apps[id.App][id]; on != nil {
		return on
	}
	return &board{}
}
