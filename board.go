package tandem

import (
	"cmp"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/protocol"
)

// A Direction says which scores of a board are the better ones.
type Direction uint8

// The directions.
const (
	HigherWins Direction = iota
	LowerWins
)

// A Board is a leaderboard: each player's best score, in every version of the app.
// Of equal scores the earlier is ahead.
type Board[T ScoreValue] struct{ declared protocol.Board }

// Leaderboard declares a board. It exists from its first score on.
//
//	var Laps = tandem.Leaderboard[time.Duration]("lap/meadow", tandem.LowerWins)
//
// The server's configuration overrides the direction. Without one, the same name
// with the other direction is another board.
func Leaderboard[T ScoreValue](name string, direction Direction) Board[T] {
	return Board[T]{protocol.Board{Name: name, LowerWins: direction == LowerWins}}
}

// An Entrant is a [*Client] or its [*Room], which stand for its account, or a [Player].
// A peer's first player is its account too. The others on its couch are the account's
// guests, told apart by name.
type Entrant interface{ entry() entry }

type entry struct {
	client *Client
	player PlayerID
	err    *Error
}

func (c *Client) entry() entry { return entry{client: c} }

func (r *Room) entry() entry { return r.client.entry() }

func (p Player) entry() entry {
	if p.room == nil {
		return entry{err: fault.New(fault.NotFound, "there is no such player")}
	}
	return entry{p.room.client, p.id, cmp.Or(p.room.gone(), p.holding().err)}
}

// Submit offers a score, with a ghost of the run or nil. The board keeps both if the
// score is the entrant's best. Success means that the best is on the server's disk.
// After any failure it is safe to submit again.
func (b Board[T]) Submit(who Entrant, value T, ghost []byte) *RequestFor[Standing[T]] {
	e := who.entry()
	m := &protocol.Submit{Board: b.declared, Player: e.player, Ghost: ghost}
	if e.err == nil {
		m.Value, e.err = scoreToWire(value)
	}
	if e.err == nil && e.client.connected {
		e.err = m.Check(e.client.limits)
	}
	if e.err == nil && e.client.inRoom() {
		m.Term = e.client.room.state.Term
	}
	var got protocol.Standing
	return askBoard(e, m, &m.ID, &got, func() Standing[T] {
		return Standing[T]{Best: scoreFrom[T](e.client, got.Best), Improved: got.Improved, Total: got.Total}
	})
}

// Top reads count scores, after the best offset ones. The limit page_scores cuts count,
// and stands in for zero.
func (b Board[T]) Top(who Entrant, offset, count int) *RequestFor[Ranking[T]] {
	return b.list(who.entry(), &protocol.ListScores{Offset: offset, Count: count})
}

// Around reads count scores with the entrant's in their middle, or none if it has none.
func (b Board[T]) Around(who Entrant, count int) *RequestFor[Ranking[T]] {
	return b.list(who.entry(), &protocol.ListScores{Around: true, Count: count})
}

func (b Board[T]) list(e entry, m *protocol.ListScores) *RequestFor[Ranking[T]] {
	if m.Board, m.Player = b.declared, e.player; m.Offset < 0 || m.Count < 0 {
		e.err = fault.New(fault.BadRequest, "the offset is %d and the count is %d, but neither can be negative", m.Offset, m.Count)
	}
	var got protocol.Ranking
	return askBoard(e, m, &m.ID, &got, func() Ranking[T] {
		ranking := Ranking[T]{Total: got.Total, Rank: got.Rank}
		for _, score := range got.Scores {
			ranking.Scores = append(ranking.Scores, scoreFrom[T](e.client, score))
		}
		return ranking
	})
}

// Ghost fetches the ghost that came with a score. It fails with [ErrNotFound] if there
// was none, or if that player has done better since.
func (b Board[T]) Ghost(who Entrant, of Score[T]) *RequestFor[[]byte] {
	e, m := who.entry(), &protocol.FetchGhost{Board: b.declared, Ghost: of.ghost}
	if !of.HasGhost() {
		e.err = fault.New(fault.NotFound, "that score has no ghost")
	}
	var got protocol.Ghost
	return askBoard(e, m, &m.ID, &got, func() []byte { return got.Bytes })
}

// askBoard numbers m through id and sends it. Once got is filled, result converts it.
func askBoard[R any](e entry, m protocol.Message, id *protocol.RequestID, got protocol.Result, result func() R) *RequestFor[R] {
	r := newRequestFor[R](e.client)
	if e.err != nil {
		r.request.finish(e.err)
		return r
	}
	*id = e.client.nextID()
	e.client.askStore(m, got, func(err *Error) {
		if err == nil {
			r.result = result()
		}
		r.request.finish(err)
	})
	return r
}
