package relay

import (
	"context"
	"errors"
	"time"

	"github.com/tandem/tandem/internal/cluster"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/store"
)

// This file is the steps of a join that involve the store, another node or another region.
// One that returns no error and has not seated the session leaves it waiting or departing.

// mayDecide reports whether the node knows enough to decide a join now.
func (s *Session) mayDecide(now time.Duration, join *pendingJoin) (bool, *fault.Error) {
	node := s.loop.node
	switch nodes := node.cluster; {
	case nodes == nil:
	case node.draining.Load():
		s.leaveDrainingNode()
		return false, nil
	case !nodes.Leased(now):
		return false, s.retryJoin(now, join)
	case !join.caughtUp && nodes.Shared() && join.Mode == protocol.JoinExisting && node.directory.Named(s.seeker.App.ID, join.Room) == nil:
		s.catchUp(func(err error) {
			if join.caughtUp = true; err != nil {
				join.unavailable = store.Fault("look for the room", err)
			}
		})
		return false, nil
	}
	return join.unavailable == nil, join.unavailable
}

func (s *Session) retryJoin(now time.Duration, join *pendingJoin) *fault.Error {
	if nodes := s.loop.node.cluster; now >= join.since+cluster.Outage || nodes.CutOff(now) {
		return store.Fault("admit players", nodes.Trouble())
	}
	s.retryLater(now, join.since)
	return nil
}

// pursue goes after a room that does not run here.
func (s *Session) pursue(now time.Duration, join *pendingJoin, entry *lobby.Entry) *fault.Error {
	node := s.loop.node
	switch way := node.cluster.ToRoom(entry.Slot()); way.Step {
	case cluster.Redirect:
		return s.passJoin(way.Address, join)
	case cluster.Adopt:
		node.adopt(way.Slot, false)
	case cluster.Refuse:
		return way.Reason
	}
	return s.retryJoin(now, join)
}

func (s *Session) passJoin(address string, join *pendingJoin) *fault.Error {
	t, node := join.ticket, s.loop.node
	if t.hops++; t.hops > mostHops {
		return fault.New(fault.Unreachable, "the room is on the node at %s, which this client does not reach; tandem doctor can say why", address)
	}
	if join.Mode == protocol.QuickJoin {
		t.tried = append(t.tried, lobby.Tried{Node: node.id, Newest: node.directory.Newest(s.seeker.App)})
	}
	s.depart(address, &t)
	return nil
}

// placeElsewhere reports whether the join has been sent to create its room on a quieter node.
func (s *Session) placeElsewhere(join *pendingJoin) bool {
	node := s.loop.node
	if node.cluster == nil || join.ticket.placed || join.ticket.hops > placingHops || len(join.Saved) > 0 {
		return false
	}
	address, found := node.cluster.Quieter(node.load().Seats, join.Settings.MaxPlayers)
	join.ticket.placed = found
	return found && s.passJoin(address, join) == nil
}

// goAbroad sends the join to the region that its code belongs to, or else returns why it has failed.
func (s *Session) goAbroad(join *pendingJoin, notFound *fault.Error) *fault.Error {
	regions := s.loop.node.regions
	switch address, abroad := regions.Abroad(join.Room); {
	case abroad && join.ticket.home == "":
		s.depart(address, &ticket{home: regions.Here})
		return nil
	case abroad && join.ticket.home == regions.Here:
		return fault.New(fault.Unavailable, "the code %q belongs to the region at %s, which does not answer; try again soon", join.Room, address)
	}
	return notFound
}

// goHome follows a join that failed, so that a mistyped code changes nobody's region.
func (s *Session) goHome(join *pendingJoin) {
	regions := s.loop.node.regions
	for _, region := range regions.All {
		if region.Name == join.ticket.home && region.Name != regions.Here {
			s.depart(region.Address, nil)
		}
	}
}

// createKept has the store decide whether the room is created. It reports false if the
// directory has a fitting room after all.
func (s *Session) createKept(now time.Duration, join *pendingJoin, state *room.State, at time.Duration) (bool, *fault.Error) {
	l, app := s.loop, s.seeker.App
	slot, ok, err := l.node.directory.Propose(now, &s.seeker, join.Join, state)
	if !ok {
		return false, err
	}
	hold := l.node.cluster.Reserve(slot)
	if hold == nil || now >= join.since+cluster.Outage {
		if hold != nil {
			hold.Release()
		}
		return true, s.retryJoin(now, join)
	}
	notice := noticeOf(app, state, []*Session{s})
	var failed error
	s.waiting = true
	l.shell.Go(func(ctx context.Context) { failed = hold.Create(ctx, notice) }, func() {
		s := join.session
		s.waiting = false
		if s.wake(); failed != nil {
			if hold.Release(); errors.Is(failed, cluster.ErrLost) {
				s.retryLater(l.now, join.since)
			} else {
				join.unavailable = store.Fault("create a room", failed)
			}
			return
		}
		tooHeavy := l.node.checkNewRoom(state) // others may have opened while the store answered
		r := l.openRoom(l.now-at, hold.Entry, state)
		r.keep(hold, lobby.HashPassword(join.Password))
		switch {
		case s.ended:
			r.close()
		case tooHeavy != nil:
			r.close()
			s.settleJoin(l.now, tooHeavy)
		default:
			s.settleJoin(l.now, s.found(r, join.Join))
		}
		hold.SetOpen(true)
	})
	return true, nil
}
