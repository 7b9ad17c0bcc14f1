package tandemtest

import (
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/room"
)

// A trial is one run of a plan.
type trial struct {
	options ChaosOptions
	seed    uint64
	game    Game
	sim     *Sim
	// members are in the order in which they connected.
	members []*member
	// state is the server's room, once there is one, and round and term are as
	// they were last marked.
	state       *room.State
	round, term uint64
	// node is the one that has the room.
	node int
	// lastHost is the host as last marked, and formerHost the one before.
	lastHost, formerHost room.PeerID

	shots  []*shot
	marked map[moment]bool
	// calmAt is when the last fault so far is over.
	calmAt time.Duration
	// resting stops the game's frames. Its handlers still run.
	resting  bool
	timeline []entry
	failure  *failure
}

// A shot is an aimed fault in a run.
type shot struct {
	mishap
	hasMoment, fired bool
}

// A moment is something that faults aim at.
type moment struct {
	name     string
	roomTime time.Duration
}

const hostChange = "the change of host"

// An entry is a line of the timeline.
type entry struct {
	at    time.Duration
	text  string
	fault bool
}

// A failure is why a trial ended. Shrinking keeps to failures of the same check.
type failure struct {
	at          time.Duration
	check, text string
}

func play(o ChaosOptions, p plan, newGame func() Game) (t *trial) {
	o.Sim.Seed = p.seed
	t = &trial{options: o, seed: p.seed, marked: map[moment]bool{}, round: 1, term: 1}
	t.sim = New(t, o.Sim)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *failure:
			t.failure = cause
		default:
			t.failure = &failure{t.sim.Now(), "panic", fmt.Sprintf("panic: %v\n%s", cause, panicSite(string(debug.Stack())))}
		}
	}()
	t.game = newGame()
	for number := range o.Peers {
		t.connect(number)
	}
	for _, m := range p.faults {
		if m.aimed {
			t.load(m)
		} else {
			t.sim.After(m.at, func() { t.inflict(m, "") })
		}
	}
	t.run(o.Duration)
	t.converge()
	return t
}

// panicSite is the files and lines of the calls that led to a panic.
func panicSite(stack string) string {
	const mostCalls = 6
	_, stack, _ = strings.Cut(stack, "\npanic(")
	var calls []string
	for line := range strings.Lines(stack) {
		if place, _, _ := strings.Cut(line, " +0x"); strings.HasPrefix(line, "\t") && !strings.Contains(line, "runtime/") && len(calls) < mostCalls {
			calls = append(calls, strings.TrimRight(place, "\n"))
		}
	}
	return strings.Join(calls, "\n")
}

func (t *trial) fail(check, format string, args ...any) {
	panic(&failure{t.sim.Now(), check, fmt.Sprintf(format, args...)})
}

// Helper implements T.
func (*trial) Helper() {}

// Fatalf implements T.
func (t *trial) Fatalf(format string, args ...any) { t.fail("sim", format, args...) }

func (t *trial) note(format string, args ...any) {
	t.timeline = append(t.timeline, entry{at: t.sim.Now(), text: fmt.Sprintf(format, args...)})
}

// run lets d pass. It looks at the server after each event, so faults can come
// between a change and the news of it.
func (t *trial) run(d time.Duration) {
	const mostEventsAtOnce = 1_000_000
	last, events := t.sim.Now(), 0
	for end := last + d; t.sim.world.Step(end); {
		if events++; t.sim.Now() > last {
			last, events = t.sim.Now(), 0
		} else if events > mostEventsAtOnce {
			t.fail("spin", "time stands still: something keeps asking to run at once")
		}
		if t.state != nil && t.options.Sim.Nodes > 0 {
			t.findRoom(t.state.Code)
		}
		if t.state != nil && (t.state.Round != t.round || t.state.Term != t.term) {
			t.markChanges()
		}
	}
}

// findRoom follows the room to the node that has its newest copy.
func (t *trial) findRoom(code string) {
	for i, server := range t.sim.world.Servers {
		if state := server.Node.State(code); server.Running() && state != nil && (t.state == nil || state.Epoch >= t.state.Epoch) {
			t.state, t.node = state, i
		}
	}
}

func (t *trial) markChanges() {
	if t.state.Round != t.round {
		t.aim(fmt.Sprintf("the start of round %d", t.state.Round), t.sim.Now())
	}
	if t.state.Term != t.term {
		host := "nobody"
		if peer := t.state.Peers.Get(t.state.Host); peer != nil {
			host = peer.Name
		}
		t.note("%s is host", host)
		t.lastHost, t.formerHost = t.state.Host, t.lastHost
		t.aim(hostChange, t.sim.Now())
	}
	t.round, t.term = t.state.Round, t.state.Term
}

func (t *trial) mark(m moment, at time.Duration) {
	if !t.marked[m] {
		t.marked[m] = true
		t.aim(m.name, at)
	}
}

// load has a fault wait for a moment. If none is in view soon, it comes anyway.
func (t *trial) load(m mishap) {
	const longestWait = 2 * time.Second
	s := &shot{mishap: m}
	t.shots = append(t.shots, s)
	t.sim.After(m.at+longestWait+m.offset, func() {
		if !s.hasMoment {
			t.fire(s, "")
		}
	})
}

// aim sets the waiting faults on a moment. Each comes once, for the earliest.
func (t *trial) aim(name string, at time.Duration) {
	for _, s := range t.shots {
		if !s.fired && s.at <= at && at+s.offset < t.options.Duration && (s.kind != handsBack || name == hostChange) {
			s.hasMoment = true
			t.sim.After(at+s.offset-t.sim.Now(), func() { t.fire(s, relativeTo(name, t.sim.Now()-at)) })
		}
	}
}

func (t *trial) fire(s *shot, when string) {
	if !s.fired {
		s.fired = true
		t.inflict(s.mishap, when)
	}
}

func relativeTo(name string, offset time.Duration) string {
	switch offset = offset.Round(time.Millisecond); {
	case offset < 0:
		return fmt.Sprintf(", %v before %s", -offset, name)
	case offset > 0:
		return fmt.Sprintf(", %v after %s", offset, name)
	}
	return ", at " + name
}
