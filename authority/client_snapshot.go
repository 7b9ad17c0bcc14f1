package authority

import (
	"errors"
	"slices"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/snapshot"
	"github.com/tandem/tandem/internal/wire"
)

const (
	// staleGrace is how long the last host's entities stay while the new host's first snapshots come.
	staleGrace = 300 * time.Millisecond
	// mostSnapshots bounds the ticks that are remembered.
	mostSnapshots = 512
)

// receive takes only what the host of the present term has sent.
func (c *client) receive(from tandem.PeerID, payload []byte, now float64) {
	if from != c.game.room.Host().ID() {
		return
	}
	r := wire.NewReader(payload)
	sort := r.Byte()
	if sort == refusalPayload {
		c.game.distrust("refusal", c.compare(r.Rest()))
		return
	}
	m := report{term: r.Uint(), tick: int64(r.UintUpTo(lastTick))}
	if sort != snapshotPayload && sort != partPayload && sort != effectsPayload || m.term != c.game.term || m.tick == 0 || float64(m.tick) > now+c.ticks(mostLead) {
		return
	}
	switch sort {
	case snapshotPayload:
		m.read(&r, c.catalogue)
	case effectsPayload:
		m.readOverflow(&r, c.catalogue)
	}
	switch {
	case r.Err() != nil:
		c.game.net.BadValue("snapshot", fault.New(fault.BadValue, "the host sent a malformed snapshot"))
		return
	case m.greeting && m.hash != c.hash:
		c.game.refuse(fault.New(fault.WrongVersion, "the host's rules are not this peer's; %s", ownVersionAdvice))
		return
	case m.greeting && m.sitting > c.sitting:
		if c.sitting != 0 {
			c.beginTerm()
		}
		c.sitting, c.seed = m.sitting, m.seed
	case c.sitting == 0 || m.greeting && m.sitting < c.sitting:
		return
	case sort == effectsPayload:
		c.takeOverflow(&m)
		return
	}

	err := c.decoder.Decode(m.tick, r.Rest(), func(id uint64, row []int64) { c.vouch(ID(id), m.tick, row) }, func(id uint64) { c.bury(ID(id), m.tick) })
	if err != nil {
		if !errors.Is(err, snapshot.ErrNoBaseline) {
			c.game.net.BadValue("snapshot", fault.New(fault.BadValue, "the host sent a malformed snapshot: %v", err))
		}
		return
	}
	c.noteArrival(m.tick, now)
	if sort == snapshotPayload {
		c.takeReport(&m)
	}
}

func (c *client) noteArrival(tick int64, now float64) {
	if n := len(c.snapshots); n == 0 {
		c.staleUntil = now + c.ticks(staleGrace)
	} else if last := c.snapshots[n-1]; tick <= last {
		return
	} else {
		c.clock.needed.note(now - float64(max(last, tick-c.span(stallSlack))))
	}
	// One that has waited for this peer's own stall says nothing of the link.
	if now-c.clock.last < c.ticks(farOut) || c.game.net.Replaying() {
		c.clock.lateness.note(now - float64(tick))
	}
	if len(c.snapshots) == mostSnapshots {
		c.snapshots = slices.Delete(c.snapshots, 0, mostSnapshots/2)
	}
	c.snapshots = append(c.snapshots, tick)
	c.stats.Snapshots++
}

// takeOverflow takes effects only with no gap before them. The next snapshot repeats any others.
func (c *client) takeOverflow(m *report) {
	if m.firstOf > c.effectsHeard {
		return
	}
	if c.hear(m); !m.someWait && m.tick == c.latest.tick {
		c.cancelUnheard(&c.latest)
	}
}

func (c *client) hear(m *report) {
	for i, e := range m.effects {
		if number := m.firstOf + uint64(i); number >= c.effectsHeard {
			c.effectsHeard = number + 1
			c.ledger.confirm(e)
		}
	}
}

// cancelUnheard follows the last of a snapshot's effects. A press that is late may yet be played.
func (c *client) cancelUnheard(m *report) {
	c.ledger.cancelUpTo(max(min(m.heard, m.tick)-c.span(effectSlack)/2, m.tick-c.span(effectSlack)))
}

func (c *client) takeReport(m *report) {
	if c.hear(m); m.tick <= c.latest.tick {
		return
	}
	if !m.someWait {
		c.cancelUnheard(m)
	}
	if m.timed && m.worst > c.unseenUpTo && c.log.at(m.worst) != nil {
		c.clock.leads.note(c.leads[m.worst%int64(len(c.leads))] + m.lateness)
	}
	c.readTrails(m.trailData, func(id ID, differences []int64) { c.addTrail(c.replicas.byID[id], m.tick, differences) })
	c.unsettled = c.unsettled || m.paused != c.paused
	m.effects, m.trailData = nil, nil
	c.latest, c.paused = *m, m.paused
}

// vouch takes the host's row of an entity.
func (c *client) vouch(id ID, tick int64, row []int64) {
	r, k := c.replicas.byID[id], c.kind(id)
	switch {
	case k == nil || c.replicas.overfull() || r == nil && len(c.replicas.byID) >= 2*mostEntities:
		return
	case r == nil:
		r = c.replicas.add(k, id)
	case r.goneAt != 0 && r.visible && !r.stale && !r.stepped && r.known != 0 && r.track.upTo(tick) == r.track.upTo(r.known):
		// It is back in sight before its leaving was drawn.
		r.goneAt = 0
	case r.stale || r.goneAt != 0:
		c.touch(r)
		r.track.clear()
		r.early, r.removed, r.stale, r.doubted, r.goneAt, r.known, r.predictedFrom = r.visible, false, false, false, 0, 0, 0
	case tick <= r.known:
		return
	}

	guess := r.track.exactly(tick)
	wrong := guess != nil && !slices.Equal(guess, row)
	if wrong || guess == nil && r.drawnAt > float64(r.known) {
		c.touch(r)
	}
	if wrong {
		c.mispredicted = c.mispredicted || c.party.has(keeperOf(guess)) || c.party.has(keeperOf(row))
		// A spawn's rows from before the host's first are all that there is of that time.
		if r.known != 0 {
			r.track.dropBetween(r.known, tick)
		}
		if !r.stepped {
			r.track.dropAfter(tick)
		}
	}
	e := headerOf(id, row)
	_, line := c.party.timeOf(&e, float64(max(c.tick, tick)), c.seen.moment(), c.paused)
	c.unsettled = c.unsettled || wrong && r.stepped || !r.stepped && line != interpolated && !r.removed
	r.track.prolong(tick, row)
	c.replicas.weigh(r)
	r.known = tick
}

// addTrail fills in the ticks before a snapshot's, where the track has the snapshot's.
func (c *client) addTrail(r *replica, tick int64, differences []int64) {
	if r == nil || r.known != tick || r.track.exactly(tick) == nil {
		return
	}
	c.touch(r)
	width := r.kind.width
	c.rows = append(c.rows[:0], r.track.exactly(tick)...)
	for back := int64(1); len(differences) > 0; back, differences = back+1, differences[width:] {
		for i, n := range c.rows {
			differences[i] += n
		}
		c.replicas.put(r, tick-back, differences[:width])
	}
}

func (c *client) bury(id ID, tick int64) {
	if r := c.replicas.byID[id]; r != nil && r.goneAt == 0 && tick > r.known {
		r.goneAt = tick
		if r.stepped {
			c.mispredicted, c.unsettled = c.mispredicted || c.party.has(r.record.entity().Keeper()), true
		}
	}
}

func (c *client) touch(r *replica) { r.touch(c.ticks(mostBeyond)) }
