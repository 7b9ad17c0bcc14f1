package tandem

import (
	"math"
	"reflect"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/protocol"
)

// A ScoreValue is what a board can rank. It travels as a float64, and a [time.Duration]
// as its seconds.
type ScoreValue interface {
	~int | ~int32 | ~int64 | ~float32 | ~float64
}

// A Score is one entrant's best on a board.
type Score[T ScoreValue] struct {
	// Rank is 1 for the best.
	Rank int
	// Name is the one that the score was set under.
	Name  string
	Value T
	// Account is the player's stable id. Mine is set if it is this client's.
	Account string
	Mine    bool

	ghost protocol.GhostID
}

// HasGhost reports whether [Board.Ghost] has something to fetch.
func (s Score[T]) HasGhost() bool { return s.ghost != 0 }

// A Standing is where an entrant stands after [Board.Submit].
type Standing[T ScoreValue] struct {
	// Best is the submitted score if it Improved on the last best, and otherwise that one.
	Best     Score[T]
	Improved bool
	// Total is the number of scores on the board.
	Total int
}

// A Ranking is a part of a board.
type Ranking[T ScoreValue] struct {
	// Scores has the best first.
	Scores []Score[T]
	// Rank is that of the entrant who asked, on this part or not. It is zero with no score.
	Rank int
	// Total is the number of scores on the board.
	Total int
}

func scoreFrom[T ScoreValue](c *Client, s protocol.Score) Score[T] {
	core, _ := c.pump.Lock()
	defer c.pump.Unlock()
	mine := s.Account == core.Greeting().Account
	return Score[T]{Rank: s.Rank, Name: s.Name, Value: scoreFromWire[T](s.Value), Account: s.Account, Mine: mine, ghost: s.Ghost}
}

func scoreToWire[T ScoreValue](value T) (float64, *Error) {
	const largestExact = 1 << 53
	if d, ok := any(value).(time.Duration); ok {
		return d.Seconds(), nil
	}
	if v := reflect.ValueOf(value); v.CanInt() && (v.Int() > largestExact || v.Int() < -largestExact) {
		return 0, fault.New(fault.BadValue, "the score %d is beyond 2^53, so a board cannot keep it exactly", v.Int())
	}
	return float64(value), nil
}

// scoreFromWire gives the nearest T, since another client may have submitted any number.
func scoreFromWire[T ScoreValue](x float64) (value T) {
	if _, ok := any(value).(time.Duration); ok {
		x *= float64(time.Second)
	}
	v := reflect.ValueOf(value)
	if !v.CanInt() {
		return T(x)
	}
	most := int64(math.MaxInt64) >> (64 - v.Type().Bits())
	switch x = math.Round(x); {
	case x >= float64(most):
		return T(most)
	case x <= float64(-most-1):
		return T(-most - 1)
	}
	return T(x)
}
