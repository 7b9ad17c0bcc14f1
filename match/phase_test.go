package match_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/tandemtest"
)

func TestLevelsRotateAndTheLobbyComesBackAfterTheLastRound(t *testing.T) {
	p := newParty(t, match.Options{Round: brief(), Rounds: 2, Levels: []string{"a", "b", "c"}, MinPlayers: 2})
	ada, bo := p.join("Ada").alwaysReady(), p.join("Bo").alwaysReady()
	p.await("the second match's second round", time.Minute, func() bool { return len(bo.heard) == 12 && len(ada.heard) == 12 })

	same(t, "Bo's phases", bo.story(), "lobby 0 a, loading 1 a, playing 1 a, results 1 a, loading 2 b, playing 2 b, results 2 b, "+
		"lobby 0 c, loading 1 c, playing 1 c, results 1 c, loading 2 a")
	for i := 1; i < len(bo.heard); i++ {
		same(t, "Ada's phase and Bo's", ada.heard[i], bo.heard[i])
	}
	playing, results := bo.heard[2], bo.heard[3]
	same(t, "the time to play", playing.Deadline-playing.Started, 2*time.Second)
	if late := results.Started - playing.Deadline; late < 0 || late > 20*time.Millisecond {
		t.Errorf("the results began %v after the deadline", late)
	}
}

func TestRemainingCountsDownToZeroAndStaysThere(t *testing.T) {
	p := newParty(t, match.Options{Round: brief()})
	ada, bo := p.join("Ada"), p.join("Bo")
	same(t, "time left with no deadline", bo.Remaining(), 0)
	p.jump(match.Playing, ada, bo)
	ada.client.OnFrame(func() {})
	before := bo.Remaining()
	p.Run(time.Second)
	same(t, "a second's worth", (before - bo.Remaining()).Round(50*time.Millisecond), time.Second)
	p.Run(2 * time.Second)
	same(t, "time left", bo.Remaining(), 0)
}

func TestALateJoinerHearsOfThePresentPhaseOnceAndFollowsTheRoomsRules(t *testing.T) {
	p := newParty(t, match.Options{Round: untimed(), Levels: []string{"a", "b"}})
	ada := p.join("Ada")
	p.jump(match.Playing, ada)
	p.options = match.Options{Levels: []string{"x", "y"}}
	bo := p.join("Bo")
	p.Run(soon)
	same(t, "Bo's phases", bo.story(), "playing 1 a")

	var late []match.Phase
	remove := bo.OnPhase(func(now match.State) { late = append(late, now.Phase) })
	p.succeeds(ada.room.Leave())
	p.await("Bo is host", soon, bo.room.IsHost)
	remove()
	p.jump(match.Results, bo)
	bo.Next()
	p.Run(soon)
	same(t, "Bo's phases", bo.story(), "playing 1 a, results 1 a, playing 2 b")
	same(t, "calls of a handler that was added late and then removed", len(late), 1)
}

func TestLateJoinersWatchUntilAPhaseLetsThemIn(t *testing.T) {
	p := newParty(t, match.Options{Round: []match.Step{
		{Phase: match.WarmUp},
		{Phase: match.Countdown, LateJoinersWatch: true},
		{Phase: match.Playing, Scored: true, UntilReported: true, LateJoinersWatch: true},
		{Phase: match.Results},
	}})
	ada := p.join("Ada")
	p.jump(match.WarmUp, ada)
	bo := p.join("Bo")
	p.Run(soon)
	p.jump(match.Countdown, ada, bo)
	cy := p.join("Cy")
	p.jump(match.Playing, ada, bo, cy)
	same(t, "Bo takes part", bo.TakesPart(bo.me), true)
	same(t, "Cy takes part", cy.TakesPart(cy.me), false)
	p.fails(cy.Report(cy.me, 9), tandem.ErrConflict)

	ada.Report(ada.me, 1)
	bo.Report(bo.me, 2)
	p.reach(match.Results, soon, ada, cy)
	same(t, "the board", board(cy.Standings()), "1 Bo 2 +10 =10, 2 Ada 1 +8 =8, 0 Cy 0 +0 =0")

	p.jump(match.Playing, ada, cy)
	p.succeeds(cy.Report(cy.me, 9))
}

func TestTheHostEndsAPhaseOnceHoweverOftenItAsks(t *testing.T) {
	p := newParty(t, match.Options{Round: []match.Step{{Phase: "hide"}, {Phase: "seek"}, {Phase: "gloat"}}})
	ada, bo := p.join("Ada"), p.join("Bo")
	p.jump("hide", ada, bo)
	p.fails(bo.Next(), tandem.ErrNotHost)
	ada.client.OnFrame(func() {
		if ada.Tick(); ada.State().Phase == "hide" {
			ada.Next()
		}
	})
	p.Run(2 * soon)
	same(t, "Bo's phases", bo.story(), "lobby 0, hide 1, seek 1")
}

func TestANewHostCarriesOutTheOldHostsOrder(t *testing.T) {
	p := newParty(t, match.Options{Round: untimed(), Levels: []string{"a", "b", "c"}})
	ada, bo := p.join("Ada"), p.join("Bo")
	p.Run(soon)
	ada.StartRound("c")
	ada.room.Leave()
	p.reach(match.Playing, soon, bo)
	p.succeeds(bo.Jump(match.Playing))
	p.Run(soon)
	same(t, "Bo's phases", bo.story(), "lobby 0 a, playing 1 c, playing 2 a")
}

func TestTheGamesOwnRoundStateIsGoneWhenTheNextRoundIsAnnounced(t *testing.T) {
	p := newParty(t, match.Options{Round: untimed()})
	ada := p.join("Ada")
	p.jump(match.Playing, ada)
	p.succeeds(ada.me.Claim("orb", tandem.PerRound))
	var order []string
	tandem.On(ada.room, func(e tandem.Released) { order = append(order, e.Key) })
	ada.OnPhase(func(now match.State) { order = append(order, string(now.Phase)) })
	p.jump(match.Results, ada)
	p.jump(match.Lobby, ada)
	same(t, "the order", strings.Join(order, " "), "playing results orb lobby")
}

func TestTooFewPlayersFinishTheRoundAndGoBackToTheLobby(t *testing.T) {
	p := newParty(t, match.Options{Round: brief(), MinPlayers: 2})
	ada, bo := p.join("Ada").alwaysReady(), p.join("Bo").alwaysReady()
	p.reach(match.Playing, soon, ada, bo)
	bo.client.Close()
	p.Run(time.Minute)
	same(t, "Ada's phases", ada.story(), "lobby 0, loading 1, playing 1, results 1, lobby 0")
}

func TestAfterAResetTheHandlerHearsOfThePhaseOnlyIfItIsAnother(t *testing.T) {
	world := tandemtest.Options{Seed: 1, FrameRate: 20, Limits: map[string]int{"backlog_bytes": 512 << 10}}
	p := newPartyIn(t, world, match.Options{Round: untimed(), Levels: []string{"a", "b"}})
	ada, bo := p.join("Ada"), p.join("Bo")
	p.jump(match.Playing, ada, bo)
	resets := 0
	tandem.On(bo.room, func(tandem.Reset) { resets++ })
	noise := tandem.Message[[]byte]("noise")
	fallBehind := func(meanwhile func()) {
		before := resets
		bo.client.Stall(10 * time.Second)
		// A client holds 4 MiB of events before the server's backlog starts to fill.
		for range 50 {
			p.succeeds(noise.Send(ada.room, tandem.Others, make([]byte, 250<<10)))
		}
		meanwhile()
		p.await("Bo is reset", time.Minute, func() bool { return resets > before })
		p.Run(soon)
	}

	fallBehind(func() {})
	same(t, "Bo's phases", bo.story(), "lobby 0 a, playing 1 a")
	fallBehind(func() {
		p.jump(match.Results, ada)
		p.jump(match.Playing, ada)
	})
	same(t, "Bo's phases", bo.story(), "lobby 0 a, playing 1 a, playing 2 b")
	same(t, "Bo's last phase", bo.heard[2], ada.State())
	p.succeeds(bo.Report(bo.me, 1))
}

func TestReadingTheStateAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("it counts allocations")
	}
	p := newParty(t, match.Options{})
	ada := p.join("Ada")
	ada.Ready()
	p.Run(time.Second)
	if n := testing.AllocsPerRun(100, func() { ada.State(); ada.Remaining() }); n != 0 || ada.State().Phase != match.Loading {
		t.Errorf("%v allocations in %+v", n, ada.State())
	}
}
