package authority

import (
	"math"
	"slices"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/snapshot"
	"github.com/tandem/tandem/motion"
)

const (
	// A peer that has sent nothing for this long is sent nothing.
	guestPatience = 3 * time.Second
	// keyframeInterval is how long a replay may take to show the world after a seek.
	keyframeInterval = time.Second
	// A budget that is not used is saved up for this long.
	budgetBurst = 250 * time.Millisecond
	// A peer is told of an effect for this long, and of at most so many at a time.
	effectPatience              = 2 * time.Second
	mostOwedEffects, effectRoom = 256, 300
)

// A guest is what a host keeps of another peer, or of a recording.
type guest struct {
	peer  tandem.Peer
	party party
	film  bool

	log commandLog
	// late has the presses that missed their ticks.
	late *command
	// heard is its newest command's tick, and heardAt when anything last came.
	heard, heardAt int64
	report         report

	encoder *snapshot.Encoder
	// greeted is set once it has the seed.
	greeted, keyframes bool
	// due is the tick of its next snapshot, and nextKeyframe of its next keyframe.
	due, nextKeyframe int64
	allowance         int
	throttle          throttle

	// sent has, by kind, the entities that it was meant to have as of sentAt. before is the same a snapshot earlier.
	sent, before []store
	sentAt       int64
	eyes         []motion.Vec3

	// owed are the effects that it has not acknowledged. settled counts those before them.
	owed    []effect
	settled uint64
	// fresh are those since its last snapshot, which it may not be meant to see.
	fresh []effect
}

func (h *host) newGuest(peer tandem.Peer) *guest {
	g := &guest{
		peer: peer, log: newCommandLog(h.catalogue), encoder: snapshot.NewEncoder(h.wireKinds()), heard: h.inheritedAt, heardAt: h.tick,
		sent: make([]store, len(h.kinds)), before: make([]store, len(h.kinds)), sentAt: h.tick - h.span(budgetBurst),
	}
	g.party = partyOf(peer)
	for _, player := range g.party {
		h.addControl(player, g.party).guest = g
	}
	return g
}

// take keeps a message's commands. Nothing in it is trusted: there is one command for a tick,
// and none for a tick that is long past, far ahead or the last host's.
func (g *guest) take(h *host, m *inputs, now float64) {
	g.heardAt, g.keyframes, g.greeted = h.tick, m.keyframes, m.sitting == h.game.sitting
	if m.sitting != 0 && !g.greeted {
		return // it answers a game that this host has closed
	}
	_ = g.encoder.Ack(m.ack) // a false ack harms only its sender's picture
	if done := min(m.effects-g.settled, uint64(len(g.owed))); m.effects > g.settled {
		g.owed, g.settled = slices.Delete(g.owed, 0, int(done)), g.settled+done
	}
	// While the host itself is held up, nothing that waits for it gets any later.
	now = min(now, float64(h.tick+1))
	for i := range m.commands {
		c := &m.commands[i]
		if g.log.at(c.tick) != nil || c.tick <= h.inheritedAt || c.tick > h.tick+h.span(mostLead) {
			continue
		}
		// A tick runs as its time begins.
		if lateness := now - float64(c.tick-1); c.tick > g.heard && (!g.report.timed || lateness > g.report.lateness) {
			g.report.timed, g.report.worst, g.report.lateness = true, c.tick, math.Min(lateness, h.ticks(mostLead))
		}
		if g.heard = max(g.heard, c.tick); c.tick <= h.tick-h.span(latePresses) {
			continue
		}
		if g.log.put(c); c.tick <= h.tick {
			g.late = h.addPresses(g.late, c)
			h.stats.LateInputs++
		}
	}
}

func (g *guest) plays(h *host, e *effect) bool {
	return e.source == 0 || g.party.has(e.cause) || g.hears(h, e.emitter)
}

// owe adds the fresh effects that the guest should play, and gives up on old ones.
func (g *guest) owe(h *host) {
	for _, e := range g.fresh {
		if g.plays(h, &e) {
			g.owed = append(g.owed, e)
		}
	}
	g.fresh = g.fresh[:0]
	old := max(len(g.owed)-mostOwedEffects, 0)
	for old < len(g.owed) && h.tick-g.owed[old].tick > h.span(effectPatience) {
		old++
	}
	g.owed, g.settled = slices.Delete(g.owed, 0, old), g.settled+uint64(old)
}
