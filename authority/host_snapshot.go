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
	m.effects, m.firstOf = g.owed[:h.effectsThatFit(g.owed, effectRoom)], g.settled
	m.someWait = len(m.effects) < len(g.owed)
	overflow, told := h.overflow(g, len(m.effects))
	h.buffer = m.append(h.buffer[:0])
	m.timed, g.sentAt = false, h.tick

	g.encoder.Encode(h.tick, chosen.entities, max(g.allowance-len(h.buffer), 0), max(bridge.PayloadBytes-len(h.buffer), leastPart), bridge.PayloadBytes-partHeadBytes, func(index int, part []byte) {
		if index > 0 {
			h.buffer = appendPartHead(h.buffer[:0], partPayload, h.game.term, h.tick)
		}
		h.buffer = append(h.buffer, part...)
		g.allowance -= len(h.buffer)
		h.send(g, h.buffer)
	})
	for _, payload := range overflow {
		h.send(g, payload)
	}
	// What must be sent runs up a debt, but not one that starves the rest for good.
	if g.allowance = max(g.allowance, -earned(h.span(budgetBurst))); g.film {
		g.encoder.AckAll()
		g.owed, g.settled, g.greeted = append(g.owed[:0], g.owed[told:]...), g.settled+uint64(told), true
	}
}

func (h *host) send(g *guest, payload []byte) {
	if g.film {
		h.game.net.Film(payload)
	} else {
		h.game.net.Cast(g.peer.ID(), payload)
	}
}

// overflow pays, with up to half of the guest's allowance, for payloads of the effects after those
// that the report tells. Otherwise a round trip could carry no more of them than one report holds.
func (h *host) overflow(g *guest, inReport int) (payloads [][]byte, told int) {
	const headBytes = partHeadBytes + 12
	left := g.allowance / 2
	for told = inReport; told < len(g.owed); {
		rest := g.owed[told:]
		count := h.effectsThatFit(rest, min(left, bridge.PayloadBytes)-headBytes)
		if count == 0 {
			break
		}
		m := report{term: h.game.term, tick: h.tick, effects: rest[:count], firstOf: g.settled + uint64(told), someWait: count < len(rest)}
		payload := m.appendOverflow(nil)
		payloads, told, left = append(payloads, payload), told+count, left-len(payload)
		g.allowance -= len(payload)
	}
	return payloads, told
}

func (h *host) effectsThatFit(effects []effect, room int) int {
	h.buffer = h.buffer[:0]
	for i := range effects {
		if h.buffer = effects[i].append(h.buffer, h.tick); len(h.buffer) > room {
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
