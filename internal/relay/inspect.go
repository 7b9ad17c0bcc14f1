package relay

import (
	"time"

	"github.com/tandem/tandem/internal/room"
)

// These are for the simulator, where no loop runs while they do.

// State returns the room with this code, or nil.
func (n *Node) State(code string) *room.State {
	if r := n.roomWith(code); r != nil {
		return r.state
	}
	return nil
}

// Backdate makes a room older for the peers who join it from now on.
func (n *Node) Backdate(code string, by time.Duration) { n.roomWith(code).origin -= by }

func (n *Node) roomWith(code string) *liveRoom {
	for _, l := range n.Loops {
		for _, r := range l.rooms {
			if r.state.Code == code && r.stage() != frozen {
				return r
			}
		}
	}
	return nil
}
