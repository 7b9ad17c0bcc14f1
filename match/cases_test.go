package match_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/tandemtest"
)

// exits are the ways in which a host goes.
var exits = []struct {
	name string
	take func(*guest)
}{
	{"is killed", func(g *guest) { g.client.Kill() }},
	{"leaves", func(g *guest) { g.room.Leave() }},
	{"hands over", func(g *guest) { g.room.HandOver(g.room.Peers()[1]) }},
	{"hangs and comes back", func(g *guest) { g.client.Freeze(5 * time.Second) }},
}

// eachDeath runs a story for each way and each frame in which the host can go
// within a span, each time with another seed.
func eachDeath(t *testing.T, span time.Duration, options match.Options, story func(p *party, when time.Duration, exit func(*guest))) {
	const frameRate = 30
	seed := uint64(0)
	for when := time.Duration(0); when < span; when += time.Second / frameRate {
		for _, exit := range exits {
			seed++
			t.Run(fmt.Sprintf("seed %d, the host %s at %v", seed, exit.name, when.Round(time.Millisecond)), func(t *testing.T) {
				world := tandemtest.Options{Seed: seed, Link: "rtt=60ms,jitter=10ms,loss=2%", FrameRate: frameRate}
				story(newPartyIn(t, world, options), when, exit.take)
			})
		}
	}
}

// The span covers the end of play, the points, the switch and the next load.
func TestS5APlayerJoinsJustBeforeALevelSwitchWhileTheHostDrops(t *testing.T) {
	options := match.Options{Levels: []string{"a", "b", "c"}, MinPlayers: 3, Round: []match.Step{
		{Phase: match.Loading, Limit: time.Minute, UntilReady: true},
		{Phase: match.Playing, Limit: time.Hour, Scored: true},
		{Phase: match.Results, Limit: 500 * time.Millisecond},
	}}
	eachDeath(t, 1500*time.Millisecond, options, func(p *party, when time.Duration, exit func(*guest)) {
		host := p.join("Host").alwaysReady()
		stayers := []*guest{p.join("Ada").alwaysReady(), p.join("Bo").alwaysReady(), p.join("Cy").alwaysReady()}
		p.reach(match.Playing, 5*soon, append(stayers, host)...)
		for i, g := range stayers {
			p.succeeds(g.Report(g.me, 3-i))
		}
		host.Next()
		p.await("the order is in the room", 5*soon, func() bool { return !stayers[0].CanReport(stayers[0].me) })

		p.After(when, func() { exit(host) })
		p.Run(time.Duration(p.Rand().Int64N(int64(400 * time.Millisecond))))
		stayers = append(stayers, p.join("Di").alwaysReady())
		p.Run(when)
		for _, g := range stayers {
			p.await("round 2 is played", hostGap, func() bool { return g.State().Round == 2 && g.State().Phase == match.Playing })
		}
		p.Run(5 * time.Second)

		want := stayers[0].State()
		same(p.t, "the level", want.Level, "b")
		same(p.t, "Ada's phases", stayers[0].story(), "lobby 0 a, loading 1 a, playing 1 a, results 1 a, loading 2 b, playing 2 b")
		for _, g := range stayers {
			same(p.t, "the state", g.State(), want)
			same(p.t, "the last phase heard of", g.heard[len(g.heard)-1], want)
			same(p.t, "the board", board(g.Standings()[:3]), "0 Ada 0 +0 =10, 0 Bo 0 +0 =8, 0 Cy 0 +0 =6")
		}
	})
}

func TestPointsAreGivenOnceWheneverTheHostDropsAroundTheDeadline(t *testing.T) {
	round := brief()
	round[2].Limit = 0
	options := match.Options{Round: round, Teams: 2}
	eachDeath(t, 500*time.Millisecond, options, func(p *party, when time.Duration, exit func(*guest)) {
		host, ada, bo := p.join("Host"), p.join("Ada"), p.join("Bo")
		p.jump(match.Playing, host, ada, bo)
		p.succeeds(ada.Report(ada.me, 1))
		p.Run(ada.Remaining() - 200*time.Millisecond)
		p.After(when, func() { exit(host) })
		p.Run(time.Duration(p.Rand().Int64N(int64(250 * time.Millisecond))))
		report := bo.Report(bo.me, 2)
		p.reach(match.Results, hostGap, ada, bo)
		p.Run(6 * time.Second)

		players, teams := "1 Bo 2 +10 =10, 2 Ada 1 +8 =8", "1 team1 2 +10 =10, 2 team2 1 +8 =8"
		lines := ada.Standings()[:2]
		if report.Err() != nil {
			players, teams, lines = "1 Ada 1 +10 =10", "1 team2 1 +10 =10, 0 team1 0 +0 =0", lines[:1]
		}
		same(p.t, "the board", board(lines), players)
		same(p.t, "the teams' board", board(bo.TeamStandings()), teams)
	})
}

func TestS7TheRoundGoesOnAtOnceWhenTheLastLoaderLeaves(t *testing.T) {
	for seed := range uint64(30) {
		p := newPartyIn(t, tandemtest.Options{Seed: seed, Link: "rtt=60ms,jitter=10ms,loss=2%"}, match.Options{})
		guests := []*guest{p.join("Ada"), p.join("Bo"), p.join("Cy")}
		p.jump(match.Loading, guests[0], guests...)
		// For a third of the seeds, the one who leaves is the host.
		leaver, a, b := guests[seed%3], guests[(seed+1)%3], guests[(seed+2)%3]
		p.succeeds(a.Ready())
		p.succeeds(b.Ready())
		p.Run(soon)
		same(t, "the phase", a.State().Phase, match.Loading)
		leaver.room.Leave()
		p.reach(match.Countdown, soon, a, b)
	}
}

func TestS7HoldsWheneverTheHostDrops(t *testing.T) {
	round := brief()
	round[1].Limit = 0
	eachDeath(t, 400*time.Millisecond, match.Options{Round: round}, func(p *party, when time.Duration, exit func(*guest)) {
		host, ada, bo, cy := p.join("Host"), p.join("Ada"), p.join("Bo"), p.join("Cy")
		p.jump(match.Loading, host, ada, bo, cy)
		for _, g := range []*guest{host, ada, bo} {
			p.succeeds(g.Ready())
		}
		p.After(when, func() { exit(host) })
		p.After(100*time.Millisecond, func() { cy.room.Leave() })
		p.reach(match.Playing, hostGap, ada, bo)
		p.Run(6 * time.Second)
		same(p.t, "Bo's phases", bo.story(), "lobby 0, loading 1, playing 1")
		same(p.t, "Bo's state", bo.State(), ada.State())
	})
}

func TestADeposedHostChangesNothingEvenIfAnyoneMayWrite(t *testing.T) {
	p := newParty(t, match.Options{Round: append(brief()[1:2], match.Step{Phase: match.Results})})
	ada, bo := p.joinWith("Ada", tandem.RoomOptions{AnyoneWrites: true}), p.join("Bo")
	p.jump(match.Playing, ada, bo)
	p.succeeds(ada.Report(ada.me, 1))
	ada.client.SetLink("loss=100%")
	p.Run(8 * time.Second)
	ada.client.SetLink("")
	p.Run(5 * time.Second)
	same(t, "Bo's phases", bo.story(), "lobby 0, playing 1, results 1")
	same(t, "Ada's board", board(ada.Standings()), "1 Ada 1 +10 =10, 0 Bo 0 +0 =0")
}
