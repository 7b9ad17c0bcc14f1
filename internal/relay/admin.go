package relay

import (
	"cmp"
	"iter"
	"net/netip"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/login"
)

// What an operator does runs as part of a loop, through Call.

// A Guest is who a session is.
type Guest struct {
	App     string
	Account login.Account
	From    netip.Addr
}

func (s *Session) guest() Guest {
	return Guest{App: s.seeker.App.ID, Account: s.account, From: s.origin}
}

// guests are the loop's sessions that have been admitted.
func (l *Loop) guests() iter.Seq[*Session] {
	return func(yield func(*Session) bool) {
		for i := range l.node.table {
			s := l.node.table[i].Load()
			if s != nil && s.Owner() == l.index && s.link != nil && s.helloBy == lane.Never && !s.ended && !yield(s) {
				return
			}
		}
		for _, s := range l.awaitedGuests() {
			if !s.ended && !yield(s) {
				return
			}
		}
	}
}

// awaitedGuests came with their rooms, and have no link yet, and so no place in the table.
func (l *Loop) awaitedGuests() (awaited []*Session) {
	for _, r := range l.rooms {
		for _, s := range r.members {
			if s.id == 0 {
				awaited = append(awaited, s)
			}
		}
	}
	slices.SortFunc(awaited, func(a, b *Session) int { return cmp.Compare(a.tenure, b.tenure) })
	return awaited
}

// Dismiss ends each of the loop's sessions for which why gives an error, and counts them.
func (l *Loop) Dismiss(why func(Guest) *fault.Error) (count int) {
	for s := range l.guests() {
		err := why(s.guest())
		if err == nil {
			continue
		}
		count++
		s.loop = l // it may have been handed over and not yet adopted
		if s.held(l.now) {
			s.end(l.now)
		} else {
			s.link.Close(err)
			s.wake()
		}
	}
	return count
}
