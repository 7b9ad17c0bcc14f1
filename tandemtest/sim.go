// Package tandemtest runs a game's real clients and the real server in one
// goroutine, on a virtual clock and network. A match of minutes takes
// milliseconds, and the same seed gives the same run.
//
//	sim := tandemtest.New(t, tandemtest.Options{Seed: 1, Link: "mobile"})
//	ada := sim.Connect(tandem.Options{Name: "Ada"})
//	room, err := ada.JoinOrCreate("arena", tandem.RoomOptions{}).Wait(t.Context())
//	ada.OnFrame(func() { /* the game's frame */ })
//	sim.Run(10 * time.Second)
package tandemtest

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/netsim"
	"github.com/tandem/tandem/internal/sim"
)

// T is the part of testing.TB that a Sim uses, to fail on its own misuse.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

type noTest struct{}

func (noTest) Helper()                           {}
func (noTest) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

// Options configure a Sim.
type Options struct {
	// Seed decides every key, delay and loss.
	Seed uint64
	// Link is the link that each client starts on, as for --link: a preset,
	// figures or a file. Empty is perfect. A file's clock is the Sim's.
	Link string
	// FrameRate is how often each client is polled in a second; 60 if zero.
	FrameRate int
	// Limits changes the server's limits, by the names in docs/limits.md.
	Limits map[string]int
	// HostKeys has, by app, the secret that its headless hosts connect with.
	HostKeys map[string]string
	// Nodes is the number of servers, up to 16, which clients connect to in turn. They keep
	// their rooms in a store, so they can be restarted and crashed. Zero is one that does not.
	Nodes int
	// Boards has, by app, what server.App's Boards has.
	Boards map[string]Boards
	// RecordTo is a folder in which every room is recorded. Without one none is,
	// whatever its options say.
	RecordTo string
}

// A Sim is one server and its clients. Time passes only in Run, Until and a
// request's Wait.
type Sim struct {
	t       T
	options Options
	world   *sim.World
	links   map[string]netsim.Link
	clients int

	recordings recordings
}

// simLoops is more than one, so that sessions move between loops as they do on a
// real server.
const simLoops = 2

// New returns a Sim with no clients. Outside a test t can be nil, and misuse then panics.
func New(t T, options Options) *Sim {
	if t == nil {
		t = noTest{}
	}
	t.Helper()
	return start(t, options, sim.Config{})
}

func start(t T, options Options, config sim.Config) *Sim {
	t.Helper()
	const fastestFrameRate = 10_000
	if options.FrameRate = cmp.Or(options.FrameRate, 60); options.FrameRate < 0 || options.FrameRate > fastestFrameRate {
		t.Fatalf("tandemtest: FrameRate is %d, but must be from 1 to %d", options.FrameRate, fastestFrameRate)
	}
	const mostNodes = 16
	if config.Nodes = options.Nodes; options.Nodes < 0 || options.Nodes > mostNodes {
		t.Fatalf("tandemtest: Nodes is %d, but must be from 0 to %d", options.Nodes, mostNodes)
	}
	s := &Sim{t: t, options: options, links: map[string]netsim.Link{}}
	s.link(options.Link)
	var err error
	config.Seed, config.Loops, config.HostKeys = options.Seed, simLoops, options.HostKeys
	config.Observe, config.Boards = s.record, boardRules(options.Boards)
	if config.Limits, err = limits.Changed(options.Limits); err == nil {
		s.world, err = sim.New(config)
	}
	if err != nil {
		t.Fatalf("tandemtest: %v", err)
	}
	return s
}

func (s *Sim) link(spec string) netsim.Link {
	s.t.Helper()
	link, known := s.links[spec]
	if !known {
		var err error
		if link, err = netsim.Parse(spec); err != nil {
			s.t.Fatalf("tandemtest: %v", err)
		}
		s.links[spec] = link
	}
	return link
}

// Now is the time since the Sim began.
func (s *Sim) Now() time.Duration { return s.world.Now() }

// Rand is the seed's randomness, for bots that should replay too.
func (s *Sim) Rand() *rand.Rand { return s.world.Rand }

// Run lets d pass.
func (s *Sim) Run(d time.Duration) {
	for end := s.Now() + d; s.world.Step(end); {
	}
}

// Until lets time pass until done returns true, and reports whether it did within
// the limit.
func (s *Sim) Until(limit time.Duration, done func() bool) bool {
	for end := s.Now() + limit; !done(); {
		if !s.world.Step(end) {
			return done()
		}
	}
	return true
}

// After has f called once d has passed.
func (s *Sim) After(d time.Duration, f func()) { s.world.At(s.Now()+d, f) }

// FreezeServer holds the first server's process up for d. Packets wait for it.
func (s *Sim) FreezeServer(d time.Duration) { s.world.Server.Freeze(d, false) }

// Digest sums up every packet so far, with its time. Two runs with the same
// digest were the same run.
func (s *Sim) Digest() uint64 { return s.world.Digest() }
