package relay

import (
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/protocol"
)

const (
	refreshInterval = 250 * time.Millisecond
	// Looking at this many rooms counts as one request.
	roomsPerRequest = 50
)

// watches are the pages of the room list that a session follows.
type watches struct {
	views     []*lobby.View
	refreshAt time.Duration
}

func (s *Session) list(now time.Duration, request *protocol.List) *fault.Error {
	l := s.limits()
	if err := lobby.CheckFilter(l, request.Filter); err != nil {
		return err
	}
	if request.Size > l[limits.PageRooms] {
		return l.Exceeded(limits.PageRooms, fault.TooLarge, "the page would have %d rooms", request.Size)
	}
	view := lobby.NewView(request)
	if request.Watch {
		if len(s.views) >= l[limits.SessionLists] {
			return l.Exceeded(limits.SessionLists, fault.LimitReached, "this client watches %d lists; stop one", len(s.views))
		}
		s.views = append(s.views, view)
	}
	s.refresh(now, view)
	return nil
}

func (s *Session) unwatch(_ time.Duration, request *protocol.Unwatch) *fault.Error {
	s.views = slices.DeleteFunc(s.views, func(v *lobby.View) bool { return v.ID() == request.List })
	return nil
}

func (s *Session) refresh(now time.Duration, view *lobby.View) {
	page, examined := s.loop.node.directory.Refresh(s.seeker.App, view)
	s.charge(now, examined/roomsPerRequest, 0)
	if page != nil {
		s.charge(now, len(page.Rooms), 0)
		s.send(page)
	}
}

// refreshWatches returns when to call it again. A peer that is slow or over its
// allowance skips a turn, and so sees fewer steps and never a stale list.
func (s *Session) refreshWatches(now time.Duration) time.Duration {
	if len(s.views) == 0 || s.frozen() {
		return lane.Never
	}
	if now >= s.refreshAt {
		// On a common grid, so that all watchers share a wake-up.
		s.refreshAt = now.Truncate(refreshInterval) + refreshInterval
		if s.link.Unsent() == 0 && len(s.frames) == 0 && !s.away && now >= s.both.readyAt(s.rates()) {
			for _, view := range s.views {
				s.refresh(now, view)
			}
		}
	}
	return s.refreshAt
}
