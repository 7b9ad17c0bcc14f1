package protocol

import (
	"math"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/wire"
)

// The requests about leaderboards. docs/protocol-boards.md is their specification.
const (
	TypeSubmit     = FirstBoardRequest
	TypeListScores = FirstBoardRequest + 1
	TypeFetchGhost = FirstBoardRequest + 2
)

// A Board is a leaderboard as the client declares it.
type Board struct {
	Name      string
	LowerWins bool
}

func (b *Board) layout(c *wire.Codec) {
	c.Text(&b.Name)
	c.Flags(&b.LowerWins)
}

// A GhostID names the ghost of one score on its board. Zero is none.
type GhostID uint64

// Submit offers a score. Its result is a Standing.
type Submit struct {
	ID    RequestID
	Board Board
	// Player is zero for the session's own account. Term counts if only the host may submit.
	Player room.PlayerID
	Term   uint64
	Value  float64
	Ghost  []byte
}

// Type implements Message.
func (*Submit) Type() Type { return TypeSubmit }

func (s *Submit) layout(c *wire.Codec) {
	wire.Uint(c, &s.ID)
	s.Board.layout(c)
	wire.Uint(c, &s.Player)
	wire.Uint(c, &s.Term)
	c.Float(&s.Value)
	c.Bytes(&s.Ghost)
}

// Check refuses what no board takes.
func (s *Submit) Check(l *limits.Set) *fault.Error {
	if math.IsNaN(s.Value) || math.IsInf(s.Value, 0) {
		return fault.New(fault.BadValue, "a score must be a finite number, not %v", s.Value)
	}
	if len(s.Ghost) > l[limits.GhostBytes] {
		return l.Exceeded(limits.GhostBytes, fault.TooLarge, "the ghost has %d bytes", len(s.Ghost))
	}
	return nil
}

// ListScores asks for a page of a board. Its result is a Ranking.
type ListScores struct {
	ID    RequestID
	Board Board
	// Around asks for the page whose middle is Player's score, in place of Offset's.
	Around bool
	Player room.PlayerID
	Offset int
	// Count is the most scores to give; zero is as many as the limit allows.
	Count int
}

// Type implements Message.
func (*ListScores) Type() Type { return TypeListScores }

func (l *ListScores) layout(c *wire.Codec) {
	wire.Uint(c, &l.ID)
	l.Board.layout(c)
	c.Flags(&l.Around)
	wire.Uint(c, &l.Player)
	wire.Uint(c, &l.Offset)
	wire.Uint(c, &l.Count)
}

// FetchGhost asks for the ghost of a score. Its result is a Ghost.
type FetchGhost struct {
	ID    RequestID
	Board Board
	Ghost GhostID
}

// Type implements Message.
func (*FetchGhost) Type() Type { return TypeFetchGhost }

func (f *FetchGhost) layout(c *wire.Codec) {
	wire.Uint(c, &f.ID)
	f.Board.layout(c)
	wire.Uint(c, &f.Ghost)
}

// A Score is one player's best.
type Score struct {
	// Rank is 1 for the best.
	Rank    int
	Account string
	// Guest is empty, or the name of a further player on the account's couch.
	Guest, Name string
	Value       float64
	Ghost       GhostID
}

func (s *Score) layout(c *wire.Codec) {
	c.Group(func(c *wire.Codec) {
		wire.Uint(c, &s.Rank)
		c.Text(&s.Account)
		c.Text(&s.Guest)
		c.Text(&s.Name)
		c.Float(&s.Value)
		wire.Uint(c, &s.Ghost)
	})
}

// A Standing is where a player stands after a Submit.
type Standing struct {
	Improved bool
	Total    int
	Best     Score
}

func (s *Standing) layout(c *wire.Codec) {
	c.Flags(&s.Improved)
	wire.Uint(c, &s.Total)
	s.Best.layout(c)
}

// A Ranking is a page of a board, best first.
type Ranking struct {
	Total int
	// Rank is that of the player who was asked about, or zero if they have no score.
	Rank   int
	Scores []Score
}

func (r *Ranking) layout(c *wire.Codec) {
	wire.Uint(c, &r.Total)
	wire.Uint(c, &r.Rank)
	wire.List(c, &r.Scores, anyCount, (*Score).layout)
}

// A Ghost is the bytes that came with a score.
type Ghost struct{ Bytes []byte }

func (g *Ghost) layout(c *wire.Codec) { c.Bytes(&g.Bytes) }
