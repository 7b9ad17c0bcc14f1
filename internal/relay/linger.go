package relay

import (
	"net/netip"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
)

// emptyRoomShares keeps one address from using up the limit on empty rooms.
const emptyRoomShares = 16

// A linger is the timer that ends an empty room.
type linger struct {
	timer
	room *liveRoom
	// origin is the address of the last peer, while the room counts as empty.
	origin netip.Addr
}

func (g *linger) expire() {
	if g.room.stage() != frozen {
		g.room.close()
	}
}

// start reports false if the room may not linger.
func (g *linger) start(origin netip.Addr) bool {
	l, n := g.room.loop, g.room.loop.node
	n.mu.Lock()
	defer n.mu.Unlock()
	most := n.limits[limits.EmptyRooms]
	if g.room.state.Linger == 0 || n.emptyRooms >= most || n.emptiedBy[origin] > most/emptyRoomShares && !origin.IsLoopback() {
		return false
	}
	g.origin = origin
	n.emptyRooms++
	n.emptiedBy[origin]++
	l.timers.set(&g.timer, l.now+g.room.state.Linger)
	return true
}

func (g *linger) stop() {
	if !g.origin.IsValid() {
		return
	}
	l, n := g.room.loop, g.room.loop.node
	l.timers.set(&g.timer, lane.Never)
	n.mu.Lock()
	defer n.mu.Unlock()
	n.emptyRooms--
	n.emptiedBy.remove(g.origin)
	g.origin = netip.Addr{}
}
