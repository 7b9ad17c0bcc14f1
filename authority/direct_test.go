package authority_test

import (
	"math"
	"testing"
	"time"

	"github.com/tandem/tandem/tandemtest"
)

// nearYard has players 10 ms from each other and 80 ms from the server. The first is host.
func nearYard(t *testing.T, count int, direct bool) *yard {
	y := newYard(t, tandemtest.Options{Link: "rtt=80ms,jitter=2ms"})
	for y.room.DirectPaths = direct; len(y.peers) < count; {
		p := y.join()
		for _, other := range y.peers[:len(y.peers)-1] {
			y.SetLinkBetween(p.Client, other.Client, "rtt=10ms,jitter=1ms")
		}
	}
	y.Run(10 * time.Second)
	return y
}

func TestInputsAndSnapshotsGoStraightBetweenNearPlayers(t *testing.T) {
	measure := func(direct bool) (lead time.Duration, bytes uint64) {
		y := nearYard(t, 2, direct)
		bo := y.peers[1]
		bo.keys.Run = 1
		before := bo.Stats()
		y.Run(5 * time.Second)
		yardAims(t, y, bo)
		after := bo.Stats()
		return bo.game.Stats().Lead, after.BytesSent + after.BytesReceived - before.BytesSent - before.BytesReceived
	}
	relayLead, relayBytes := measure(false)
	lead, bytes := measure(true)
	t.Logf("the lead is %v against %v, with %d bytes at the server against %d", lead, relayLead, bytes, relayBytes)
	if lead > relayLead-60*time.Millisecond || bytes > relayBytes/5 {
		t.Error("the path saves too little")
	}
}

func TestAGameRidesOutTheLossAndReturnOfItsPath(t *testing.T) {
	y := nearYard(t, 2, true)
	ada, bo := y.peers[0], y.peers[1]
	bo.keys.Run = 1
	y.Run(time.Second)
	var hero, bird, back float64
	lastHero, lastBird := bo.sees(bo).Pos, yardOne[yardBird](bo.game.Drawn()).Pos
	bo.afterFrame = func() {
		h, b := bo.sees(bo).Pos, yardOne[yardBird](bo.game.Drawn()).Pos
		hero, back, bird = max(hero, math.Abs(h.X-lastHero.X)*60/yardSpeed), max(back, lastHero.X-h.X), max(bird, b.Sub(lastBird).Len()*60/10)
		lastHero, lastBird = h, b
	}
	// Until the relay takes over, a cut is an outage like any other, after which the rest catches up.
	for paths, c := range []struct {
		link string
		bird float64
		lead time.Duration
	}{{"loss=100%", 4, 160 * time.Millisecond}, {"rtt=10ms", 1.1, 75 * time.Millisecond}} {
		hero, bird, back = 0, 0, 0
		y.SetLinkBetween(ada.Client, bo.Client, c.link)
		y.Run(2 * time.Second)
		late := ada.game.Stats().LateInputs
		y.Run(20 * time.Second)
		if hero > 1.5 || back > 0 || bird > c.bird {
			t.Errorf("%s: the hero is drawn at %.1f times its speed and goes back %.2f m, and the bird at %.1f times", c.link, hero, back, bird)
		}
		if late = ada.game.Stats().LateInputs - late; late > 3 || bo.game.Stats().Lead > c.lead || bo.Stats().DirectPeers != paths {
			t.Errorf("%s: %d inputs are late with a lead of %v, on %d paths", c.link, late, bo.game.Stats().Lead, bo.Stats().DirectPeers)
		}
		yardAims(t, y, bo)
	}
}

func TestTheGameGoesOnWhenAHostWithPathsGoes(t *testing.T) {
	for name, goes := range map[string]func(ada, bo *yardPeer){
		"leaves":           func(ada, _ *yardPeer) { ada.room.Leave() },
		"hands over":       func(ada, bo *yardPeer) { ada.room.HandOver(ada.room.Peer(bo.room.Self().ID())) },
		"loses the server": func(ada, _ *yardPeer) { ada.SetLink("loss=100%") },
	} {
		t.Run(name, func(t *testing.T) {
			y := nearYard(t, 3, true)
			ada, bo, cy := y.peers[0], y.peers[1], y.peers[2]
			// The new host's snapshots reach Cy before the news of its term.
			cy.SetLink("rtt=300ms")
			y.Run(2 * time.Second)
			y.neverBlank(bo, cy)
			age, back := 0, 0
			frame := cy.afterFrame
			cy.afterFrame = func() {
				frame()
				now := yardOne[yardBird](cy.game.Drawn()).Age
				back, age = max(back, age-now), max(age, now)
			}
			goes(ada, bo)
			y.Run(8 * time.Second)
			if back > 80 || back > 0 && name != "loses the server" || !bo.room.IsHost() {
				t.Errorf("%d ticks that were drawn are undone, and peer %d is host", back, bo.room.Host().ID())
			}
			ada.OnFrame(nil)
			y.allPlay(bo, cy)
		})
	}
}
