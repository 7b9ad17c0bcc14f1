package api

import (
	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
)

func describeFile(file []byte) Event { return Event{Value: Value{Type: ValueBytes, Data: file}} }

func Save(c *Client, slot string) (uint64, error) {
	return c.change(func(r *tandem.Room) *tandem.Request { return r.Save(slot) })
}

func Export(c *Client) (uint64, error) {
	return c.askRoom(func(r *tandem.Room, done reply) { replyWith(done, r.Export(), describeFile) })
}

func Saves(c *Client) (uint64, error) {
	return c.ask(func(done reply) {
		replyWith(done, c.client.Saves(), func(saves []tandem.Save) Event {
			return Event{Saves: each(saves, func(s tandem.Save) SaveInfo {
				return SaveInfo{s.Slot, s.Version, float64(s.When.UnixMilli()) / 1000, s.Size}
			})}
		})
	})
}

func ExportSave(c *Client, slot string) (uint64, error) {
	return c.ask(func(done reply) { replyWith(done, c.client.ExportSave(slot), describeFile) })
}

func DeleteSave(c *Client, slot string) (uint64, error) {
	return c.ask(func(done reply) { done.after(c.client.DeleteSave(slot)) })
}

type (
	board = tandem.Board[float64]
	score = tandem.Score[float64]
)

const mostGhostOffers = 4096

// ghostOffers numbers the latest scores that have a ghost, which only the score itself can fetch.
type ghostOffers struct {
	last   uint64
	offers map[uint64]ghostOffer
}

type ghostOffer struct {
	board board
	score score
}

func (g *ghostOffers) describe(b board, scores ...score) []Score {
	return each(scores, func(s score) Score {
		shown := Score{Rank: s.Rank, Name: s.Name, Account: s.Account, Value: s.Value, Mine: s.Mine}
		if s.HasGhost() {
			if g.offers == nil {
				g.offers = map[uint64]ghostOffer{}
			}
			g.last++
			g.offers[g.last], shown.Ghost = ghostOffer{b, s}, g.last
			delete(g.offers, g.last-mostGhostOffers)
		}
		return shown
	})
}

func (c *Client) askBoard(of Board, make func(board, tandem.Entrant, reply)) (uint64, error) {
	var who tandem.Entrant = c.client
	if of.Player != 0 && c.room == nil {
		return 0, errNoRoom
	} else if of.Player != 0 {
		who = c.room.Player(tandem.PlayerID(of.Player))
	}
	direction := tandem.HigherWins
	if of.LowerWins {
		direction = tandem.LowerWins
	}
	return c.ask(func(done reply) { make(tandem.Leaderboard[float64](of.Name, direction), who, done) })
}

func BoardSubmit(c *Client, of Board, value float64, ghost []byte) (uint64, error) {
	return c.askBoard(of, func(b board, who tandem.Entrant, done reply) {
		replyWith(done, b.Submit(who, value, ghost), func(s tandem.Standing[float64]) Event {
			return Event{Scores: c.ghosts.describe(b, s.Best), Improved: s.Improved, Rank: s.Best.Rank, Total: s.Total}
		})
	})
}

func (c *Client) describeRanking(b board) func(tandem.Ranking[float64]) Event {
	return func(r tandem.Ranking[float64]) Event {
		return Event{Scores: c.ghosts.describe(b, r.Scores...), Rank: r.Rank, Total: r.Total}
	}
}

func BoardTop(c *Client, of Board, offset, count int) (uint64, error) {
	return c.askBoard(of, func(b board, who tandem.Entrant, done reply) {
		replyWith(done, b.Top(who, offset, count), c.describeRanking(b))
	})
}

func BoardAround(c *Client, of Board, count int) (uint64, error) {
	return c.askBoard(of, func(b board, who tandem.Entrant, done reply) {
		replyWith(done, b.Around(who, count), c.describeRanking(b))
	})
}

func BoardGhost(c *Client, ghost uint64) (uint64, error) {
	offer, known := c.ghosts.offers[ghost]
	if !known {
		return 0, fault.New(fault.NotFound, "no recent score has the ghost %d; read the board again", ghost)
	}
	return c.ask(func(done reply) { replyWith(done, offer.board.Ghost(c.client, offer.score), describeFile) })
}
