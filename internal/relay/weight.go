package relay

import (
	"math"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/room"
)

// heaviestRoom is the weight to which a room may grow now. The second half of the budget is kept for
// light rooms, and is more than one address's sessions can fill with those.
func (n *Node) heaviestRoom() int {
	const lightShare = 1000
	switch all, most := n.roomWeight.Load(), n.limits[limits.TotalRoomBytes]; {
	case all >= int64(most):
		return 0
	case all >= int64(most/2):
		return most / lightShare
	}
	return math.MaxInt
}

func (n *Node) checkNewRoom(state *room.State) *fault.Error {
	if state.Weight(n.limits) > n.heaviestRoom() {
		return room.ErrTooHeavy(n.limits)
	}
	return nil
}

// heaviest is the weight to which this room may grow now.
func (r *liveRoom) heaviest() int { return max(r.loop.node.heaviestRoom(), r.granted) }

// reweigh also grants some leeway, since even a match that does not grow has messages on their way
// to its host and objects that come and go. While the room may not grow, its grant only falls.
func (r *liveRoom) reweigh() {
	const leewayShare = 1 << 16
	node := r.loop.node
	weight := r.state.Weight(node.limits)
	if grant := weight + node.limits[limits.TotalRoomBytes]/leewayShare; r.granted == 0 || grant < r.granted || weight <= node.heaviestRoom() {
		r.granted = grant
	}
	r.setWeight(weight)
}

func (r *liveRoom) setWeight(weight int) {
	if weight != r.weight {
		r.loop.node.roomWeight.Add(int64(weight - r.weight))
		r.weight = weight
	}
}
