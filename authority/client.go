package authority

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/snapshot"
)

// A client follows the host's snapshots, and predicts what its own players keep.
type client struct {
	*world
	game     *game
	stats    *Stats
	party    party
	replicas replicas
	ledger   ledger

	// The rest of this block is of the present term.
	decoder *snapshot.Decoder
	// sitting is the host's, once a report has brought it with the seed.
	sitting uint64
	// snapshots is the ticks of the latest ones, in order.
	snapshots []int64
	// latest is the newest report, and base the one that the prediction starts from.
	latest, base report
	effectsHeard uint64
	// staleUntil is when the entities of the last term go, unless the new host has them.
	staleUntil float64

	// mispredicted and unsettled say that the newest snapshot calls for a replay.
	mispredicted, unsettled bool
	// borrowed is set when a pickup calls for one, and late is the presses that they all begin with.
	borrowed bool
	late     *command
	// guessedAt is the last tick at which the rules did more than change what they step.
	guessedAt int64

	log commandLog
	// unseenUpTo is the last command from before a first snapshot. Those may wait for a host that
	// has yet to start, so their lateness says nothing of the link.
	unseenUpTo int64
	// leads is the lead at each command in the log.
	leads  []float64
	stride stride
	seen   sight
	clock  clientClock
	// sentUpTo is the newest command of each of the last messages, the latest first.
	sentUpTo [commandCopies]int64
	sentAt   float64

	// The rest is memory that is used again.
	inputs inputs
	buffer []byte
	rows   []int64
}

// commandCopies is how many messages hold each command.
const commandCopies = 5

func newClient(g *game) *client {
	c := &client{game: g, stats: &g.stats, party: g.pad.party, ledger: ledger{game: g}, log: newCommandLog(g.catalogue)}
	c.world = newWorld(g.catalogue, c, &g.err)
	g.bind(c.world)
	c.replicas = replicas{byID: map[ID]*replica{}, byKind: make([][]*replica, len(g.kinds)), mostBytes: cmp.Or(g.options.replicaBytes, mostReplicaBytes)}
	c.leads = make([]float64, len(c.log))
	for _, player := range c.party {
		c.addControl(player, c.party)
	}
	c.beginTerm()
	return c
}

// beginTerm starts afresh with a new host. What is drawn stays until that has had its say.
func (c *client) beginTerm() {
	if c.decoder != nil {
		c.stats.addSent(c.catalogue, c.decoder.BytesByKind(), 0)
	}
	c.decoder, c.sitting, c.effectsHeard = snapshot.NewDecoder(c.wireKinds()), 0, 0
	c.snapshots, c.latest, c.base, c.staleUntil = c.snapshots[:0], report{}, report{}, math.Inf(1)
	c.clock.beginTerm()
	c.sentAt = math.Inf(-1)
	for r := range c.replicas.all {
		if !r.visible && !r.removed && r.goneAt == 0 && r.known != 0 {
			// A seek can end here, before any frame has drawn it.
			r.track.cut(0, r.track.upTo(r.known))
			r.early = true
		}
		r.stale, r.stepped = true, false
	}
	clear(c.stores)
}

// adopt keeps on the screen what this peer had as the host.
func (c *client) adopt(h *host) {
	f := h.history.newest()
	c.paused = h.paused
	for i, k := range c.kinds {
		for j, id := range f.tables[i].ids {
			if !h.inSight(h.stores[i][j]) {
				continue
			}
			r := c.replicas.add(k, id)
			c.replicas.put(r, f.tick, f.tables[i].row(j))
			r.stale, r.early, r.drawn = true, true, h.stores[i][j].drawn
		}
	}
}

func (c *client) update(now float64, enginesTick bool) {
	elapsed := c.clock.advance(c, now)
	if c.latest.tick > c.base.tick && len(c.party) > 0 {
		c.reconcile()
	}
	if c.base.tick > 0 {
		c.predict(now+c.clock.lead, enginesTick)
	} else {
		c.commandUnseen(now)
	}
	c.sendInputs(now)
	c.draw(now, elapsed)
}

// commandUnseen logs the keys that are held while a new host's first snapshot is on its way, so that
// they count a round trip sooner. A press at a picture that stands still does not count.
func (c *client) commandUnseen(now float64) {
	c.game.pad.release(c.catalogue)
	if len(c.party) == 0 || c.game.net.Replaying() || c.game.term <= 1 {
		return
	}
	lead := min(c.clock.lead, c.ticks(mostFirstLead))
	for t := max(c.tick, int64(now)) + 1; float64(t) <= now+lead+1; t++ {
		c.game.pad.take(c.catalogue, c.log, t, sightAt(now, int64(now), int64(now)+1))
		c.tick, c.unseenUpTo = t, t
	}
}

// predict runs the ticks up to a moment. If the host falls silent, it soon stops.
func (c *client) predict(present float64, enginesTick bool) {
	const patience = 500 * time.Millisecond
	furthest := c.latest.tick + min(int64(2*c.clock.lead)+c.span(patience), c.span(mostLead))
	// A report's tick is no use until the entities that go with it have come.
	if c.latest.tick-c.tick > c.span(mostLead) {
		furthest = c.tick
	}
	want := min(c.stride.plan(present, c.tick, c.game.pad.urgent(c.catalogue), enginesTick), furthest)
	for c.tick < want && c.game.err == nil {
		// After a stall, the older ticks are long past on the host.
		if want-c.tick <= c.span(mostCatchUp) {
			c.game.pad.take(c.catalogue, c.log, c.tick+1, c.seen)
			// A tick that has waited for a snapshot has less of a lead, through no fault of the link.
			c.leads[(c.tick+1)%int64(len(c.leads))] = c.clock.lead - max(present-float64(furthest), 0)
		}
		c.advance(nil)
		c.stats.Ticks++
	}
	c.replayBorrowed()
	if c.stride.holdAt(c.tick); c.tick >= furthest {
		c.game.pad.release(c.catalogue)
	}
}

// sendInputs sends the new commands, with those of the last few messages.
func (c *client) sendInputs(now float64) {
	host, interval := c.game.room.Host(), c.game.interval(c.game.options.InputRate)
	if c.game.net.Replaying() || !host.Exists() {
		return
	}
	// With no commands to send, it still has to acknowledge.
	if c.tick < c.sentUpTo[0]+interval && now < c.sentAt+float64(interval)+0.5 {
		return
	}
	m := &c.inputs
	_, recording := c.game.net.Recorded()
	m.term, m.hash, m.keyframes, m.sitting, m.effects = c.game.term, c.hash, recording, c.sitting, c.effectsHeard
	m.ack, m.party, m.commands = c.decoder.AppendAck(m.ack[:0]), c.party, m.commands[:0]
	for t := c.tick; t > max(c.sentUpTo[commandCopies-1], c.latest.heard) && len(m.commands) < mostCommands && c.log.at(t) != nil; t-- {
		m.commands = append(m.commands, *c.log.at(t))
	}
	slices.Reverse(m.commands)
	c.buffer = m.append(c.buffer[:0])
	c.game.net.Cast(host.ID(), c.buffer)
	copy(c.sentUpTo[1:], c.sentUpTo[:])
	c.sentUpTo[0], c.sentAt = c.tick, now
}

func (c *client) lastSight() sight { return c.seen }

func (c *client) addStats(s *Stats) {
	s.addSent(c.catalogue, c.decoder.BytesByKind(), 0)
	s.Lead, s.Delay = c.duration(c.clock.lead), c.duration(c.clock.delay)
}
