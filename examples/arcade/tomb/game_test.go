package tomb

import (
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/examples/arcade/kit/kittest"
)

func TestBotsLootEveryLevelAndGetOutUnderAHeadlessHost(t *testing.T) {
	table := mobileTable(t, false)
	options := Game.RoomOptions("")
	options.Headless = true
	host := table.Enter(tandem.Options{App: kit.App, HostKey: "key"}, options)
	ada := table.Enter(tandem.Options{App: kit.App, Name: "Ada"}, Game.RoomOptions(""))
	table.Enter(tandem.Options{App: kit.App, Name: "Bo"}, Game.RoomOptions(""))
	for _, plan := range levels {
		reach(t, table, ada, "Get ready")
		if texts := ada.Draw(1280, 720).Texts; !slices.Contains(texts, plan.name) {
			t.Errorf("Ada reads %q in %s", texts, plan.name)
		}
		reach(t, table, ada, "Results")
		table.Run(time.Second)
		if heroes := of(ada.Session).standings(); len(heroes) != 2 || heroes[0].Banked < 25 || heroes[0].Gained != 10 {
			t.Errorf("%s ends with %+v", plan.name, ada.Session.Board().Lines)
		}
	}
	if !host.Room.IsHost() || len(host.Room.Self().Players()) != 0 {
		t.Error("the headless peer is not a host without a player")
	}
}

func TestTheRoundGoesOnWhenTheHostIsKilled(t *testing.T) {
	table := mobileTable(t, false)
	host, bo := table.Bot("Ada"), table.Bot("Bo")
	reach(t, table, bo, "The door is shut")
	table.Run(10 * time.Second)
	bo.Hold(kit.Controls{})
	table.Run(2 * time.Second)
	before, _ := of(bo.Session).now()
	starts, coins := before.Starts, heroSeenBy(bo, bo).Coins
	host.Kill()
	if !table.Until(20*time.Second, bo.Room.IsHost) {
		t.Fatal("Bo did not become host")
	}
	table.Run(time.Second)
	if after, _ := of(bo.Session).now(); after.Starts != starts || coins == 0 || heroSeenBy(bo, bo).Coins != coins {
		t.Errorf("Bo had %d coins, and has %d in %+v", coins, heroSeenBy(bo, bo).Coins, after)
	}
	bo.Script = nil
	reach(t, table, bo, "Results")
	reach(t, table, bo, "Get ready")
	if points := heroSeenBy(bo, bo).Points; points != 10 || bo.Session.Board().Round != 2 {
		t.Errorf("Bo has %d points in round %d", points, bo.Session.Board().Round)
	}
}

func TestPointsAreGivenOnceIfTheHostCrashesAsItGivesThem(t *testing.T) {
	for _, after := range []time.Duration{0, 200 * time.Millisecond, 600 * time.Millisecond} {
		table := mobileTable(t, true)
		host, bo := table.Bot("Ada"), table.Bot("Bo")
		table.Until(time.Minute, func() bool { h := heroSeenBy(host, bo); return h != nil && h.Gained > 0 })
		given := heroSeenBy(host, bo).Gained
		table.Run(after)
		host.Kill()
		table.Until(time.Minute, func() bool { return bo.Session.Board().Round == 2 })
		if points := heroSeenBy(bo, bo).Points; given == 0 || points != given {
			t.Errorf("Bo was given %d points, and has %d after a crash %v later", given, points, after)
		}
	}
}

func TestAFriendDropsInOnTheCouchPlaysAtOnceAndSharesTheCamera(t *testing.T) {
	table := mobileTable(t, false)
	online, ada := table.Bot("Bo"), table.Bot("Ada")
	reach(t, table, ada, "The door is shut")
	table.Run(5 * time.Second)
	friend, err := ada.Room.AddPlayer("Cy").Wait(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	cy := func() *hero { return heroOf(of(online.Session).game.Drawn(), friend.ID()) }
	if !table.Until(8*time.Second, func() bool { return cy() != nil && cy().Coins > 0 }) {
		t.Fatal("Cy has no coin after eight seconds")
	}
	s := of(ada.Session)
	for range 100 {
		table.Run(100 * time.Millisecond)
		r, _ := s.now()
		view := s.frame(r, s.standings(), 16.0/9)
		for _, player := range ada.Room.Self().Players() {
			if at, _ := s.Place(player); !view.Contains(at) {
				t.Fatalf("%s is at %v, outside %v", player.Name(), at, view)
			}
		}
	}
	friend.Leave()
	if table.Run(2 * time.Second); cy() != nil {
		t.Error("Cy's hero has stayed behind")
	}
}

func TestALoneClientIsNeverCorrected(t *testing.T) {
	table := kittest.NewTable(t, Game, kittest.Options{})
	host, ada := table.Player("Host"), table.Bot("Ada")
	ada.SetLink("rtt=120ms")
	of(host.Session).game.Do(func(w *world) { w.Remove(heroOf(w.SeenBy(0), host.Room.Me().ID())) })
	reach(t, table, ada, "The door is shut")
	game := of(ada.Session).game
	before := game.Stats()
	table.Run(19 * time.Second)
	if after := game.Stats(); after.Corrections != before.Corrections || after.Cancelled != before.Cancelled || after.Confirmed < 15 {
		t.Errorf("%+v became %+v", before, after)
	}
	if n := len(slices.Collect(authority.Each[hero](game.Drawn()))); n != 1 {
		t.Errorf("there are %d heroes", n)
	}
}

func TestTheCountdownIsNoLongerOnMachinesThatHardlyRun(t *testing.T) {
	table := kittest.NewTable(t, Game, kittest.Options{})
	ada, bo := table.Player("Ada"), table.Player("Bo")
	for range 8 {
		ada.Stall(3 * time.Second)
		bo.Stall(3 * time.Second)
		table.Run(3030 * time.Millisecond)
		if board := bo.Session.Board(); board.Status == "Get ready" && board.Remaining > 3*time.Second {
			t.Fatalf("Bo is to get ready for %v", board.Remaining)
		}
	}
}
