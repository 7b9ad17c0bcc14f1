package boards

import (
	"context"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
)

// A Query picks a page of a board.
type Query struct {
	// Who is the entrant whose rank is wanted, if any.
	Who Entrant
	// Around puts Who in the middle of the page, which is empty if they have no score.
	Around bool
	Offset int
	// Count is cut to the limit page_scores, which zero stands for.
	Count int
}

// Page shows every score that was acknowledged before the call, by any node.
func (b *Boards) Page(ctx context.Context, id ID, q Query) (protocol.Ranking, error) {
	if err := b.follower.CatchUp(ctx); err != nil {
		return protocol.Ranking{}, err
	}
	if most := b.config.Limits[limits.PageScores]; q.Count <= 0 || q.Count > most {
		q.Count = most
	}
	b.mu.RLock()
	defer b.mu.RUnlock()
	on := b.board(id)
	ranking := protocol.Ranking{Total: len(on.scores), Rank: on.rank(q.Who)}
	if q.Around {
		q.Offset = min(ranking.Rank-1-q.Count/2, ranking.Total-q.Count)
	}
	if !q.Around || ranking.Rank > 0 {
		ranking.Scores = on.page(max(q.Offset, 0), q.Count)
	}
	return ranking, nil
}
