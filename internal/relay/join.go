package relay

import (
	"context"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// joinCost is what a join counts for against a peer's requests.
const joinCost = 20

// A pendingJoin is a join on its way to the loop that can decide it. It holds no
// seat meanwhile: it asks the lobby again wherever it arrives, and takes effect
// only in one step on the room's own loop. So it cannot overfill a room or enter
// one that has closed.
type pendingJoin struct {
	*protocol.Join
	session  *Session
	ticket   ticket
	since    time.Duration
	caughtUp bool
	// unavailable is set once the store has failed the join.
	unavailable *fault.Error
	// placed is set once a loop has been picked for a room that it may create.
	// That loop counts the seats as promised until the session arrives.
	placed   bool
	promised int64
	// prepared is set once the join may create a room, and has its save. failed says why not.
	prepared bool
	failed   *fault.Error
	// state and at are the room that it would create, if that has been prepared.
	state *room.State
	at    time.Duration
}

func (s *Session) join(now time.Duration, request *protocol.Join) *fault.Error {
	if s.room != nil {
		return fault.New(fault.BadRequest, "this client is in room %q; leave it first", s.room.state.Name)
	}
	s.charge(now, joinCost, 0)
	if err := lobby.CheckJoin(s.limits(), request); err != nil {
		return err
	}
	if request.Headless && (!s.mayHost || len(request.Players) > 0) {
		return fault.New(fault.Unauthorized, "a headless host has no players, and connects with its app's host key")
	}
	request.Settings = request.Settings.WithDefaults(s.limits())
	s.joining = &pendingJoin{Join: request, session: s, since: now}
	if request.Settings.Record && s.loop.node.onlyHostsRecord && !s.mayHost {
		s.joining.failed = fault.New(fault.Unauthorized, "on this server a recorded room needs its app's host key; create the room without Record")
	}
	if s.ticket != nil {
		s.joining.ticket, s.ticket = *s.ticket, nil
	}
	s.seeker.Tried, s.seeker.Stays = s.joining.ticket.tried, s.joining.ticket.hops >= localHops
	s.continueJoin(now)
	return nil
}

// continueJoin answers the pending join, or leaves the session to move, wait or depart.
func (s *Session) continueJoin(now time.Duration) {
	join := s.joining
	s.loop.seats.Add(-join.promised)
	join.promised = 0
	if err := s.tryJoin(now, join); err != nil || s.room != nil {
		s.settleJoin(now, err)
	}
}

func (s *Session) settleJoin(now time.Duration, err *fault.Error) {
	join := s.joining
	s.joining, s.seeker.Tried = nil, nil
	if s.countJoin(now); err != nil {
		s.send(&protocol.Answer{ID: join.ID, Err: err})
		s.goHome(join)
	}
}

func (s *Session) countJoin(now time.Duration) {
	if s.uncountedJoin > 0 && s.joining == nil && s.departing == nil {
		s.tally.Take(now, s.uncountedJoin)
		s.uncountedJoin = 0
	}
}

func (s *Session) tryJoin(now time.Duration, join *pendingJoin) *fault.Error {
	if may, err := s.mayDecide(now, join); !may {
		return err
	}
	node := s.loop.node
	for {
		entry, loop, err := node.directory.Find(now, &s.seeker, join.Join)
		switch {
		case err != nil && err.Code == fault.RoomNotFound:
			return s.goAbroad(join, err)
		case err != nil:
			return err
		case entry != nil && loop == lobby.Elsewhere:
			return s.pursue(now, join, entry)
		case entry != nil && loop != s.loop.index:
			s.moveTo = node.Loops[loop]
			return nil
		case entry != nil:
			return s.enter(now, s.loop.rooms[entry], join)
		case join.failed != nil:
			node.directory.Abandon(now, &s.seeker, join.Join)
			return join.failed
		case s.placeElsewhere(join):
			return nil
		case !join.prepared && (node.door != nil || join.Load != "" || len(join.Saved) > 0):
			s.prepare(join)
			return nil
		}
		if home := node.quietestLoop(); !join.placed && home != s.loop {
			join.placed, s.moveTo = true, home
			join.promised = int64(min(join.Settings.MaxPlayers, s.limits()[limits.RoomPlayers]))
			home.seats.Add(join.promised)
			return nil
		}
		if created, err := s.create(now, join); created || err != nil {
			return err
		}
	}
}

// prepare does the slow parts of creating a room.
func (s *Session) prepare(join *pendingJoin) {
	node, account, app, party := s.loop.node, s.account, s.seeker.App, s.party(join.Join)
	s.waiting = true
	s.await(func(ctx context.Context) {
		if node.door != nil {
			join.failed = node.door.MayCreate(ctx, account, app.ID, app.Version, strings.TrimSpace(join.Room), join.Settings.MaxPlayers)
		}
		if join.failed == nil && join.Load != "" {
			join.Saved, join.failed = node.saves.Load(ctx, app.ID, account.ID, join.Load)
		}
		if join.failed == nil {
			join.state, join.at, join.failed = firstState(node.limits, party, join.Join)
		}
	}, func(s *Session) {
		if s.waiting, join.prepared = false, true; join.Load != "" {
			s.charge(s.loop.now, 0, len(join.Saved)) // as if it had been sent
		}
	})
}

// create reports false if another loop made a fitting room first.
func (s *Session) create(now time.Duration, join *pendingJoin) (bool, *fault.Error) {
	node := s.loop.node
	state, at, err := join.state, join.at, (*fault.Error)(nil)
	if state == nil {
		state, at, err = firstState(node.limits, s.party(join.Join), join.Join)
	}
	if err == nil {
		err = node.checkNewRoom(state)
	}
	if err != nil {
		node.directory.Abandon(now, &s.seeker, join.Join)
		return false, err
	}
	if node.cluster != nil {
		return s.createKept(now, join, state, at)
	}
	entry, err := node.directory.Add(now, &s.seeker, join.Join, s.loop.index, state)
	if entry == nil {
		return false, err
	}
	return true, s.found(s.loop.openRoom(now-at, entry, state), join.Join)
}

// found seats a new room's creator.
func (s *Session) found(r *liveRoom, join *protocol.Join) *fault.Error {
	if err := r.startObserver(s.seeker.App.ID); err != nil {
		r.close()
		return err
	}
	for creator := range r.state.Peers.All() {
		r.seat(s, join, creator.ID, true)
	}
	return nil
}

// firstState is a new room with its creator in it, and its room time.
func firstState(l *limits.Set, creator room.Party, join *protocol.Join) (*room.State, time.Duration, *fault.Error) {
	fields, err := lobby.FirstFields(join)
	if err != nil {
		return nil, 0, err
	}
	settings := join.Settings
	settings.HasPassword, settings.Closed = join.Password != "", false
	state, at, err := room.Load(l, settings, fields, join.Saved)
	if err != nil {
		return nil, 0, err
	}
	if party := len(join.Players); party > settings.MaxPlayers {
		return nil, 0, fault.New(fault.RoomFull, "a party of %d does not fit a new room of %d seats", party, settings.MaxPlayers)
	}
	state.Creator = creator.Account
	if _, err := state.Admit(l, creator); err != nil {
		return nil, 0, err
	}
	state.Closed = join.Settings.Closed
	return state, at, nil
}

func (s *Session) enter(now time.Duration, r *liveRoom, pending *pendingJoin) *fault.Error {
	if k := r.kept; k != nil && (k.stage != running || !k.hold.Confirmed()) {
		k.announce()
		return s.retryJoin(now, pending)
	}
	join := pending.Join
	l := s.limits()
	if backlog := s.loop.node.backlog.Load(); backlog > int64(l[limits.TotalBacklogBytes]) && r.state.Size() > linkAhead {
		return l.Exceeded(limits.TotalBacklogBytes, fault.LimitReached, "the server has %d bytes to send already; try again soon", backlog)
	}
	changes, err := r.state.Admit(l, s.party(join))
	if err != nil {
		return err
	}
	r.commit(0, changes)
	r.seat(s, join, changes[0].(*room.Joined).Peer, false)
	return nil
}

func (s *Session) party(join *protocol.Join) room.Party {
	return room.Party{Account: s.account.ID, Name: s.account.Name, Players: join.Players, Headless: join.Headless}
}
