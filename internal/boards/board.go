package boards

import (
	"cmp"

	"github.com/tandem/tandem/internal/protocol"
)

// A score is not changed once it is on a board.
type score struct {
	Entrant
	record
}

func (s *score) at(place int) protocol.Score {
	return protocol.Score{Rank: place + 1, Account: s.Account, Guest: s.Guest, Name: s.name, Value: s.value, Ghost: s.ghost}
}

// highestFirst is a total order, so that no two scores share a rank.
func highestFirst(a, b *score) int { return orEarliest(cmp.Compare(b.value, a.value), a, b) }
func lowestFirst(a, b *score) int  { return orEarliest(cmp.Compare(a.value, b.value), a, b) }

func orEarliest(byValue int, a, b *score) int {
	if byValue != 0 {
		return byValue
	}
	return cmp.Or(cmp.Compare(a.turn, b.turn), cmp.Compare(a.Account, b.Account), cmp.Compare(a.Guest, b.Guest))
}

// A board is the index of one leaderboard. The zero board can only be read.
type board struct {
	scores map[Entrant]*score
	ladder ladder
	// guests counts them by account.
	guests   map[string]int
	lastTurn uint64
}

func newBoard(lowerWins bool) *board {
	b := &board{scores: map[Entrant]*score{}, guests: map[string]int{}, ladder: ladder{compare: highestFirst}}
	if lowerWins {
		b.ladder.compare = lowestFirst
	}
	return b
}

// add takes a score whose entrant has none.
func (b *board) add(s *score) {
	b.scores[s.Entrant] = s
	b.ladder.insert(s)
	if b.lastTurn = max(b.lastTurn, s.turn); s.Guest != "" {
		b.guests[s.Account]++
	}
}

func (b *board) remove(who Entrant) {
	s := b.scores[who]
	if s == nil {
		return
	}
	delete(b.scores, who)
	if b.ladder.remove(s); who.Guest == "" {
		return
	}
	if b.guests[who.Account]--; b.guests[who.Account] == 0 {
		delete(b.guests, who.Account)
	}
}

// rank is zero for an entrant with no score.
func (b *board) rank(who Entrant) int {
	if s := b.scores[who]; s != nil {
		return b.ladder.ahead(s) + 1
	}
	return 0
}

func (b *board) page(offset, count int) (page []protocol.Score) {
	for s := range b.ladder.from(offset) {
		if len(page) == count {
			break
		}
		page = append(page, s.at(offset+len(page)))
	}
	return page
}
