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
	if r.observer != nil {
		r.observer.Commit(r.time(), r.state, changes)
	}
	var relist bool
	var password *string
	for _, change := range changes {
		switch change := change.(type) {
		case *room.Joined:
			relist = true
		case *room.Left:
			relist = true
			if s := r.member(change.Peer); s != nil {
				r.expel(s, kicked(r.state.Name, change.Reason))
			}
		case *room.Configured:
			relist, password = true, cmp.Or(change.Password, password)
		case *room.RoundStarted:
			relist = relist || len(r.listed) > 0
		case *room.Written:
			relist = relist || change.Target == room.Target{} && (change.Listed || slices.Contains(r.listed, change.Key))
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
		r.noteListed()
		r.loop.node.directory.Update(r.entry, r.state, password)
	}
	r.broadcast(by, changes)
}

func (r *liveRoom) noteListed() {
	r.listed = r.listed[:0]
	for _, field := range r.state.Listed() {
		r.listed = append(r.listed, field.Key)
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
