package boards

import (
	"context"
	"errors"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/store"
)

// mostAttempts bounds the retries of a compare-and-set. Each lost one is another's success.
const mostAttempts = 16

// A Submission is a score that has passed protocol.Submit's Check.
type Submission struct {
	Board ID
	Entrant
	Name  string
	Value float64
	Ghost []byte
	// By is the account that sent it, with this version of the game, from this room if any.
	By, Version, Room string
	// Fence, if set, is asked before the score is written.
	Fence func(context.Context) error
}

// Submit keeps the score if it is the entrant's best, and returns once that is on disk.
func (b *Boards) Submit(ctx context.Context, s Submission) (protocol.Standing, error) {
	if check := b.config.Check; check != nil {
		if err := check(ctx, s); err != nil {
			return protocol.Standing{}, err
		}
	}
	if err := b.follower.CatchUp(ctx); err != nil {
		return protocol.Standing{}, err
	}
	turn, err := b.admit(s.Board, s.Entrant)
	if err != nil {
		return protocol.Standing{}, err
	}
	offered := record{value: s.Value + 0, turn: turn, name: s.Name} // -0 + 0 is 0
	best, improved, err := b.keepBest(ctx, s, &offered)
	if best.ghost != offered.ghost && !errors.Is(err, fault.OutcomeUnknown) {
		b.dropGhost(ctx, s.Board, offered.ghost)
	}
	if err != nil {
		return protocol.Standing{}, err
	}
	return b.standing(s.Board, &score{s.Entrant, best}, improved), nil
}

// admit applies the limits, which submissions under way at once may pass by their
// number, and gives the score its turn.
func (b *Boards) admit(id ID, who Entrant) (turn uint64, err error) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	l, on := b.config.Limits, b.board(id)
	_, configured := b.config.Rules[id.App][id.Name]
	switch {
	case on.scores[who] != nil:
	case len(on.scores) == 0 && !configured && len(b.apps[id.App]) >= l[limits.AppBoards]:
		return 0, l.Exceeded(limits.AppBoards, fault.LimitReached, "app %q has too many boards to start %q", id.App, id.Name)
	case len(on.scores) >= l[limits.BoardScores]:
		return 0, l.Exceeded(limits.BoardScores, fault.LimitReached, "board %q is full", id.Name)
	case who.Guest != "" && on.guests[who.Account] >= l[limits.PeerPlayers]:
		return 0, l.Exceeded(limits.PeerPlayers, fault.LimitReached, "this account has too many guests on board %q; use the name of one", id.Name)
	}
	return on.lastTurn + 1, nil
}

// keepBest notes in offered the ghost that it may have written.
func (b *Boards) keepBest(ctx context.Context, s Submission, offered *record) (best record, improved bool, err error) {
	for range mostAttempts {
		old, revision, err := b.read(ctx, s.Board, s.Entrant)
		if err != nil || revision != store.Absent && !s.Board.beats(offered.value, old.value) {
			return old, false, err
		}
		if len(s.Ghost) > 0 && offered.ghost == 0 {
			if offered.ghost, err = b.putGhost(ctx, s.Board, s.Ghost); err != nil {
				return old, false, err
			}
		}
		if s.Fence != nil {
			if err := s.Fence(ctx); err != nil {
				return old, false, err
			}
		}
		switch _, err := b.config.Store.Put(ctx, store.Scores, s.Board.scoreKey(s.Entrant), offered.encode(), revision); {
		case err == nil:
			b.dropGhost(ctx, s.Board, old.ghost)
			return *offered, true, nil
		case errors.Is(err, store.ErrFull):
			return old, false, err
		case !errors.Is(err, store.ErrConflict):
			return old, false, fault.New(fault.OutcomeUnknown, "the server's storage did not say whether it kept the score; submit it again")
		}
	}
	return best, false, errContended()
}

func errContended() error {
	return fault.New(fault.Conflict, "this player's score keeps being replaced from elsewhere; try again")
}

func (id ID) beats(a, b float64) bool { return a != b && a < b == id.LowerWins }

// read gives the revision Absent if there is no score.
func (b *Boards) read(ctx context.Context, id ID, who Entrant) (record, store.Revision, error) {
	entry, err := b.config.Store.Get(ctx, store.Scores, id.scoreKey(who))
	if errors.Is(err, store.ErrNotFound) {
		return record{}, store.Absent, nil
	} else if err != nil {
		return record{}, store.Absent, err
	}
	r, err := decodeRecord(entry.Value)
	return r, entry.Revision, err
}

// standing does not wait for the index to be told of best, so nothing can fail
// between the write and its answer.
func (b *Boards) standing(id ID, best *score, improved bool) protocol.Standing {
	b.mu.RLock()
	defer b.mu.RUnlock()
	on := b.board(id)
	ahead, total := on.ladder.ahead(best), len(on.scores)
	if indexed := on.scores[best.Entrant]; indexed == nil {
		total++
	} else if on.ladder.compare(indexed, best) < 0 {
		ahead--
	}
	return protocol.Standing{Improved: improved, Total: total, Best: best.at(ahead)}
}
