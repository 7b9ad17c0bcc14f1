package isles

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/examples/arcade/kit/kittest"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/tandemtest"
)

const meadow, dunes = isle(0), isle(1)

var down = kit.Button{Down: true}

type peer struct {
	*kittest.Seat
	*session
}

type story struct {
	*kittest.Table
	t *testing.T
	// ada is the host, and shares a couch with Al.
	ada, bo peer
}

func begin(t *testing.T, mode string) story {
	s := story{Table: kittest.NewTable(t, Game, kittest.Options{Mode: mode, Sim: tandemtest.Options{Link: "mobile"}}), t: t}
	ada, bo := s.Player("Ada", "Al"), s.Player("Bo")
	s.ada, s.bo = peer{ada, ada.Session.(*session)}, peer{bo, bo.Session.(*session)}
	s.until("play begins", func() bool { return s.ada.state.Phase == match.Playing && s.bo.state.Phase == match.Playing })
	return s
}

func (s story) until(what string, done func() bool) {
	s.t.Helper()
	if !s.Until(20*time.Second, done) {
		s.t.Fatalf("it never happens that %s", what)
	}
}

func (s story) press(controls kit.Controls, peers ...peer) {
	for _, hold := range []kit.Controls{controls, {}} {
		for _, p := range peers {
			p.Hold(hold)
		}
		s.Run(100 * time.Millisecond)
	}
	s.Run(time.Second)
}

func (p peer) avatarOf(h *hero) tandem.Object { return p.room.Object(h.avatar.ID()) }

func TestOnlyALatecomerIsToldTheAimInMidRound(t *testing.T) {
	s := begin(t, lockout)
	cy := s.Player("Cy").Session.(*session)
	s.Run(time.Second)
	if cy.effects.news != aims[lockout] || s.ada.effects.news != "" {
		t.Errorf("Cy reads %q, and Ada %q", cy.effects.news, s.ada.effects.news)
	}
}

func TestAnOrbTakenOnAnIslandThatIsNotLoadedIsGoneOnArrival(t *testing.T) {
	s := begin(t, coop)
	orb, bo := load(dunes).orbs[10], s.bo.heroes[0]
	bo.place(orb.at)
	s.Run(2 * time.Second)
	if s.ada.levels[dunes] != nil || s.ada.avatarOf(bo).InSight() {
		t.Fatal("Ada has the Dunes loaded, or gets Bo's movement there")
	}
	s.ada.heroes[0].place(orb.at)
	s.Run(2 * time.Second)
	if _, shown := s.ada.Place(s.ada.room.Player(bo.player.ID())); !shown || s.ada.free(orb.id) || stores.Get(s.ada.ferry) != 1 {
		t.Errorf("Bo is shown: %v; the orb is there: %v; the stores hold %d", shown, s.ada.free(orb.id), stores.Get(s.ada.ferry))
	}
	if result, _ := s.ada.match.Result(s.ada.room.Me()); result != 1 {
		t.Errorf("Bo's orb counts %d for Ada", result)
	}
	if s.ada.heroes[0].party == s.ada.heroes[1].party {
		t.Error("Ada and Al share a view from two islands")
	}
}

func TestATeamKeepsItsOrbWhenTheTakerLeaves(t *testing.T) {
	s := begin(t, lockout)
	team := s.bo.teamOf(s.bo.room.Me())
	s.bo.heroes[0].place(load(meadow).orbs[10].at)
	s.Run(time.Second)
	s.bo.room.Leave()
	for _, h := range s.ada.heroes {
		h.place(load(meadow).orbs[10].at)
	}
	s.Run(2 * time.Second)
	if got := s.ada.tally.byTeam; got[team] != 1 || got[3-team] != 0 {
		t.Errorf("Bo was in team %d, and the teams have %v", team, got[1:])
	}
}

func TestAMountGoesToTheOneWhoPressed(t *testing.T) {
	s := begin(t, coop)
	ada, al, bo := s.ada.heroes[0], s.ada.heroes[1], s.bo.heroes[0]
	all := []*hero{ada, al, bo}
	for _, h := range all {
		h.place(nest(0).Vec3())
	}
	s.ada.Script = func(p tandem.Player) kit.Controls { return kit.Controls{Y: kit.Button{Down: p == al.player}} }
	s.Run(time.Second)
	if ada.mounted || !al.mounted {
		t.Fatalf("Al pressed; Ada rides: %v, Al rides: %v", ada.mounted, al.mounted)
	}
	al.player.Leave()
	s.Run(time.Second)
	s.press(kit.Controls{Y: down}, s.ada, s.bo)
	if ada.mounted == bo.mounted {
		t.Fatalf("Al left and both pressed; Ada rides: %v, Bo rides: %v", ada.mounted, bo.mounted)
	}
	if s.bo.avatarOf(al).Exists() {
		t.Error("Al's avatar is still there")
	}
	if ada.mounted {
		s.press(kit.Controls{Y: down}, s.ada)
		s.press(kit.Controls{Y: down}, s.bo)
	}
	if !bo.mounted || !bo.mount.Mine() {
		t.Fatal("the mount did not pass to Bo")
	}
	s.bo.room.Leave()
	s.Run(time.Second)
	if s.press(kit.Controls{Y: down}, s.ada); !ada.mounted {
		t.Error("the mount was not freed when Bo left")
	}
}

func TestADeathRespawnsOnlyThatPlayer(t *testing.T) {
	for name, peril := range map[string]vec2{"deep water": meadow.centre().Add(vec2{X: -17.5}), "thorns": load(meadow).thorns[0].at} {
		t.Run(name, func(t *testing.T) {
			s := begin(t, coop)
			ada, al := s.ada.heroes[0], s.ada.heroes[1]
			ada.place(nest(0).Vec3())
			al.place(peril.Vec3())
			s.until("Al dies", al.dead)
			s.until("Al is back", func() bool { return !al.dead() })
			if al.at.Vec2() != meadow.pier(pierFoot-1) || ada.at.Vec2() != nest(0) {
				t.Errorf("Al is at %v, and Ada at %v", al.at, ada.at)
			}
		})
	}
}

func TestMovesAnimateOnEveryScreen(t *testing.T) {
	s := begin(t, coop)
	for move, controls := range []kit.Controls{jumping: {A: down}, rolling: {B: down}, swinging: {X: down}} {
		if controls != (kit.Controls{}) {
			s.bo.Hold(controls)
			s.until("Ada sees Bo's move", func() bool {
				pose, _ := s.ada.avatars.Get(s.ada.avatarOf(s.bo.heroes[0]))
				return pose.Animation.ID == move
			})
			s.Run(time.Second)
		}
	}
}

func TestPassengersDoNotSlideEvenIfTheHostIsKilled(t *testing.T) {
	s := begin(t, coop)
	seat := s.Player("Cy")
	cy := peer{seat, seat.Session.(*session)}
	s.Run(2 * time.Second)
	spot := s.bo.heroes[0].at.Vec2().Sub(s.bo.terrain.ferry)
	s.After(5*time.Second, s.ada.Kill)
	s.until("the ferry reaches the Dunes", func() bool {
		pose, _ := cy.avatars.Get(cy.avatarOf(s.bo.heroes[0]))
		ferry, _ := cy.ferries.Get(cy.ferry)
		if slid := distance(pose.Position.Sub(ferry.Position).Vec2(), spot); slid > 0.02 {
			t.Fatalf("Cy sees Bo slide by %.2f m", slid)
		}
		return cy.voyage > 1
	})
	s.bo.heroes[0].place(load(dunes).orbs[10].at)
	s.until("the new host scores an orb", func() bool {
		result, _ := cy.match.Result(cy.room.Me())
		return result == 1
	})
}

func TestOfTwoWhoBuyAtOnceOnePays(t *testing.T) {
	s := begin(t, coop)
	stores.Add(s.ada.ferry, 100)
	s.Run(time.Second)
	for _, h := range s.ada.heroes {
		h.place(raised(s.ada.terrain.ferry.Add(sails.stall), planking))
	}
	s.press(kit.Controls{Y: down}, s.ada)
	if level, left := sails.level.Get(s.bo.ferry), stores.Get(s.bo.ferry); level != 1 || left != 100-sails.cost {
		t.Errorf("the sails are at level %d, with %d in the stores", level, left)
	}
}

func TestAFarOffPlayerIsBroughtBackToTheLeader(t *testing.T) {
	s := begin(t, coop)
	ada, al := s.ada.heroes[0], s.ada.heroes[1]
	ada.place(meadow.centre().Add(vec2{X: meadow.coast(0) - 0.1}).Vec3())
	al.place(meadow.centre().Sub(vec2{X: meadow.coast(math.Pi)}).Vec3())
	s.until("Al is beside Ada", func() bool { return al.at.Sub(ada.at).Len() < 1 })
}

func TestTaggingTheLastHiderEndsTheRound(t *testing.T) {
	s := begin(t, hideAndSeek)
	for _, h := range slices.Concat(s.ada.heroes, s.bo.heroes) {
		h.place(nest(0).Vec3())
	}
	s.Run(time.Second)
	s.press(kit.Controls{X: down}, s.ada)
	s.until("the round ends", func() bool { return s.bo.state.Phase == match.Results })
	if best := s.bo.match.Standings()[0]; best.Player.Name() != "Al" || best.Result != 2*catchWorth {
		t.Errorf("%s wins with %d", best.Player.Name(), best.Result)
	}
}

func TestBotsFindEveryOrbAndSpendThem(t *testing.T) {
	table := kittest.NewTable(t, Game, kittest.Options{})
	s := table.Bot("Ada", "Al", "Bo").Session.(*session)
	table.Until(165*time.Second, func() bool {
		return s.state.Round == 2 || s.state.Phase == match.Results && s.match.Remaining() < time.Second
	})
	if s.tally.total != orbCount || stores.Get(s.ferry) == orbCount {
		t.Errorf("they found %v, and have %d left", s.tally.byIsle, stores.Get(s.ferry))
	}
}
