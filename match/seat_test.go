package match_test

import (
	"testing"

	"github.com/tandem/tandem/match"
)

func TestOneWhoDropsInGetsATeamAndIsWaitedForUntilDroppingOut(t *testing.T) {
	p := newParty(t, match.Options{Teams: 2})
	ada := p.join("Ada")
	al, err := ada.room.AddPlayer("Al").Wait(t.Context())
	same(t, "the refusal", err, nil)
	p.succeeds(ada.Ready(ada.me))
	p.Run(soon)
	same(t, "Al's team", ada.Team(al), 2)
	same(t, "the phase with Al not ready", ada.State().Phase, match.Lobby)
	p.succeeds(al.Leave())
	p.reach(match.Loading, soon, ada)
}
