package match_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/tandemtest"
)

func TestWhichOfSeveralResultsIsKept(t *testing.T) {
	for name, c := range map[string]struct {
		options match.Options
		want    int
	}{
		"the highest": {match.Options{}, 7},
		"the lowest":  {match.Options{LowerWins: true}, -2},
		"the last":    {match.Options{KeepLast: true}, 3},
	} {
		for _, pause := range []time.Duration{0, 30 * time.Millisecond, soon} {
			p := newParty(t, c.options)
			ada := p.join("Ada")
			p.jump(match.Playing, ada)
			var requests []*tandem.Request
			for _, result := range []int{0, 7, 5, -2, 3} {
				requests = append(requests, ada.Report(ada.me, result))
				p.Run(pause)
			}
			for _, request := range requests {
				p.succeeds(request)
			}
			got, _ := ada.Result(ada.me)
			same(t, fmt.Sprint(name, " of results ", pause, " apart"), got, c.want)
		}
	}
}

func TestTiesShareARankAndPointsAddUpUntilTheNextMatch(t *testing.T) {
	p := newParty(t, match.Options{Round: untimed(), Rounds: 2, Points: []int{5, 3, 1}})
	couch := p.joinWith("Couch", tandem.RoomOptions{Players: []string{"Ada", "Bo", "Cy", "Di", "Ed"}})
	play := func(results ...int) {
		p.jump(match.Playing, couch)
		for i, result := range results {
			couch.Report(couch.room.Players()[i], result)
		}
		p.jump(match.Results, couch)
	}
	play(0, 4, 4, 2)
	same(t, "round 1", board(couch.Standings()), "1 Bo 4 +5 =5, 1 Cy 4 +5 =5, 3 Di 2 +1 =1, 4 Ada 0 +0 =0, 0 Ed 0 +0 =0")
	play(9, 1)
	same(t, "round 2", board(couch.Standings()), "1 Ada 9 +5 =5, 2 Bo 1 +3 =8, 0 Cy 0 +0 =5, 0 Di 0 +0 =1, 0 Ed 0 +0 =0")

	couch.Next()
	p.reach(match.Lobby, soon, couch)
	var overall string
	for _, line := range couch.Standings() {
		overall += fmt.Sprintf("%d%s ", line.Overall, line.Player.Name())
	}
	same(t, "the lobby's board", overall, "1Bo 2Ada 2Cy 4Di 5Ed ")
	play(1)
	same(t, "the next match", board(couch.Standings()[:2]), "1 Ada 1 +5 =5, 0 Bo 0 +0 =0")
}

func TestRanksStayWhenTheWinnerLeavesAfterThePoints(t *testing.T) {
	p := newParty(t, match.Options{Round: untimed()})
	ada, bo := p.join("Ada"), p.join("Bo")
	p.jump(match.Playing, ada, bo)
	ada.Report(ada.me, 1)
	p.succeeds(bo.Report(bo.me, 2))
	p.jump(match.Results, ada, bo)
	bo.client.Close()
	p.Run(soon)
	same(t, "the board", board(ada.Standings()), "2 Ada 1 +8 =8")
}

func TestAResultThatRacesTheDeadlineIsCountedOrRefused(t *testing.T) {
	outcomes := map[bool]int{}
	for early := -20 * time.Millisecond; early < 400*time.Millisecond; early += 10 * time.Millisecond {
		for _, slow := range []string{"Ada", "Bo"} {
			p := newParty(t, match.Options{Round: brief()})
			guests := map[string]*guest{"Ada": p.join("Ada"), "Bo": p.join("Bo")}
			ada, bo := guests["Ada"], guests["Bo"]
			p.jump(match.Playing, ada, bo)
			p.succeeds(ada.Report(ada.me, 5))
			p.succeeds(bo.Report(bo.me, 1))
			guests[slow].client.SetLink("rtt=300ms")
			p.Run(bo.Remaining() - early)
			report := bo.Report(bo.me, 9)
			p.reach(match.Results, 2*soon, bo)
			p.await("the answer", soon, report.Done)

			want := "1 Bo 9 +10 =10, 2 Ada 5 +8 =8"
			if report.Err() != nil {
				p.fails(report, tandem.ErrConflict)
				want = "1 Ada 5 +10 =10, 2 Bo 1 +8 =8"
			}
			same(t, fmt.Sprint(early, " early, with ", slow, " slow"), board(bo.Standings()), want)
			outcomes[report.Err() == nil]++
		}
	}
	same(t, "kinds of outcome", len(outcomes), 2)
}

func TestAResultCountsEvenIfTheHostHasNotSeenItsPlayerJoin(t *testing.T) {
	p := newParty(t, match.Options{Round: brief()})
	ada := p.join("Ada")
	p.jump(match.Playing, ada)
	p.Run(ada.Remaining() - 600*time.Millisecond)
	ada.client.SetLink("rtt=1400ms")
	bo := p.join("Bo")
	p.succeeds(bo.Report(bo.me, 3))
	p.reach(match.Results, 5*soon, bo)
	same(t, "the board", board(bo.Standings()), "1 Bo 3 +10 =10, 0 Ada 0 +0 =0")
}

func TestTheDeadlineHoldsWhileTheHostIsStuck(t *testing.T) {
	p := newParty(t, match.Options{Round: brief()})
	ada, bo := p.join("Ada"), p.join("Bo")
	p.jump(match.Playing, ada, bo)
	ada.client.OnFrame(func() {})
	same(t, "Bo can report", bo.CanReport(bo.me), true)
	p.Run(bo.Remaining() + time.Millisecond)
	same(t, "Bo can report", bo.CanReport(bo.me), false)
	p.fails(bo.Report(bo.me, 1), tandem.ErrConflict)
}

func TestResultsFromTheWarmUpOrTheLastRoundAreRefused(t *testing.T) {
	p := newParty(t, match.Options{Round: append([]match.Step{{Phase: match.WarmUp}}, untimed()...)})
	ada, bo := p.join("Ada"), p.join("Bo")
	for _, from := range []match.Phase{match.WarmUp, match.Playing} {
		p.jump(from, ada, bo)
		p.Run(soon)
		bo.client.Stall(2 * soon)
		ada.Jump(match.Playing)
		p.Run(soon)
		p.fails(bo.Report(bo.me, 1), tandem.ErrConflict)
	}
	same(t, "the board", board(ada.Standings()), "0 Ada 0 +0 =0, 0 Bo 0 +0 =0")
}

func TestAGameEventEndsTheRoundTogetherWithItsLastResult(t *testing.T) {
	p := newParty(t, match.Options{Round: []match.Step{
		{Phase: match.Playing, Scored: true}, {Phase: "flood", Scored: true}, {Phase: match.Results},
	}})
	ada, bo := p.join("Ada"), p.join("Bo")
	p.jump(match.Playing, ada, bo)
	bo.client.Stall(2 * soon)
	ada.Next()
	p.Run(soon)
	p.succeeds(bo.Report(bo.me, 4))
	same(t, "the board in the flood", board(bo.Standings()), "1 Bo 4 +0 =0, 0 Ada 0 +0 =0")

	p.succeeds(ada.room.Update(func() {
		ada.Report(ada.me, 6)
		ada.Next()
	}))
	p.reach(match.Results, soon, bo)
	same(t, "the board", board(bo.Standings()), "1 Ada 6 +10 =10, 2 Bo 4 +8 =8")
}

func TestASteadyFlowOfResultsCannotHoldAPhaseOpen(t *testing.T) {
	for name, c := range map[string]struct {
		step match.Step
		end  func(host *guest)
	}{
		"the deadline": {match.Step{Limit: soon / 2}, func(*guest) {}},
		"the host":     {match.Step{}, func(host *guest) { host.Next() }},
		"all reported": {match.Step{UntilReported: true}, func(host *guest) { host.Report(host.me, 0) }},
	} {
		t.Run(name, func(t *testing.T) {
			c.step.Phase, c.step.Scored = match.Playing, true
			p := newParty(t, match.Options{Round: []match.Step{c.step, {Phase: match.Results}}})
			ada, bo := p.join("Ada"), p.join("Bo")
			p.jump(match.Playing, ada, bo)
			coins := 0
			bo.client.OnFrame(func() { coins++; bo.Report(bo.me, coins) })
			p.Run(soon / 4)
			c.end(ada)
			p.reach(match.Results, soon, bo)
		})
	}
}

func TestARoundThatEndsWithItsScoredPhaseGivesPointsUnlessItIsAbandoned(t *testing.T) {
	for want, end := range map[int]func(*guest) *tandem.Request{
		10: (*guest).Next,
		0:  func(g *guest) *tandem.Request { return g.Jump(match.Playing) },
	} {
		p := newParty(t, match.Options{Round: untimed()[:1]})
		ada := p.join("Ada")
		p.jump(match.Playing, ada)
		ada.Report(ada.me, 1)
		end(ada)
		p.Run(soon)
		same(t, "the round", ada.State().Round, 2)
		same(t, "the board", board(ada.Standings()), fmt.Sprint("0 Ada 0 +0 =", want))
	}
}

func TestTeamsAreKeptEvenAndRankedByTheirPlayersResults(t *testing.T) {
	for lowerWins, want := range map[bool]string{
		false: "1 team2 9 +10 =10, 2 team1 8 +8 =8, 0 team3 0 +0 =0",
		true:  "1 team1 1 +10 =10, 2 team2 4 +8 =8, 0 team3 0 +0 =0",
	} {
		p := newParty(t, match.Options{Round: untimed(), Teams: 3, LowerWins: lowerWins})
		couch := p.joinWith("Couch", tandem.RoomOptions{Players: []string{"Ada", "Bo", "Cy"}})
		p.Run(soon)
		p.succeeds(couch.SetTeam(couch.room.Players()[2], 1))
		p.jump(match.Playing, couch)
		di := p.join("Di")
		p.Run(soon)
		same(t, "the newcomer's team", di.Team(di.me), 3)
		p.fails(di.SetTeam(di.room.Players()[0], 2), tandem.ErrNotOwner)
		p.succeeds(di.SetTeam(di.me, 2))

		for i, result := range []int{1, 4, 7, 5} {
			couch.Report(couch.room.Players()[i], result)
		}
		p.jump(match.Results, couch, di)
		same(t, "the teams' board", board(di.TeamStandings()), want)
		p.jump(match.Lobby, couch, di)
		same(t, "the leader's points in the lobby", di.TeamStandings()[0].Points, 10)
		p.jump(match.Playing, couch, di)
		same(t, "the leader's points in the next match", di.TeamStandings()[0].Points, 0)
	}
}

func TestAFullRoomOf256PlaysWithinTheDefaultLimits(t *testing.T) {
	round := brief()
	round[1].LateJoinersWatch = true
	points := make([]int, 256)
	for i := range points {
		points[i] = 256 - i
	}
	p := newPartyIn(t, tandemtest.Options{Seed: 1, Link: "rtt=40ms", FrameRate: 10},
		match.Options{Round: round, Rounds: 1, MinPlayers: 256, Teams: 16, Points: points})
	var couches []*guest
	for i := range 32 {
		g := p.joinWith(fmt.Sprint("couch", i), tandem.RoomOptions{MaxPlayers: 256, Players: make([]string, 8)})
		tandem.On(g.room, func(e tandem.Refused) { t.Errorf("couch %d: %v", i, e.Err) })
		couches = append(couches, g)
	}
	for i, g := range couches {
		g.OnPhase(func(now match.State) {
			if now.Phase == match.Playing {
				for seat, player := range g.room.Self().Players() {
					g.Report(player, 8*i+seat+1)
				}
			} else if now.Phase != match.Results {
				g.Ready()
			}
		})
	}
	last := couches[31]
	p.reach(match.Results, 10*soon, last)
	lines := last.Standings()
	same(t, "lines", len(lines), 256)
	for i, line := range lines {
		same(t, "rank, result and points", [3]int{line.Rank, line.Result, line.Points}, [3]int{i + 1, 256 - i, 256 - i})
	}
	same(t, "the best team", board(last.TeamStandings()[:1]), "1 team16 2176 +256 =256")
}
