package race

import (
	"errors"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
)

const (
	leadersShown = 5
	retryAfter   = 5 * time.Second
)

func boardOf(c *course) tandem.Board[time.Duration] {
	return tandem.Leaderboard[time.Duration]("time/"+c.name, tandem.LowerWins)
}

// A leaderboard is what this peer knows of a course's best times in the world.
type leaderboard struct {
	board tandem.Board[time.Duration]
	top   tandem.Ranking[time.Duration]
	// mine is this account's score, if that is further down.
	mine []tandem.Score[time.Duration]
	// read is set once top has come, and failed while the last try did not.
	read, failed bool
	// ghost is the run of the record, which holder set.
	ghost  *motion.Ghost
	holder tandem.Score[time.Duration]
}

func (l *leaderboard) refresh(room *tandem.Room) {
	l.board.Top(room, 0, leadersShown).Then(func(top tandem.Ranking[time.Duration], err error) {
		if l.failed = err != nil; l.failed {
			return
		}
		l.top, l.mine, l.read = top, nil, true
		if top.Rank > len(top.Scores) {
			l.board.Around(room, 1).Then(func(around tandem.Ranking[time.Duration], _ error) { l.mine = around.Scores })
		}
		if len(top.Scores) == 0 || top.Scores[0] != l.holder {
			l.fetchGhost(room)
		}
	})
}

func (l *leaderboard) fetchGhost(room *tandem.Room) {
	l.ghost, l.holder = nil, tandem.Score[time.Duration]{}
	if len(l.top.Scores) == 0 {
		return
	}
	record := l.top.Scores[0]
	l.board.Ghost(room, record).Then(func(bytes []byte, err error) {
		if err == nil {
			l.holder = record
			l.ghost, _ = motion.ParseGhost(bytes) // another player made it, and a bad one is none
		}
	})
}

// An entry is a player's best run on a course in this visit, on its way to the board.
type entry struct {
	course *course
	record
	// due is the room time at which to submit it, unless it is sent.
	due  time.Duration
	sent bool
}

func (s *session) offer(seat *seat, run record) {
	if best := seat.entry; !s.setup.Unranked && (best == nil || best.course != s.course || run.time < best.time) {
		seat.entry = &entry{course: s.course, record: run}
	}
}

// submit goes on while the server's storage is away. A second try can do no harm.
func (s *session) submit(seat *seat) {
	e := seat.entry
	if e == nil || e.sent || s.room.Time() < e.due {
		return
	}
	e.sent = true
	boardOf(e.course).Submit(seat.Player, e.time, e.ghost.Bytes()).Then(func(standing tandem.Standing[time.Duration], err error) {
		switch {
		case errors.Is(err, tandem.ErrUnavailable) || errors.Is(err, tandem.ErrOutcomeUnknown):
			e.sent, e.due = false, s.room.Time()+retryAfter
		case standing.Improved:
			seat.placed = standing
			s.leaderboard.refresh(s.room)
		}
	})
}
