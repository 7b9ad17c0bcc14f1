package authority

import (
	"math"
	"slices"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/wire"
)

// A host runs the game for one term.
type host struct {
	*keep
	game   *game
	stats  *Stats
	script script
	// started is set once the rules' Start has run, here or on an earlier host.
	started bool
	// joined is the players whom the rules know, and roster is set when that may be out of date.
	joined []tandem.PlayerID
	roster bool

	// inTick is set while the rules run.
	inTick bool
	log    commandLog
	stride stride
	// seen is what this peer last drew.
	seen sight

	// self is what this peer's players may see, if that is not everything.
	self    *guest
	guests  []*guest
	guestOf map[tandem.PeerID]*guest
	// refused has the tick before which a peer with other rules is not told so again.
	refused map[tandem.PeerID]int64
	film    *guest
	// filmedHere is set while this peer records, which needs a keyframe to start from.
	filmedHere bool
	// admitted counts the guests so far, which spreads their snapshots over the ticks.
	admitted int64

	succession

	// The rest is memory that is used again.
	survey         survey
	choice         choice
	inputs         inputs
	buffer, trails []byte
	drawnFresh     []bool
}

func newHost(g *game, now float64) *host {
	h := &host{
		keep: newKeep(g.catalogue, g.options.Rewind, &g.err), game: g, stats: &g.stats, log: newCommandLog(g.catalogue),
		guestOf: map[tandem.PeerID]*guest{}, refused: map[tandem.PeerID]int64{}, roster: true, drawnFresh: make([]bool, len(g.kinds)),
	}
	h.script = g.bind(h.world)
	h.tick = int64(math.Floor(now))
	h.paused, h.seed = h.tick, g.freshSeed()
	for _, player := range g.pad.party {
		h.addControl(player, g.pad.party)
	}
	if inherited := g.net.Inheritance(); inherited != nil {
		h.inherit(inherited)
	}
	h.history.record(h.world)
	h.look()
	h.stride, h.seen = stride{present: float64(h.tick), from: h.tick - 1}, sightAt(float64(h.tick), h.tick, h.tick)
	return h
}

func (h *host) admit(peer tandem.Peer) *guest {
	g := h.newGuest(peer)
	h.admitted++
	g.due = h.tick + 1 + h.admitted%h.game.snapshotInterval()
	h.guests, h.guestOf[peer.ID()], h.roster = append(h.guests, g), g, true
	return g
}

func (h *host) receive(from tandem.PeerID, payload []byte, now float64) {
	r, m := wire.NewReader(payload), &h.inputs
	if r.Byte() != inputsPayload {
		return
	}
	if m.readHead(&r); r.Err() != nil || m.term != h.game.term || from == h.game.room.Self().ID() {
		return
	}
	peer, g := h.game.room.Peer(from), h.guestOf[from]
	switch {
	case m.hash != h.hash:
		if h.tick >= h.refused[from] {
			h.refused[from] = h.tick + h.span(guestPatience)
			h.game.net.Tell(from, append([]byte{refusalPayload}, h.description...))
		}
		return
	case g == nil && peer.Exists():
		g = h.admit(peer)
	case g == nil:
		return
	}
	if m.readCommands(&r, len(h.presses), g.party); r.Err() == nil {
		g.take(h, m, now)
	}
}

func (h *host) update(now float64, enginesTick bool) {
	if h.standsStill(now) {
		return
	}
	want := h.stride.plan(now, h.tick, h.game.pad.urgent(h.catalogue), enginesTick)
	if missed := want - h.tick - h.span(mostCatchUp); missed > 0 {
		h.skip(missed)
	}
	for h.tick < want && h.game.err == nil {
		h.advance()
	}
	h.seen = sightAt(h.stride.present, h.stride.from, h.tick)
	clear(h.drawnFresh)
	h.sendSnapshots()
	if h.tick >= h.nextHandOver && h.handOversOpen == 0 && h.game.err == nil {
		h.handOver()
	}
}

// skip has the game miss some ticks. Presses for the last of them count as late ones.
func (h *host) skip(ticks int64) {
	h.tick, h.paused = h.tick+ticks, h.paused+ticks
	for _, g := range h.guests {
		g.heardAt += ticks
		for t := h.tick - min(ticks, h.span(latePresses)) + 1; t <= h.tick; t++ {
			if missed := g.log.at(t); missed != nil {
				g.late = h.addPresses(g.late, missed)
			}
		}
	}
}

// advance runs one tick.
func (h *host) advance() {
	h.inTick = true
	defer func() { h.inTick = false }()
	h.tick++
	h.stats.Ticks++
	present := sightAt(float64(h.tick-1), h.tick-1, h.tick-1)
	h.game.pad.take(h.catalogue, h.log, h.tick, h.seen)
	h.apply(h.game.pad.party, h.log, nil, present)
	for _, g := range h.guests {
		h.apply(g.party, g.log, g.late, present)
		g.late = nil
	}
	for _, c := range h.controls {
		c.sight = h.fair(c.sight)
	}

	if !h.started {
		h.started = true
		h.script.start()
	}
	if h.roster {
		h.followRoster()
	}
	orders := h.game.orders
	h.game.orders = nil
	for _, order := range orders {
		order(h.world)
	}
	h.step()
	h.catchUp()
	h.history.record(h.world)
	h.look()

	for _, e := range h.fired {
		if h.self == nil || h.self.plays(h, &e) {
			h.game.herald.post(e, played, confirmed)
		}
		e.row = h.public(&e)
		h.eachListening(func(g *guest) { g.fresh = append(g.fresh, e) })
	}
	h.fired = h.fired[:0]
}

// public is an effect's row without what only the host sees.
func (h *host) public(e *effect) []int64 {
	row := slices.Clone(e.row)
	for i, f := range h.effects[e.index].Fields {
		if f.Host {
			row[i] = 0
		}
	}
	return row
}

// followRoster tells the rules who has come and gone.
func (h *host) followRoster() {
	h.roster = false
	room := h.game.room
	h.guests = slices.DeleteFunc(h.guests, func(g *guest) bool {
		if g.peer.Exists() {
			return false
		}
		delete(h.guestOf, g.peer.ID())
		for _, player := range g.party {
			delete(h.controls, player)
		}
		h.retire(g)
		return true
	})
	for peer := range h.refused {
		if !room.Peer(peer).Exists() {
			delete(h.refused, peer)
		}
	}
	h.joined = slices.DeleteFunc(h.joined, func(player tandem.PlayerID) bool {
		if room.Player(player).Exists() {
			return false
		}
		h.script.leave(player)
		h.removeAllOf(player)
		return true
	})
	for _, player := range room.Players() {
		if h.controls[player.ID()] != nil && !slices.Contains(h.joined, player.ID()) {
			h.joined = append(h.joined, player.ID())
			h.script.join(player.ID())
		}
	}
}

func (h *host) removeAllOf(player tandem.PlayerID) {
	for _, records := range h.stores {
		for _, r := range records {
			r.removed = r.removed || player != 0 && r.entity().Player == player
		}
	}
}
