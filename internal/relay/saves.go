package relay

import (
	"context"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/saves"
)

const (
	// saveShare is the part of total_backlog_bytes that saves may take while they wait.
	saveShare = 4
	// readsAtOnce bounds a session's open requests for a slot's file, whose size is not known.
	readsAtOnce = 2
)

// savesInFlight is what a session's open requests about saves hold.
type savesInFlight struct{ bytes, reads int }

func (s *Session) handleSaveRequest(now time.Duration, frame protocol.Frame) {
	switch frame.Type {
	case protocol.TypeSave:
		dispatch(s, now, frame, s.save)
	case protocol.TypeExport:
		dispatch(s, now, frame, s.export)
	case protocol.TypeListSaves:
		dispatch(s, now, frame, s.listSaves)
	case protocol.TypeReadSave:
		dispatch(s, now, frame, s.readSave)
	case protocol.TypeDeleteSave:
		dispatch(s, now, frame, s.deleteSave)
	default:
		s.refuseUnknown(frame)
	}
}

func (s *Session) save(now time.Duration, request *protocol.Save) *fault.Error {
	if s.room == nil {
		return errNotInRoom()
	}
	if err := saves.CheckSlot(s.limits(), request.Slot); err != nil {
		return err
	}
	slots, app, state, fence := s.loop.node.saves, s.seeker.App, s.room.state, s.room.fence()
	owner, from := state.Creator, saves.Moment{Code: state.Code, Epoch: state.Epoch, Time: s.room.time()}
	return s.replyWithRoom(now, request.ID, request.Term, func(ctx context.Context, file []byte) (protocol.Result, *fault.Error) {
		return nil, slots.Save(ctx, app.ID, owner, saves.Label{Slot: request.Slot, Version: app.Version, From: from}, file, fence)
	})
}

func (s *Session) export(now time.Duration, request *protocol.Export) *fault.Error {
	if s.room == nil {
		return errNotInRoom()
	}
	return s.replyWithRoom(now, request.ID, request.Term, func(_ context.Context, file []byte) (protocol.Result, *fault.Error) {
		return &protocol.SaveFile{Bytes: file}, nil
	})
}

// replyWithRoom is reply for a job that takes the room, as it is now, as a file.
func (s *Session) replyWithRoom(now time.Duration, id protocol.RequestID, term uint64, job func(context.Context, []byte) (protocol.Result, *fault.Error)) *fault.Error {
	l, node, state := s.limits(), s.loop.node, s.room.state
	if err := state.MaySave(s.peer, term); err != nil {
		return err
	}
	if s.saving.bytes > l[limits.BacklogBytes] {
		return l.Exceeded(limits.BacklogBytes, fault.LimitReached, "%d bytes of this peer's saves are waiting; wait for their answers", s.saving.bytes)
	}
	if err := node.checkSaveBytes(); err != nil {
		return err
	}
	work := state.Work
	file := state.Save(l, s.room.time())
	size := len(file)
	s.charge(now, (state.Work-work)/workPerRequest, size)
	node.saveBytes.Add(int64(size))
	err := s.replyThen(now, id, func(ctx context.Context) (protocol.Result, *fault.Error) {
		defer node.saveBytes.Add(-int64(size))
		return job(ctx, file)
	}, func(s *Session) { s.saving.bytes -= size })
	if err != nil {
		node.saveBytes.Add(-int64(size))
		return err
	}
	s.saving.bytes += size
	return nil
}

func (n *Node) checkSaveBytes() *fault.Error {
	most := int64(n.limits[limits.TotalBacklogBytes])
	if waiting, unsent := n.saveBytes.Load(), n.backlog.Load(); waiting > most/saveShare || unsent > most {
		return n.limits.Exceeded(limits.TotalBacklogBytes, fault.LimitReached, "the server has %d bytes to store and send already; try again soon", waiting+unsent)
	}
	return nil
}

func (s *Session) listSaves(now time.Duration, request *protocol.ListSaves) *fault.Error {
	slots, app, owner := s.loop.node.saves, s.seeker.App.ID, s.account.ID
	return s.reply(now, request.ID, func(ctx context.Context) (protocol.Result, *fault.Error) {
		labels, err := slots.List(ctx, app, owner)
		list := new(protocol.SaveList)
		for _, label := range labels {
			list.Saves = append(list.Saves, protocol.SaveInfo{Slot: label.Slot, When: label.When, Version: label.Version, Size: label.Size})
		}
		return list, err
	})
}

func (s *Session) readSave(now time.Duration, request *protocol.ReadSave) *fault.Error {
	node, app, owner := s.loop.node, s.seeker.App.ID, s.account.ID
	if s.saving.reads >= readsAtOnce {
		return fault.New(fault.LimitReached, "%d saves are being exported, which is the most at once; wait for their answers", readsAtOnce)
	}
	if err := node.checkSaveBytes(); err != nil {
		return err
	}
	var file protocol.SaveFile
	err := s.replyThen(now, request.ID, func(ctx context.Context) (_ protocol.Result, err *fault.Error) {
		file.Bytes, err = node.saves.Load(ctx, app, owner, request.Slot)
		return &file, err
	}, func(s *Session) {
		s.saving.reads--
		s.charge(s.loop.now, 0, len(file.Bytes))
	})
	if err == nil {
		s.saving.reads++
	}
	return err
}

func (s *Session) deleteSave(now time.Duration, request *protocol.DeleteSave) *fault.Error {
	slots, app, owner := s.loop.node.saves, s.seeker.App.ID, s.account.ID
	return s.reply(now, request.ID, func(ctx context.Context) (protocol.Result, *fault.Error) {
		return nil, slots.Delete(ctx, app, owner, request.Slot)
	})
}
