package match_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/match"
)

func TestTheLobbyWaitsForEveryPlayerOnACouchAndForNoSpectator(t *testing.T) {
	p := newParty(t, match.Options{})
	couch := p.joinWith("Couch", tandem.RoomOptions{Players: []string{"Ada", "Bo"}})
	fan := p.joinWith("Fan", tandem.RoomOptions{Spectator: true})
	p.succeeds(fan.Ready())
	p.succeeds(couch.Ready(couch.me))
	p.Run(soon)
	same(t, "the phase with Bo not ready", fan.State().Phase, match.Lobby)
	same(t, "the spectator takes part", fan.TakesPart(fan.me), false)

	couch.Ready()
	p.reach(match.Loading, soon, couch, fan)
	same(t, "Ada is still ready in the next phase", couch.IsReady(couch.me), false)
	couch.Ready()
	p.reach(match.Countdown, soon, couch, fan)
	p.jump(match.Playing, couch, fan)
	p.fails(fan.Report(fan.me, 1), tandem.ErrNotFound)
	same(t, "the spectator's phases", fan.story(), "lobby 0, loading 1, countdown 1, playing 1")
}

func TestTheLobbysClockRunsOnlyWhileEnoughPlayersAreReady(t *testing.T) {
	p := newParty(t, match.Options{MinPlayers: 2, LobbyLimit: 5 * time.Second})
	ada := p.join("Ada").alwaysReady()
	p.Run(10 * time.Second)
	bo, cy := p.join("Bo"), p.join("Cy")
	same(t, "the deadline with one ready", cy.State().Deadline, 0)

	bo.Ready()
	p.Run(soon)
	same(t, "time left", cy.Remaining().Round(time.Second), 4*time.Second)
	bo.Unready()
	p.Run(10 * time.Second)
	same(t, "the lobby", cy.State(), match.State{Phase: match.Lobby})

	bo.Ready()
	p.reach(match.Loading, 5*time.Second+soon, ada, cy)
	same(t, "Cy's phases", cy.story(), "lobby 0, loading 1")
}

func TestAPlayerWhoNeverLoadsHoldsTheRoundUpOnlyUntilTheLimit(t *testing.T) {
	p := newParty(t, match.Options{MinPlayers: 2})
	ada, bo := p.join("Ada").alwaysReady(), p.join("Bo")
	bo.Ready()
	p.reach(match.Countdown, time.Minute, ada)
	same(t, "time spent loading", (ada.heard[2].Started - ada.heard[1].Started).Round(time.Second), 30*time.Second)
}

func TestAReadyMarkFromAnEarlierPhaseIsRefused(t *testing.T) {
	p := newParty(t, match.Options{Round: brief()})
	ada, bo := p.join("Ada"), p.join("Bo")
	p.jump(match.Loading, ada, bo)
	bo.client.Stall(2 * soon)
	ada.Jump(match.Loading)
	p.Run(soon)
	p.fails(bo.Ready(), tandem.ErrConflict)
	same(t, "Bo's round", bo.State().Round, 2)
	same(t, "Bo is ready", bo.IsReady(bo.me), false)
}

func TestTakingReadyBackJustInTimeStopsTheStart(t *testing.T) {
	p := newParty(t, match.Options{MinPlayers: 2})
	ada, bo := p.join("Ada"), p.join("Bo")
	p.succeeds(bo.Ready())
	ada.client.SetLink("rtt=400ms")
	p.succeeds(ada.Ready())
	p.succeeds(bo.Unready())
	p.Run(2 * soon)
	same(t, "Ada's phases", ada.story(), "lobby 0")
}

func TestAPlayerWhoIsAwayHoldsNothingUpAndKeepsTheirPlace(t *testing.T) {
	p := newParty(t, match.Options{Round: []match.Step{
		{Phase: match.Loading, Limit: time.Minute, UntilReady: true},
		{Phase: match.Playing, Scored: true, LateJoinersWatch: true},
	}})
	ada, bo := p.join("Ada"), p.join("Bo")
	p.jump(match.Loading, ada, bo)
	p.succeeds(ada.Ready())
	bo.client.SetLink("loss=100%")
	p.reach(match.Playing, 3*time.Second+soon, ada)

	bo.client.SetLink("")
	p.reach(match.Playing, hostGap, bo)
	p.succeeds(bo.Report(bo.me, 1))
}

func TestAHostThatPausesToLoadIsWaitedFor(t *testing.T) {
	p := newParty(t, match.Options{})
	ada, bo := p.join("Ada"), p.join("Bo")
	ada.OnPhase(func(now match.State) {
		if now.Phase == match.Loading {
			ada.client.Pause()
			p.After(6*time.Second, func() {
				ada.client.Unpause()
				ada.Ready()
			})
		}
	})
	p.jump(match.Loading, ada, bo)
	bo.Ready()
	p.reach(match.Countdown, hostGap, ada, bo)
	same(t, "time spent loading", (bo.heard[2].Started - bo.heard[1].Started).Round(time.Second), 6*time.Second)
	same(t, "Ada is still host", ada.room.IsHost(), true)
}

func TestARaceWaitsForAPlayerWhoIsAway(t *testing.T) {
	p := newParty(t, match.Options{Round: []match.Step{
		{Phase: match.Playing, Limit: time.Minute, Scored: true, UntilReported: true},
		{Phase: match.Results, Limit: time.Minute},
	}})
	ada, bo := p.join("Ada"), p.join("Bo")
	p.jump(match.Playing, ada, bo)
	p.succeeds(ada.Report(ada.me, 1))
	bo.client.SetLink("loss=100%")
	p.Run(10 * time.Second)
	bo.client.SetLink("")
	p.succeeds(bo.Report(bo.me, 2))
	p.reach(match.Results, soon, ada, bo)
}
