package relay

import (
	"math"

	"github.com/tandem/tandem/internal/limits"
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

func (r *liveRoom) reweigh() { r.setWeight(r.state.Weight(r.loop.node.limits)) }

func (r *liveRoom) setWeight(weight int) {
	if weight != r.weight {
		r.loop.node.roomWeight.Add(int64(weight - r.weight))
		r.weight = weight
	}
}
