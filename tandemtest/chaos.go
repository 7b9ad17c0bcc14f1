package tandemtest

import (
	"cmp"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem"
)

// The environment variables that choose the seeds, and turn direct paths on.
const (
	seedVariable   = "TANDEM_CHAOS_SEED"
	seedsVariable  = "TANDEM_CHAOS_SEEDS"
	directVariable = "TANDEM_CHAOS_DIRECT"
)

// ChaosOptions configure [Chaos].
type ChaosOptions struct {
	// Seeds is how many are tried; 100 if zero. The environment variable
	// TANDEM_CHAOS_SEEDS overrides it, and TANDEM_CHAOS_SEED runs one seed alone.
	Seeds int
	// Peers is how many bots start; 4 if zero. More join as seats allow.
	Peers int
	// Duration is the time in which faults begin; 20 s if zero.
	Duration time.Duration
	// Room is how each bot enters. The room outlives its last peer for the whole run.
	// With DirectPaths, or TANDEM_CHAOS_DIRECT=1, the bots agree to direct paths, and the seed
	// picks their NATs and the links between them.
	Room tandem.RoomOptions
	// Sim configures each run. Its Seed is the first seed. With no Link, the seed
	// picks one for each bot. RecordTo gets only the shrunk run of a failure.
	// With Nodes, the faults include restarts of the room's node, which lose nothing.
	Sim Options
	// Crashes adds crashes of the room's node, after which the last 2 s are lost. It needs Sim.Nodes.
	Crashes bool
}

// A Game is what [Chaos] plays, for one run.
type Game struct {
	// Bot sets up a client that has just entered the room, before its first event.
	// It returns what the client does in each frame, or nil.
	Bot func(bot *Bot) (frame func())
	// Always, if set, is checked after each frame of each bot.
	Always func(bot *Bot) error
	// AtEnd, if set, is checked once all have converged, with the bots that are left.
	// There is at least one.
	AtEnd func(bots []*Bot) error
}

// A Bot is one client in a run of [Chaos].
type Bot struct {
	Room *tandem.Room
	// Rand is this bot's own randomness. With any other, a seed does not replay.
	Rand *rand.Rand

	trial *trial
}

// Mark names a moment in room time that faults should aim at, such as the start
// of a phase or its deadline. Faults can come just before one that is marked
// ahead of time. Many bots may mark the same moment, and a time of zero is none.
// New rounds and new hosts are marked already.
func (b *Bot) Mark(name string, at time.Duration) {
	if at != 0 {
		b.trial.mark(moment{name, at}, b.trial.sim.Now()+at-b.Room.Time())
	}
}

// Fatalf fails the run, from a frame or a handler. It does not return.
func (b *Bot) Fatalf(format string, args ...any) {
	b.trial.fail("bot", "%s: "+format, append([]any{b.Room.Self().Name()}, args...)...)
}

// Chaos plays a game once for each seed. The seed picks joins, leaves, kills,
// freezes, partitions, address changes and host changes. Then the faults stop, and
// every peer that is left must come to hold the server's room, with one host and
// nothing unanswered. For the first seed that fails, Chaos reports the command that
// replays it and a timeline of the faults that matter.
//
// newGame is called for each run, from several goroutines at once. A run must keep
// all that it changes to itself.
func Chaos(t interface {
	T
	Name() string
}, options ChaosOptions, newGame func() Game) {
	t.Helper()
	o := options.complete(t)
	o.Sim.RecordTo = ""
	failures := make([]*failure, o.Seeds)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), o.Seeds) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(o.Seeds); i = next.Add(1) - 1 {
				failures[i] = play(o, drawPlan(o, o.Sim.Seed+uint64(i)), newGame).failure
			}
		})
	}
	workers.Wait()

	var failed []uint64
	for i, f := range failures {
		if f != nil {
			failed = append(failed, o.Sim.Seed+uint64(i))
		}
	}
	if len(failed) == 0 {
		return
	}
	story, shrunk := explain(o, failed[0], failures[failed[0]-o.Sim.Seed], newGame)
	if o.Sim.RecordTo = options.Sim.RecordTo; o.Sim.RecordTo != "" {
		recorded := play(o, shrunk, newGame).sim
		recorded.t = t
		story += "\nrecorded in " + strings.Join(recorded.FinishRecordings(), ", ")
	}
	t.Fatalf("%s\nreplay it:\n  %s\n%s", headline(failed, o.Seeds), replayCommand(t.Name(), failed[0]), story)
}

// complete fills in the defaults, and fails on options that no seed could run with.
func (o ChaosOptions) complete(t T) ChaosOptions {
	t.Helper()
	o.Seeds, o.Peers, o.Duration = cmp.Or(o.Seeds, 100), cmp.Or(o.Peers, 4), cmp.Or(o.Duration, 20*time.Second)
	if seeds, set := numberIn(t, seedsVariable, 31); set {
		o.Seeds = int(seeds)
	}
	if seed, set := numberIn(t, seedVariable, 64); set {
		o.Sim.Seed, o.Seeds = seed, 1
	}
	if on, _ := numberIn(t, directVariable, 1); on == 1 {
		o.Room.DirectPaths = true
	}
	switch {
	case o.Seeds < 1 || o.Peers < 1 || o.Duration < 0:
		t.Fatalf("tandemtest: Seeds (%d), Peers (%d) and Duration (%v) must be positive", o.Seeds, o.Peers, o.Duration)
	case o.Crashes && o.Sim.Nodes == 0:
		t.Fatalf("tandemtest: Crashes needs Sim.Nodes")
	case o.Room.Spectator || o.Room.Headless || o.Room.HostLoss != tandem.AppointPlayer:
		t.Fatalf("tandemtest: Chaos needs bots that can be host; leave Spectator, Headless and HostLoss unset")
	}
	o.Room.Linger = max(o.Room.Linger, 10*time.Minute)
	New(t, o.Sim)
	return o
}

func numberIn(t T, variable string, bits int) (n uint64, set bool) {
	t.Helper()
	text := os.Getenv(variable)
	if text == "" {
		return 0, false
	}
	n, err := strconv.ParseUint(text, 10, bits)
	if err != nil {
		t.Fatalf("tandemtest: %s is %q, but must be a whole number below 2^%d", variable, text, bits)
	}
	return n, true
}
