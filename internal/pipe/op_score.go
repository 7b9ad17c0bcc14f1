package pipe

import (
	"encoding/base64"
	"math"
	"strconv"

	"github.com/tandem/tandem"
)

func parseBoard(f *fields) tandem.Board[float64] {
	f.require("board")
	name, direction := f.text("board"), tandem.HigherWins
	if f.flag("lower_wins") {
		direction = tandem.LowerWins
	}
	return tandem.Leaderboard[float64](name, direction)
}

// asEntrant runs for the player that the request names, or else for the client.
func asEntrant(f *fields, run func(*Pipe, *request, tandem.Entrant)) action {
	if player := tandem.PlayerID(f.id("player")); player != 0 {
		return action{stored: true, run: inRoom(func(p *Pipe, r *request, room *tandem.Room) error {
			run(p, r, room.Player(player))
			return nil
		})}
	}
	return action{stored: true, run: func(p *Pipe, r *request) error {
		run(p, r, p.client)
		return nil
	}}
}

func parseScore(f *fields) action {
	board := parseBoard(f)
	f.require("value")
	value := f.float("value", 0)
	ghost, err := base64.StdEncoding.DecodeString(f.text("ghost"))
	if err != nil {
		f.mismatch("ghost", "base64", f.given("ghost"))
	}
	return asEntrant(f, func(p *Pipe, r *request, who tandem.Entrant) {
		board.Submit(who, value, ghost).Then(func(s tandem.Standing[float64], err error) {
			p.answer(r, record{}.flag("improved", s.Improved).raw("best", scoreValueJSON(s.Best.Value)).
				number("rank", int64(s.Best.Rank)).number("total", int64(s.Total)), err)
		})
	})
}

func parseTop(f *fields) action {
	board, limit := parseBoard(f), f.count("limit")
	offset, around := int(f.integer("offset", 0, largestCount, 0)), f.flag("around")
	if around && f.has("offset") {
		f.fail(badRequest(`top takes "offset" or "around", but not both`))
	}
	return asEntrant(f, func(p *Pipe, r *request, who tandem.Entrant) {
		answer := func(ranking tandem.Ranking[float64], err error) {
			shown := record{}.raw("scores", listJSON(ranking.Scores, scoreJSON)).number("total", int64(ranking.Total))
			if ranking.Rank > 0 {
				shown = shown.number("rank", int64(ranking.Rank))
			}
			p.answer(r, shown, err)
		}
		if around {
			board.Around(who, limit).Then(answer)
		} else {
			board.Top(who, offset, limit).Then(answer)
		}
	})
}

func parseGhost(f *fields) action {
	board, rank := parseBoard(f), max(f.count("rank"), 1)
	return action{stored: true, run: func(p *Pipe, r *request) error {
		board.Top(p.client, rank-1, 1).Then(func(ranking tandem.Ranking[float64], err error) {
			if err == nil && len(ranking.Scores) == 0 {
				err = refusal(tandem.ErrNotFound, "the board has no rank %d; it has %d scores", rank, ranking.Total)
			}
			if err != nil {
				p.answer(r, nil, err)
				return
			}
			board.Ghost(p.client, ranking.Scores[0]).Then(func(ghost []byte, err error) {
				p.answer(r, record{}.raw("score", scoreJSON(ranking.Scores[0])).raw("ghost", strconv.AppendQuote(nil, base64.StdEncoding.EncodeToString(ghost))), err)
			})
		})
		return nil
	}}
}

func scoreJSON(s tandem.Score[float64]) []byte {
	return record{}.text("name", s.Name).raw("value", scoreValueJSON(s.Value)).number("rank", int64(s.Rank)).
		flag("mine", s.Mine).flag("has_ghost", s.HasGhost()).json()
}

// scoreValueJSON writes a whole number with no point and no exponent.
func scoreValueJSON(x float64) []byte {
	if size := math.Abs(x); size >= 1e21 || size > 0 && size < 1e-6 {
		return strconv.AppendFloat(nil, x, 'e', -1, 64)
	}
	return strconv.AppendFloat(nil, x, 'f', -1, 64)
}
