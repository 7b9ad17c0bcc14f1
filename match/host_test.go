package match_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/tandemtest"
)

func TestAHeadlessHostWaitsForPlayersAndGoesBackToTheLobbyWithoutThem(t *testing.T) {
	world := tandemtest.Options{Seed: 1, HostKeys: map[string]string{"demo": "a secret for the tests"}}
	p := newPartyIn(t, world, match.Options{Round: brief()})
	p.hostKey = world.HostKeys["demo"]
	host := p.joinWith("Host", tandem.RoomOptions{Headless: true}).alwaysReady()
	p.hostKey = ""
	p.Run(time.Minute)
	same(t, "the phases with nobody there", host.story(), "lobby 0")

	ada := p.join("Ada").alwaysReady()
	p.reach(match.Playing, soon, ada, host)
	p.succeeds(host.Report(host.room.Players()[0], 3))
	p.reach(match.Results, 3*time.Second, ada)
	same(t, "the board", board(ada.Standings()), "1 Ada 3 +10 =10")
	ada.client.Close()
	p.Run(time.Minute)
	same(t, "the host's phases", host.story(), "lobby 0, loading 1, playing 1, results 1, lobby 0")
}

func TestASpellWithNoHostTakesNothingFromTheNextPhase(t *testing.T) {
	p := newParty(t, match.Options{Round: brief()})
	ada, fan := p.join("Ada"), p.joinWith("Fan", tandem.RoomOptions{Spectator: true})
	p.jump(match.Playing, ada, fan)
	ada.client.Close()
	p.Run(time.Minute)
	same(t, "the phase with no host", fan.State().Phase, match.Playing)

	p.join("Bo")
	p.reach(match.Results, soon, fan)
	same(t, "time left", fan.Remaining().Round(time.Second), time.Second)
}

func TestCoinsCountedInMessagesToTheHostCountOnceWheneverItDrops(t *testing.T) {
	const coinsToWin = 4
	coin := tandem.Message[tandem.PlayerID]("coin", tandem.PerRound)
	eachDeath(t, 400*time.Millisecond, match.Options{Round: untimed()}, func(p *party, when time.Duration, exit func(*guest)) {
		host, ada, bo := p.join("Host"), p.join("Ada"), p.join("Bo")
		for _, g := range []*guest{host, ada, bo} {
			coin.Handle(g.room, func(_ tandem.Peer, id tandem.PlayerID) {
				if player := g.room.Player(id); g.CanReport(player) {
					coins, _ := g.Result(player)
					g.Report(player, coins+1)
					if coins+1 == coinsToWin {
						g.Next()
					}
				}
			})
		}
		p.jump(match.Playing, host, ada, bo)
		p.After(when, func() { exit(host) })
		// Ada also sends Bo's coins, so that they come in a known order: two for Bo,
		// four for Ada, and one for Bo that is too late.
		for _, finder := range []*guest{bo, bo, ada, ada, ada, ada, bo} {
			coin.Send(ada.room, tandem.Host, finder.me.ID())
		}
		p.reach(match.Results, hostGap, ada, bo)
		p.Run(6 * time.Second)
		same(p.t, "the board", board(bo.Standings()[:2]), "1 Ada 4 +10 =10, 2 Bo 2 +8 =8")
		same(p.t, "Bo's phases", bo.story(), "lobby 0, playing 1, results 1")
	})
}

func TestAChangeOfPhaseThatPassesALimitIsReportedOnceASecond(t *testing.T) {
	world := tandemtest.Options{Seed: 1, Limits: map[string]int{"update_changes": 5}}
	p := newPartyIn(t, world, match.Options{})
	ada := p.join("Ada").alwaysReady()
	refusals := 0
	tandem.On(ada.room, func(e tandem.Refused) {
		mentions(t, e.Err, "update_changes")
		refusals++
	})
	p.Run(4500 * time.Millisecond)
	same(t, "refusals", refusals, 5)
}

func TestAnOrderGivenJustBeforeTheDeadlineIsNotLost(t *testing.T) {
	p := newParty(t, match.Options{Round: brief(), Levels: []string{"a", "b", "c"}})
	ada := p.join("Ada")
	p.jump(match.Results, ada)
	p.Run(ada.Remaining() - 10*time.Millisecond)
	p.succeeds(ada.StartRound("c"))
	p.Run(soon)
	same(t, "Ada's phases", ada.story(), "lobby 0 a, results 1 a, loading 2 c")
}
