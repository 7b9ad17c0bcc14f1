package server

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/tandem/tandem/internal/boards"
	"github.com/tandem/tandem/internal/door"
	"github.com/tandem/tandem/internal/limits"
)

// A Board is the settings of a leaderboard.
type Board struct {
	// LowerWins is the direction, whatever a client declares.
	LowerWins bool
	// HostOnly takes scores only from a room's host, for any player in its room.
	// HeadlessOnly does too, and only if that host has the app's host key.
	HostOnly, HeadlessOnly bool
}

// A Score is one that is about to be stored, if it is its player's best.
type Score struct {
	App, Version, Board string
	// Account is whose score it is. Guest is empty, or the name of a further player on
	// that account's couch. Name is what the board will show.
	Account, Guest, Name string
	// Value is in seconds if the game submitted a time.Duration.
	Value float64
	// Ghost must not be changed.
	Ghost []byte
	// By is the account that submitted it, and Room is the name of the room that it is in, if any.
	By, Room string
}

func (s *Server) openBoards(options Options, set *limits.Set, hooks *door.Door) (err error) {
	config := boards.Config{Store: s.store, Limits: set, Rand: rand.Reader, Rules: map[string]boards.Rules{}}
	for id, app := range options.Apps {
		config.Rules[id] = boards.Rules{}
		for pattern, board := range app.Boards {
			config.Rules[id][pattern] = boards.Rule(board)
		}
	}
	if hook := options.Hooks.CheckScore; hook != nil {
		config.Check = func(ctx context.Context, s boards.Submission) error {
			score := Score{
				App: s.Board.App, Version: s.Version, Board: s.Board.Name, Account: s.Account, Guest: s.Guest, Name: s.Name,
				Value: s.Value, Ghost: s.Ghost, By: s.By, Room: s.Room,
			}
			return hooks.Check(ctx, "CheckScore", func(ctx context.Context) error { return hook(ctx, score) })
		}
	}
	s.boards, err = boards.Open(s.life, config)
	return err
}

// sweepGhosts runs until the server stops.
func (s *Server) sweepGhosts() {
	const period, patience = time.Hour, 5 * time.Minute
	for {
		select {
		case <-s.life.Done():
			return
		case <-time.After(period):
		}
		ctx, cancel := context.WithTimeout(s.life, patience)
		_ = s.boards.Sweep(ctx) // the next tries again
		cancel()
	}
}
