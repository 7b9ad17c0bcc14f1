package relay

import (
	"cmp"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// commit tells the peers and the lobby of changes that the state has had.
func (r *liveRoom) commit(by room.PeerID, changes []room.Change) {
	if len(changes) == 0 {
		return
	}
	if r.touch(); r.observer != nil {
		r.observer.Commit(r.time(), r.state, slices.DeleteFunc(slices.Clone(changes), room.Told))
	}
	var relist bool
	var password *string
	for i, change := range changes {
		switch change := change.(type) {
		case *room.Joined, *room.Seated, *room.Unseated:
			relist = true
		case *room.Left:
			relist = true
			if s := r.member(change.Peer); s != nil {
				s.sendMessagesAmong(by, changes[:i])
				r.expel(s, kicked(r.state.Name, change.Reason))
			}
		case *room.Appointed:
			if s := r.member(change.Host); s != nil {
				s.inheritBeforeCommit()
			}
		case *room.Configured:
			relist, password = true, cmp.Or(change.Password, password)
		case *room.RoundStarted:
			relist = true
		case *room.Written:
			relist = relist || change.Target == room.Target{} && change.Listed
		case *room.Owned:
			// The change carries the stream's value.
			if object := r.state.Objects.Get(change.Object); object != nil {
				r.forgetStream(object)
			}
		case *room.Despawned:
			if r.forgetStream(change.Was); change.Was.Slot != 0 {
				r.streams.Remove(change.Was.Slot)
			}
		}
	}
	if relist {
		r.loop.node.directory.Update(r.entry, r.state, password)
	}
	if relist && r.kept != nil {
		r.kept.announce()
	}
	r.broadcast(by, changes)
}

// sendMessagesAmong is for a peer that will not get the rest of the commit.
func (s *Session) sendMessagesAmong(by room.PeerID, changes []room.Change) {
	messages := slices.DeleteFunc(slices.Clone(changes), func(change room.Change) bool {
		sent, ok := change.(*room.Sent)
		return !ok || !slices.Contains(sent.To, s.peer)
	})
	if len(messages) > 0 {
		s.sendEvent(protocol.Append(nil, &protocol.Commit{By: by, Changes: messages}))
	}
}

func kicked(roomName, reason string) *fault.Error {
	if reason == "" {
		return fault.New(fault.Kicked, "the host removed you from room %q", roomName)
	}
	return fault.New(fault.Kicked, "the host removed you from room %q: %s", roomName, reason)
}

// broadcast sends each peer the changes that are for it. Peers who get the same
// ones share the frame.
func (r *liveRoom) broadcast(by room.PeerID, changes []room.Change) {
	frames := map[string][]byte{}
	var share []room.Change
	var messagesIncluded []byte
	for _, member := range r.members {
		share, messagesIncluded = share[:0], messagesIncluded[:0]
		for _, change := range changes {
			if to, limited := room.Receivers(change); limited {
				if _, included := slices.BinarySearch(to, member.peer); !included {
					messagesIncluded = append(messagesIncluded, 0)
					continue
				}
				messagesIncluded = append(messagesIncluded, 1)
			}
			share = append(share, change)
		}
		if len(share) == 0 {
			continue
		}
		frame, ok := frames[string(messagesIncluded)]
		if !ok {
			frame = protocol.Append(nil, &protocol.Commit{By: by, Changes: share})
			frames[string(messagesIncluded)] = frame
		}
		member.sendEvent(frame)
	}
}
