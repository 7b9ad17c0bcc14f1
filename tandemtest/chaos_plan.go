package tandemtest

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// A plan is all that a seed has decided before its run. Any of its faults can be
// left out, and the rest still make sense.
type plan struct {
	seed   uint64
	faults []mishap
}

// A mishap is one fault in a plan.
type mishap struct {
	kind mishapKind
	at   time.Duration
	// An aimed one waits for the first moment after at, and comes offset from it.
	aimed  bool
	offset time.Duration
	// bot is the number of the bot that it befalls, or that gets the host's role.
	// With atHost, it befalls whoever is host by then.
	bot    int
	atHost bool
	length time.Duration
}

type mishapKind int

const (
	joins mishapKind = iota
	leaves
	quits
	killed
	frozen
	serverFrozen
	stalls
	pauses
	cutOff
	cannotSend
	cannotHear
	dropped
	changesAddress
	losesUDP
	handsOver
	handsBack
	losesPaths
	nodeRestarts
	nodeCrashes
)

var mishapKinds = [...]struct {
	words  string
	weight int
	lasts  bool
}{
	joins:          {"starts to join", 2, false},
	leaves:         {"leaves", 1, false},
	quits:          {"closes its client", 1, false},
	killed:         {"is killed", 3, false},
	frozen:         {"is frozen", 2, true},
	serverFrozen:   {"the server is frozen", 1, true},
	stalls:         {"stalls", 2, true},
	pauses:         {"pauses", 2, true},
	cutOff:         {"is cut off", 2, true},
	cannotSend:     {"cannot send", 2, true},
	cannotHear:     {"cannot hear", 2, true},
	dropped:        {"drops its connection", 4, false},
	changesAddress: {"changes its address", 2, false},
	losesUDP:       {"can no longer use UDP", 1, false},
	handsOver:      {"hands the role to", 4, false},
	handsBack:      {"hands the role back to", 1, false},
	losesPaths:     {"is cut off from the other peers", 3, true},
	nodeRestarts:   {"the room's node is stopped, and down", 5, true},
	nodeCrashes:    {"the room's node crashes, and is down", 3, true},
}

// Each use of randomness has a stream of its own, so that a run with fewer faults
// stays like the run with all.
const (
	planStream = iota << 32
	linkStream
	botStream
)

func randomness(seed uint64, stream, index uint64) *rand.Rand {
	// Nearby seeds give PCG related first numbers, so they are mixed first.
	mixer := rand.NewPCG(seed*0x9e3779b97f4a7c15+1, (stream+index)*0xc2b2ae3d27d4eb4f+1)
	return rand.New(rand.NewPCG(mixer.Uint64(), mixer.Uint64()))
}

type planner struct {
	*rand.Rand
	grace time.Duration
	// kinds has each kind that this seed uses, as often as its weight.
	kinds  []mishapKind
	bots   int
	faults []mishap
}

func drawPlan(o ChaosOptions, seed uint64) plan {
	p := planner{Rand: randomness(seed, planStream, 0), grace: cmp.Or(o.Room.Grace, room.DefaultGrace), bots: o.Peers}
	// A seed does without some kinds, so that the rest meet each other more often.
	for len(p.kinds) == 0 {
		for kind, traits := range mishapKinds {
			if o.has(mishapKind(kind)) && p.IntN(3) > 0 {
				p.kinds = append(p.kinds, slices.Repeat([]mishapKind{mishapKind(kind)}, traits.weight)...)
			}
		}
	}
	meanGap := min(p.between(700*time.Millisecond, 3*time.Second), o.Duration/2)
	for at := p.between(0, meanGap); at < o.Duration; at += p.between(1, 2*meanGap) {
		p.burst(at)
	}
	return plan{seed, p.faults}
}

func (o ChaosOptions) has(kind mishapKind) bool {
	if kind == serverFrozen && o.Sim.Nodes > 1 {
		return o.Crashes // to the others, a long freeze is one
	}
	if kind == losesPaths {
		return o.Room.DirectPaths
	}
	return kind < nodeRestarts || kind == nodeRestarts && o.Sim.Nodes > 0 || o.Crashes
}

func (p *planner) between(least, most time.Duration) time.Duration {
	return least + time.Duration(p.Int64N(int64(max(most-least, 1))))
}

// burst adds faults that come within a round trip or two of each other.
func (p *planner) burst(at time.Duration) {
	aimed, victim := p.IntN(3) > 0, p.IntN(p.bots)
	spread := p.between(10*time.Millisecond, 300*time.Millisecond)
	for range 1 + p.IntN(4) {
		m := mishap{kind: p.kinds[p.IntN(len(p.kinds))], at: at, aimed: aimed, bot: victim, atHost: p.IntN(5) < 2}
		if aimed {
			m.offset = p.between(-spread, spread)
		} else {
			m.at += p.between(0, spread)
		}
		if p.IntN(3) == 0 {
			m.bot = p.IntN(p.bots)
		}
		if mishapKinds[m.kind].lasts {
			m.length = p.length(m.kind)
		}
		p.add(m)
		if m.kind == handsOver && p.IntN(2) == 0 {
			p.addReturn(m)
		}
		if m.kind == leaves || m.kind == quits || m.kind == killed || m.length > p.grace {
			p.add(mishap{kind: joins, at: at + p.between(0, 2*time.Second), aimed: aimed, offset: p.between(-2*spread, 0)})
		}
	}
}

// addReturn has the role come back to a host that is slow to learn that it left.
func (p *planner) addReturn(handOver mishap) {
	slow := handOver
	slow.kind = []mishapKind{cannotHear, pauses, stalls, frozen}[p.IntN(4)]
	slow.atHost, slow.length = true, p.between(500*time.Millisecond, 2*time.Second)
	p.add(slow)
	p.add(mishap{kind: handsBack, at: handOver.at, offset: p.between(0, 300*time.Millisecond)})
}

func (p *planner) add(m mishap) {
	switch m.kind {
	case joins:
		m.bot, m.atHost = p.bots, false
		p.bots++
	case handsOver:
		m.atHost = true
	case handsBack:
		m.atHost, m.aimed = true, true
	}
	p.faults = append(p.faults, m)
}

// length is mostly short, and else near one of the times at which the server acts.
func (p *planner) length(kind mishapKind) time.Duration {
	threshold := protocol.Patience
	switch chance := p.IntN(10); {
	case chance < 6:
		return p.between(50*time.Millisecond, 1500*time.Millisecond)
	case chance < 9 || kind == serverFrozen || kind == stalls || kind >= losesPaths:
	case kind == pauses:
		threshold = protocol.PausedPatience
	default:
		threshold += p.grace
	}
	return threshold + p.between(-500*time.Millisecond, 1500*time.Millisecond)
}
