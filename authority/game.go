package authority

import (
	"errors"
	"hash/fnv"
	"math"
	"slices"
	"unsafe"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/bridge"
	"github.com/tandem/tandem/internal/fault"
)

// A Game is the rules at work on one peer, as the host or as a client, whichever it is at the time.
// Like the room's client, it belongs to one goroutine.
type Game[I any] struct{ *game }

type game struct {
	*catalogue
	room    *tandem.Room
	net     bridge.Authority
	options Options
	// bind gives a world the rules.
	bind func(*world) script

	role role
	term uint64
	// sitting counts this peer's calls of Play in the room, so that clients can tell its games of one term apart.
	sitting uint64
	pad     pad
	// orders wait for the host's next tick.
	orders []func(*world)
	herald herald
	stats  Stats
	// blank is the base of what is drawn.
	blank    *world
	err      error
	updating bool
	// sought is set from a replay's start or seek until the next update.
	sought bool
	remove []func()
}

// A role is a host or a client.
type role interface {
	receive(from tandem.PeerID, payload []byte, now float64)
	update(now float64, enginesTick bool)
	lastSight() sight
	eachDrawn(k *kind, yield func(unsafe.Pointer) bool)
	getDrawn(k *kind, id ID) unsafe.Pointer
	drawnTick(id ID) float64
	addStats(*Stats)
}

// A script is the rules' functions but Step, for one world.
type script struct {
	start       func()
	join, leave func(tandem.PlayerID)
}

func (r Rules[I]) bind(base *world) script {
	w := &World[I]{base}
	base.step = func() { r.Step(w) }
	forPlayer := func(f func(*World[I], tandem.PlayerID)) func(tandem.PlayerID) {
		return func(player tandem.PlayerID) {
			if f != nil {
				f(w, player)
			}
		}
	}
	return script{join: forPlayer(r.Join), leave: forPlayer(r.Leave), start: func() {
		if r.Start != nil {
			r.Start(w)
		}
	}}
}

type (
	playingKey struct{}
	sittingKey struct{}
)

// Play starts the rules in a room, or in a replay of one. A room has one game at a time. The
// error names a type's field that cannot be sent, or what else is wrong with the rules.
func Play[I any](room *tandem.Room, rules Rules[I], options Options) (*Game[I], error) {
	c, err := newCatalogue(&rules)
	if err == nil {
		options, err = options.withDefaults(c.rate)
	}
	if err == nil {
		err = room.Err()
	}
	if err != nil {
		return nil, err
	}
	g := &game{catalogue: c, room: room, net: bridge.AuthorityOf(room), options: options, bind: rules.bind}
	playing := g.net.Attachment(playingKey{})
	if *playing != nil {
		return nil, fault.New(fault.BadRequest, "room %q has a game already; close that first", room.Name())
	}
	sittings := g.net.Attachment(sittingKey{})
	before, _ := (*sittings).(uint64)
	*playing, *sittings, g.sitting = g, before+1, before+1

	g.pad, g.blank = newPad(c, partyOf(room.Self())), newWorld(c, nil, &g.err)
	g.role, g.term, g.sought = newClient(g), math.MaxUint64, g.net.Replaying()
	g.remove = []func(){
		func() { *playing = nil },
		g.net.OnPayload(g.receive),
		g.net.BeforeParting(g.part),
		tandem.On(room, func(tandem.PlayerJoined) { g.followPlayers() }),
		tandem.On(room, func(tandem.PlayerLeft) { g.followPlayers() }),
		tandem.On(room, func(tandem.PeerLeft) { g.followPlayers() }),
		tandem.On(room, func(tandem.Reset) {
			if g.followPlayers(); g.net.Replaying() {
				g.become(newClient(g))
				g.sought = true
			}
		}),
	}
	return &Game[I]{g}, nil
}

func (g *game) receive(from tandem.PeerID, payload []byte) {
	if g.followHost(); g.err == nil {
		g.role.receive(from, payload, g.now())
		g.shed()
	}
}

// SetInput gives the input of one of this peer's players, which holds until the next.
func (g *Game[I]) SetInput(player tandem.Player, input I) {
	if seat := slices.Index(g.pad.party, player.ID()); seat >= 0 {
		g.pad.set(g.catalogue, seat, unsafe.Pointer(&input), g.role.lastSight())
	}
}

// Do has the host run f at the start of its next tick, as part of the rules: to load a level, say.
// It reports false, and does nothing, on a peer that is not the host.
func (g *Game[I]) Do(f func(w *World[I])) bool {
	const mostOrders = 1024
	g.followHost()
	if _, hosting := g.role.(*host); !hosting || len(g.orders) == mostOrders {
		return false
	}
	g.orders = append(g.orders, func(w *world) { f(&World[I]{w}) })
	return true
}

// Update runs the ticks that are due, brings what is drawn up to date and plays effects. Call it
// once a frame, after Poll and SetInput and before Flush. An error ends the game on this peer: the
// room has ended, the host has other rules, or the rules used a type that they do not declare.
func (g *game) Update() error { return g.update(false) }

// Step is Update for an engine with a fixed tick of its own, at the rules' rate. It runs one tick,
// and now and then two or none to keep in time. What is predicted is drawn as that tick left it.
func (g *game) Step() error { return g.update(true) }

func (g *game) update(enginesTick bool) error {
	if g.err == nil {
		g.err = g.room.Err()
	}
	if g.updating || g.err != nil {
		return g.err
	}
	g.updating = true
	defer func() { g.updating = false }()
	if g.followHost(); g.err == nil {
		g.role.update(g.now(), enginesTick)
		g.shed()
		// The snapshots that lead up to a seek bring effects from before it.
		if g.sought {
			g.herald.waiting = nil
		}
		g.sought = false
		g.herald.tell()
	}
	return g.err
}

// Close stops the game on this peer, which stays in the room. A host should hand its role over.
func (g *game) Close() {
	g.part()
	for _, remove := range g.remove {
		remove()
	}
	g.remove, g.herald.waiting = nil, nil
	g.fail(fault.New(fault.Closed, "the game is closed"))
}

// part leaves the next host the very last tick.
func (g *game) part() {
	if h, hosting := g.role.(*host); hosting && g.err == nil && g.term == g.net.Term() {
		h.part()
	}
}

func (g *game) fail(err error) { g.blank.fail(err) }

// refuse ends the game of a peer whose rules are not the room's, and leaves so that it is never host.
func (g *game) refuse(err error) {
	if g.fail(err); !g.net.Replaying() {
		g.room.Leave()
	}
}

// distrust deals with what is wrong with something that a host has sent, if anything is.
func (g *game) distrust(what string, err error) {
	if errors.Is(err, fault.WrongVersion) {
		g.refuse(err)
	} else if err != nil {
		g.net.BadValue(what, err)
	}
}

// now is the time of this frame, in ticks.
func (g *game) now() float64 { return g.ticks(g.net.FrameTime()) + float64(g.options.firstTick) }

func (g *game) snapshotInterval() int64 { return g.interval(g.options.SnapshotRate) }

func (g *game) interval(rate int) int64 { return int64((g.rate + rate/2) / rate) }

// freshSeed differs from room to room, and is the same when the simulator replays one.
func (g *game) freshSeed() uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(g.room.Code())) // a hash takes all
	return scramble(hash.Sum64()) + uint64(g.net.FrameTime())
}

// followHost takes up the role that this peer has in the present term.
func (g *game) followHost() {
	term := g.net.Term()
	if term == g.term || g.err != nil {
		return
	}
	g.term, g.orders = term, nil
	switch was := g.role.(type) {
	case *client:
		if !g.room.IsHost() {
			was.beginTerm()
			return
		}
	case *host:
		if !g.room.IsHost() {
			c := newClient(g)
			c.adopt(was)
			g.become(c)
			return
		}
	}
	h := newHost(g, g.now())
	h.adopt(g.role)
	g.become(h)
}

func (g *game) become(next role) {
	if c, was := g.role.(*client); was {
		c.ledger.cancelUpTo(math.MaxInt64)
	}
	g.role.addStats(&g.stats)
	g.role, g.stats.Lead, g.stats.Delay = next, 0, 0
}
