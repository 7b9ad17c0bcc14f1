package match_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/tandemtest"
)

func TestRoundsGoOnWheneverTheServerCrashes(t *testing.T) {
	for when := time.Duration(0); when < 4*time.Second; when += 130 * time.Millisecond {
		p := newPartyIn(t, tandemtest.Options{Seed: 1, Link: "rtt=40ms", Nodes: 1, FrameRate: 20}, match.Options{Round: brief()})
		ada, bo := p.join("Ada").alwaysReady(), p.join("Bo").alwaysReady()
		ada.Ready()
		bo.Ready()
		p.reach(match.Playing, hostGap, ada, bo)
		p.Run(when)
		p.CrashNode(0, time.Second)
		p.Run(5 * time.Second)

		cy, round := p.join("Cy").alwaysReady(), ada.State().Round
		if !p.Until(hostGap, func() bool { return bo.State().Round >= round+2 && cy.State().Phase == match.Playing }) {
			t.Fatalf("after a crash at %v, Bo has heard of %s", when, bo.story())
		}
		p.succeeds(cy.Report(cy.me, 3))
		p.reach(match.Results, hostGap, bo)
		same(t, "the winner", bo.Standings()[0].Player.Name(), "Cy")
	}
}
