package authority

import (
	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/bridge"
)

const (
	// partHeadBytes is the most that leads a later part, and leastPart the least room for a first.
	partHeadBytes, leastPart = 20, 200
	// filmBudget is the bytes of a recording in a second.
	filmBudget = 256 << 10
)

// eachListening visits the guests who are sent snapshots.
func (h *host) eachListening(visit func(*guest)) {
	for _, g := range h.guests {
		if h.tick-g.heardAt <= h.span(guestPatience) {
			visit(g)
		}
	}
	if h.film != nil {
		visit(h.film)
	}
}

func (h *host) sendSnapshots() {
	byServer, here := h.game.net.Recorded()
	if !byServer && !here {
		h.film = nil
	} else if h.film == nil {
		h.film = h.newGuest(tandem.Peer{})
		h.film.film, h.film.keyframes = true, true
	} else if here && !h.filmedHere {
		h.film.nextKeyframe = 0
	}
	h.filmedHere = here
	interval := h.game.snapshotInterval()
	h.eachListening(func(g *guest) {
		g.throttle.follow(h.catalogue, h.tick, g.encoder.Receipt(), h.game.options.Budget)
		if h.started && h.tick >= g.due {
			g.due += (h.tick-g.due)/interval*interval + interval
			h.sendSnapshot(g)
		}
	})
}

func (h *host) sendSnapshot(g *guest) {
	budget := g.throttle.budget(h.game.options.Budget)
	if g.film {
		budget = max(budget, filmBudget)
	}
	earned := func(ticks int64) int { return int(min(ticks, int64(h.rate)) * int64(budget) / int64(h.rate)) }
	g.allowance = min(g.allowance+earned(h.tick-g.sentAt), earned(h.span(budgetBurst)))
	keyframe := g.keyframes && h.tick >= g.nextKeyframe
	if keyframe {
		g.encoder.Restart()
		g.nextKeyframe = h.tick + h.span(keyframeInterval)
	}

	chosen := h.choose(g)
	g.owe(h)
	h.trails = h.appendTrails(h.trails[:0], chosen.trails, h.tick-trailSnapshots*h.game.snapshotInterval()+1)
	m := &g.report
	m.term, m.tick, m.paused, m.trailData = h.game.term, h.tick, h.paused, h.trails
	m.greeting, m.hash, m.seed, m.sitting = keyframe || !g.greeted, h.hash, h.seed, h.game.sitting
	m.playing, m.kept, m.heard = len(g.party) > 0, chosen.kept, max(g.heard, h.tick-h.span(mostLead))
	m.effects, m.firstOf = g.owed[:h.effectsThatFit(g.owed)], g.settled
	m.someWait = len(m.effects) < len(g.owed)
	h.buffer = m.append(h.buffer[:0])
	m.timed, g.sentAt = false, h.tick

	g.encoder.Encode(h.tick, chosen.entities, max(g.allowance-len(h.buffer), 0), max(bridge.PayloadBytes-len(h.buffer), leastPart), bridge.PayloadBytes-partHeadBytes, func(index int, part []byte) {
		if index > 0 {
			h.buffer = appendPartHead(h.buffer[:0], partPayload, h.game.term, h.tick)
		}
		h.buffer = append(h.buffer, part...)
		if g.allowance -= len(h.buffer); g.film {
			h.game.net.Film(h.buffer)
		} else {
			h.game.net.Cast(g.peer.ID(), h.buffer)
		}
	})
	// What must be sent runs up a debt, but not one that starves the rest for good.
	if g.allowance = max(g.allowance, -earned(h.span(budgetBurst))); g.film {
		g.encoder.AckAll()
		g.owed, g.settled, g.greeted = append(g.owed[:0], g.owed[len(m.effects):]...), g.settled+uint64(len(m.effects)), true
	}
}

func (h *host) effectsThatFit(effects []effect) int {
	h.buffer = h.buffer[:0]
	for i := range effects {
		if h.buffer = effects[i].append(h.buffer, h.tick); len(h.buffer) > effectRoom {
			return i
		}
	}
	return len(effects)
}

// retire adds what a guest was sent to the statistics.
func (h *host) retire(g *guest) {
	h.stats.addSent(h.catalogue, g.encoder.BytesByKind(), g.encoder.LeftOut())
}

func (h *host) addStats(s *Stats) {
	for _, g := range h.guests {
		s.addSent(h.catalogue, g.encoder.BytesByKind(), g.encoder.LeftOut())
	}
}
