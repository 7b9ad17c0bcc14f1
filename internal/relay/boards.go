package relay

import (
	"cmp"
	"context"
	"time"

	"github.com/tandem/tandem/internal/boards"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/store"
)

func (s *Session) handleBoardRequest(now time.Duration, frame protocol.Frame) {
	switch frame.Type {
	case protocol.TypeSubmit:
		dispatch(s, now, frame, s.submit)
	case protocol.TypeListScores:
		dispatch(s, now, frame, s.listScores)
	case protocol.TypeFetchGhost:
		dispatch(s, now, frame, s.fetchGhost)
	default:
		s.refuseUnknown(frame)
	}
}

func (s *Session) submit(now time.Duration, request *protocol.Submit) *fault.Error {
	id, rule, badBoard := s.board(request.Board)
	who, shownAs, badPlayer := s.entrant(request.Player)
	if err := cmp.Or(badBoard, badPlayer, request.Check(s.limits())); err != nil {
		return err
	}
	submission := boards.Submission{
		Board: id, Entrant: who, Name: shownAs, Value: request.Value, Ghost: request.Ghost,
		By: s.account.ID, Version: s.seeker.App.Version,
	}
	if s.room != nil {
		submission.Room = s.room.state.Name
	}
	forAnother := request.Player != 0 && s.room.state.Players.Get(request.Player).Peer != s.peer
	if forAnother || rule.HostOnly || rule.HeadlessOnly {
		if err := s.mayScoreAsHost(request, rule); err != nil {
			return err
		}
		submission.Fence = s.room.fence()
	}
	all := s.loop.node.boards
	return s.reply(now, request.ID, func(ctx context.Context) (protocol.Result, *fault.Error) {
		standing, err := all.Submit(ctx, submission)
		return &standing, boardFault("keep the score", err)
	})
}

func (s *Session) mayScoreAsHost(request *protocol.Submit, rule boards.Rule) *fault.Error {
	board := request.Board.Name
	switch {
	case !s.mayHost && rule.HeadlessOnly:
		return fault.New(fault.Unauthorized, "only a headless host, with the app's host key, can submit to board %q", board)
	case !s.mayHost && !rule.HostOnly:
		// Anyone can be a host, and would put a false best under another's name.
		return fault.New(fault.NotOwner, "on board %q a peer submits only for its own players; for the host to submit, make it host_only on the server", board)
	case s.room == nil:
		return errNotInRoom()
	case s.room.state.Host != s.peer || s.room.state.Term != request.Term:
		return fault.New(fault.NotHost, "only the host (peer %d), in its present term, can submit this score to board %q", s.room.state.Host, board)
	case request.Player == 0 && len(s.inState.Players) == 0:
		return fault.New(fault.BadRequest, "this host has no seat; say which player the score is for")
	}
	return nil
}

func (s *Session) listScores(now time.Duration, request *protocol.ListScores) *fault.Error {
	id, _, badBoard := s.board(request.Board)
	who, _, badPlayer := s.entrant(request.Player)
	if err := cmp.Or(badBoard, badPlayer); err != nil {
		return err
	}
	all := s.loop.node.boards
	return s.reply(now, request.ID, func(ctx context.Context) (protocol.Result, *fault.Error) {
		ranking, err := all.Page(ctx, id, boards.Query{Who: who, Around: request.Around, Offset: request.Offset, Count: request.Count})
		return &ranking, boardFault("read the board", err)
	})
}

func (s *Session) fetchGhost(now time.Duration, request *protocol.FetchGhost) *fault.Error {
	id, _, err := s.board(request.Board)
	if err != nil {
		return err
	}
	all := s.loop.node.boards
	return s.reply(now, request.ID, func(ctx context.Context) (protocol.Result, *fault.Error) {
		ghost, err := all.Ghost(ctx, id, request.Ghost)
		return &protocol.Ghost{Bytes: ghost}, boardFault("read the ghost", err)
	})
}

// board finds a declared board among those of the session's app, and no other's.
func (s *Session) board(declared protocol.Board) (boards.ID, boards.Rule, *fault.Error) {
	all := s.loop.node.boards
	if all == nil {
		return boards.ID{}, boards.Rule{}, fault.New(fault.Unavailable, "this server keeps no leaderboards")
	}
	if err := name.Check(s.limits(), "board's name", declared.Name); err != nil {
		return boards.ID{}, boards.Rule{}, err
	}
	id, rule := all.Resolve(boards.ID{App: s.seeker.App.ID, Name: declared.Name, LowerWins: declared.LowerWins})
	return id, rule, nil
}

// entrant is who a player is on a board: a peer's first player is its account, and the
// others are that account's guests. Zero is the session's own account.
func (s *Session) entrant(id room.PlayerID) (who boards.Entrant, shownAs string, err *fault.Error) {
	if id == 0 {
		return boards.Entrant{Account: s.account.ID}, s.account.Name, nil
	}
	if s.room == nil {
		return who, "", errNotInRoom()
	}
	player := s.room.state.Players.Get(id)
	if player == nil {
		return who, "", fault.New(fault.NotFound, "there is no player %d in the room", id)
	}
	owner := s.room.member(player.Peer)
	if owner == nil {
		return who, "", fault.New(fault.NotFound, "player %d has not come back to the room yet", id)
	}
	if who.Account = owner.account.ID; owner.inState.Players[0] != id {
		who.Guest = cmp.Or(player.Name, "Guest")
	}
	return who, cmp.Or(player.Name, who.Guest, owner.account.Name), nil
}

func boardFault(doing string, err error) *fault.Error {
	if err == nil {
		return nil
	}
	return store.Fault(doing, err)
}
