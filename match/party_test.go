package match_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/tandemtest"
)

const (
	// soon is a few round trips on the tests' links.
	soon = time.Second
	// hostGap is longer than a room goes without a host after a crash.
	hostGap = 10 * time.Second
)

// A party is a simulated room whose peers all run a match.
type party struct {
	*tandemtest.Sim
	t       *testing.T
	options match.Options
	hostKey string
}

// A guest is one peer of a party, with the phases that its handler has heard of.
type guest struct {
	*match.Match[int]
	client *tandemtest.Client
	room   *tandem.Room
	me     tandem.Player
	heard  []match.State
}

func newParty(t *testing.T, options match.Options) *party {
	return newPartyIn(t, tandemtest.Options{Seed: 1, Link: "rtt=40ms"}, options)
}

func newPartyIn(t *testing.T, world tandemtest.Options, options match.Options) *party {
	return &party{Sim: tandemtest.New(t, world), t: t, options: options}
}

func (p *party) join(name string) *guest { return p.joinWith(name, tandem.RoomOptions{}) }

func (p *party) joinWith(name string, options tandem.RoomOptions) *guest {
	p.t.Helper()
	g := p.arrive(name, options)
	p.await(name+" joins", hostGap, func() bool { return g.room != nil })
	return g
}

// arrive starts to join, and lets no time pass.
func (p *party) arrive(name string, options tandem.RoomOptions) *guest {
	g := &guest{client: p.Connect(tandem.Options{Name: name, HostKey: p.hostKey})}
	g.client.JoinOrCreate("party", options).Then(func(room *tandem.Room, err error) {
		if err == nil {
			g.Match, err = match.New[int](room, p.options)
		}
		if err != nil {
			p.t.Fatalf("%s cannot join: %v", name, err)
		}
		g.room, g.me = room, room.Me()
		g.OnPhase(func(now match.State) { g.heard = append(g.heard, now) })
		g.client.OnFrame(g.Tick)
	})
	return g
}

func (p *party) await(what string, limit time.Duration, done func() bool) {
	p.t.Helper()
	if !p.Until(limit, done) {
		p.t.Fatalf("not within %v: %s", limit, what)
	}
}

// reach waits until all the guests are in a phase.
func (p *party) reach(phase match.Phase, limit time.Duration, guests ...*guest) {
	p.t.Helper()
	for _, g := range guests {
		p.await(g.room.Self().Name()+" is in "+string(phase), limit, func() bool { return g.State().Phase == phase })
	}
}

// jump has the host go to a phase, and waits until it and the others are there.
func (p *party) jump(phase match.Phase, host *guest, others ...*guest) {
	p.t.Helper()
	p.succeeds(host.Jump(phase))
	p.reach(phase, soon, append(others, host)...)
}

func (p *party) succeeds(request *tandem.Request) {
	p.t.Helper()
	p.fails(request, nil)
}

func (p *party) fails(request *tandem.Request, want error) {
	p.t.Helper()
	p.await("a request is answered", hostGap, request.Done)
	if !errors.Is(request.Err(), want) {
		p.t.Fatalf("the request gave %v, want %v", request.Err(), want)
	}
}

// alwaysReady makes a guest ready in each phase, as soon as it hears of it.
func (g *guest) alwaysReady() *guest {
	g.OnPhase(func(match.State) { g.Ready() })
	return g
}

func (g *guest) story() string {
	var phases []string
	for _, s := range g.heard {
		phases = append(phases, strings.TrimSpace(fmt.Sprint(s.Phase, " ", s.Round, " ", s.Level)))
	}
	return strings.Join(phases, ", ")
}

// board shows each line as "rank name result +gained =points".
func board[R match.Result](lines []match.Standing[R]) string {
	var shown []string
	for _, l := range lines {
		name := l.Player.Name()
		if !l.Player.Exists() {
			name = fmt.Sprint("team", l.Team)
		}
		shown = append(shown, fmt.Sprintf("%d %s %v +%d =%d", l.Rank, name, l.Result, l.Gained, l.Points))
	}
	return strings.Join(shown, ", ")
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// untimed is a round in which only the host ends a phase.
func untimed() []match.Step {
	return []match.Step{{Phase: match.Playing, Scored: true}, {Phase: match.Results}}
}

// brief is a round that goes by in about three seconds.
func brief() []match.Step {
	return []match.Step{
		{Phase: match.Loading, Limit: time.Minute, UntilReady: true},
		{Phase: match.Playing, Limit: 2 * time.Second, Scored: true},
		{Phase: match.Results, Limit: time.Second},
	}
}
