package authority

import (
	"errors"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
)

// partingPatience is how long after the server has had its last hand-over a host that is still
// host takes it that it stays so.
const partingPatience = 250 * time.Millisecond

// A succession is a host's dealings with the hosts before and after it.
type succession struct {
	// inheritedAt is the last tick whose commands an earlier host has played.
	inheritedAt int64

	nextHandOver  int64
	handOversOpen int
	// parting is set once it has asked to give up its role, and answeredAt is when the server last
	// answered a hand-over.
	parting    bool
	answeredAt float64
}

// inherit carries on from the last host's state. Ticks count room time, so the game misses those
// since, and no id is given twice.
func (h *host) inherit(state []byte) {
	var m handOver
	if err := m.read(state, h.catalogue); err != nil {
		h.game.distrust("hand-over", err)
		return
	}
	// The last host may have been ahead by a tick, but a wild clock does not take this one along.
	h.tick = min(max(h.tick, m.tick), h.tick+h.span(mostCatchUp))
	h.started, h.seed, h.joined, h.paused = true, m.seed, m.joined, max(m.paused+h.tick-m.tick, 0)
	h.inheritedAt = min(m.tick, h.tick)
	h.restore(&m.frame)
	// The last host checked these peers' rules, so they need not ask first.
	for _, peer := range h.game.room.Peers() {
		if players := peer.Players(); peer != h.game.room.Self() && len(players) > 0 && slices.Contains(h.joined, players[0].ID()) {
			h.admit(peer)
		}
	}
}

// part leaves the next host the very last tick, with the orders that were still to be run.
func (h *host) part() {
	if len(h.game.orders) > 0 && !h.inTick && !h.parting {
		h.advance()
		clear(h.drawnFresh)
	}
	h.parting = true
	h.handOver()
}

// standsStill reports whether the host is giving up its role, so that any more ticks would be lost.
func (h *host) standsStill(now float64) bool {
	h.parting = h.parting && (h.handOversOpen > 0 || now < h.answeredAt+h.ticks(partingPatience))
	return h.parting
}

// handOver leaves the server the whole state.
func (h *host) handOver() {
	if !h.started {
		return
	}
	m := handOver{*h.history.newest(), h.paused, h.seed, h.joined}
	h.buffer = m.append(h.buffer[:0], h.catalogue)
	h.nextHandOver = h.tick + h.span(handOverInterval)
	h.handOversOpen++
	h.stats.HandOverBytes += uint64(len(h.buffer))
	h.game.net.Bequeath(h.buffer, func(err error) {
		h.handOversOpen--
		if h.answeredAt = h.game.now(); errors.Is(err, fault.TooLarge) {
			h.game.net.BadValue("hand-over", err)
		}
	})
}
