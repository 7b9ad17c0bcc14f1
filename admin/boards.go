package admin

import (
	"context"
	"math"

	"github.com/tandem/tandem/internal/boards"
	"github.com/tandem/tandem/internal/fault"
)

func (s *service) listBoards(ctx context.Context, q query) (any, error) {
	all, err := s.Boards.List(ctx, q["app"])
	var rows []object
	for _, b := range all {
		if q.selects(b.App, b.Name, b.App) {
			rows = append(rows, object{"app": b.App, "board": b.Name, "lower_wins": b.LowerWins, "scores": b.Scores})
		}
	}
	return firstRows(q, rows, nil), err
}

// namedBoard needs lower_wins only if clients have declared the board both ways.
func (s *service) namedBoard(ctx context.Context, q query) (id boards.ID, err error) {
	if err := q.require("app", "board"); err != nil {
		return id, err
	}
	all, err := s.Boards.List(ctx, q["app"])
	var found int
	for _, b := range all {
		if b.Name == q["board"] && (q["lower_wins"] == "" || b.LowerWins == (q["lower_wins"] == "true")) {
			id, found = b.ID, found+1
		}
	}
	switch {
	case err == nil && found == 0:
		err = fault.New(fault.NotFound, "app %q has no scores on a board %q", q["app"], q["board"])
	case found > 1:
		err = fault.New(fault.Conflict, "there are two boards %q; give lower_wins, true or false", q["board"])
	}
	return id, err
}

func (s *service) scores(ctx context.Context, q query) (any, error) {
	id, err := s.namedBoard(ctx, q)
	if err != nil {
		return nil, err
	}
	ranking, err := s.Boards.Page(ctx, id, boards.Query{Offset: int(min(q.number("offset"), math.MaxInt32)), Count: q.limit()})
	rows := []object{}
	for _, score := range ranking.Scores {
		rows = append(rows, object{"rank": score.Rank, "name": score.Name, "account": score.Account, "guest": score.Guest, "value": score.Value, "ghost": score.Ghost != 0})
	}
	return page[object]{Rows: rows, Total: ranking.Total}, err
}

func (s *service) deleteScore(ctx context.Context, q query) (any, error) {
	if err := q.require("account"); err != nil {
		return nil, err
	}
	id, err := s.namedBoard(ctx, q)
	if err != nil {
		return nil, err
	}
	return object{"deleted": 1}, s.Boards.Delete(ctx, id, boards.Entrant{Account: q["account"], Guest: q["guest"]})
}

func (s *service) clearBoard(ctx context.Context, q query) (any, error) {
	id, err := s.namedBoard(ctx, q)
	if err != nil {
		return nil, err
	}
	deleted, err := s.Boards.Clear(ctx, id)
	return object{"deleted": deleted}, err
}
