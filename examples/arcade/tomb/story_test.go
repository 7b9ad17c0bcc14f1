package tomb

import (
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/examples/arcade/kit"
)

func TestAThrownRockSpillsHalfOfARivalsCoinsAndDoesNoHarm(t *testing.T) {
	s := newStory(t, func(w *world, ada, bo *hero) {
		ada.Pos, bo.Pos, bo.Coins = cellar(10), cellar(15), 12
		authority.Spawn(w, thing{body: body{Pos: cellar(10.5)}})
	})
	s.tap(s.ada, pressB)
	s.tap(s.ada, pressB)
	if !s.Until(time.Second, func() bool { return heroSeenBy(s.bo, s.bo).Coins == 6 }) {
		t.Fatalf("Bo is %+v", heroSeenBy(s.bo, s.bo))
	}
	s.bo.Hold(kit.Controls{Move: xy(1, 0)})
	if s.Run(3 * time.Second); heroSeenBy(s.ada, s.bo).Pos.X < 30 || heroSeenBy(s.ada, s.bo).Fate != inside {
		t.Errorf("Bo did not run on: %+v", heroSeenBy(s.ada, s.bo))
	}
	if loose, kept := count[coin](s.ada), heroSeenBy(s.ada, s.bo).Coins; loose == 0 || loose+kept != 12 {
		t.Errorf("%d coins lie about, and Bo has %d", loose, kept)
	}
}

func TestAStompedEnemyFliesOffAtOnceFromWhereTheStomperSawIt(t *testing.T) {
	s := newStory(t, func(w *world, ada, _ *hero) {
		ada.Pos = cellar(20.5)
		authority.Spawn(w, enemy{Pos: cellar(15), Heading: 1, Worth: enemyWorth})
	})
	game, stomps, confirmed := of(s.ada.Session).game, []squashed{}, 0
	authority.On(game, func(e squashed) { stomps = append(stomps, e) })
	authority.OnOutcome(game, func(_ squashed, yes bool) {
		if yes {
			confirmed++
		}
	})
	s.ada.Script = func(tandem.Player) (c kit.Controls) {
		for range authority.Near[enemy](game.Drawn(), cellar(20.5).Vec3(), 1.4) {
			c.A.Down = true
		}
		return c
	}
	if !s.Until(5*time.Second, func() bool { return len(stomps) > 0 }) {
		t.Fatal("Ada missed")
	}
	s.Run(20 * time.Millisecond)
	if bodies := slices.Collect(authority.Near[carcass](game.Drawn(), stomps[0].At.Vec3(), 0.7)); len(bodies) != 1 || count[enemy](s.ada) != 0 || count[enemy](s.host) != 1 {
		t.Errorf("before the host knows, Ada sees %d bodies at the spot and %d enemies", len(bodies), count[enemy](s.ada))
	}
	if s.Run(700 * time.Millisecond); len(stomps) != 1 || confirmed != 1 || count[carcass](s.bo) != 1 {
		t.Errorf("%d stomps were played and %d confirmed, and Bo sees %d bodies", len(stomps), confirmed, count[carcass](s.bo))
	}
}

func TestOfTwoWhoReachACoinOneGetsItAndTheOthersPopUpIsTakenBack(t *testing.T) {
	s := newStory(t, func(w *world, ada, bo *hero) {
		ada.Pos, bo.Pos = cellar(17), cellar(23)
		authority.Spawn(w, coin{body: body{Pos: cellar(20)}, Worth: 1})
	})
	s.ada.Hold(kit.Controls{Move: xy(1, 0)})
	s.bo.Hold(kit.Controls{Move: xy(-1, 0)})
	s.Run(1200 * time.Millisecond)
	ada, bo := heroSeenBy(s.ada, s.ada).Coins, heroSeenBy(s.bo, s.bo).Coins
	adaLate, boLate := slices.Contains(s.ada.Draw(1280, 720).Texts, "too late"), slices.Contains(s.bo.Draw(1280, 720).Texts, "too late")
	if ada+bo != 1 || adaLate != (ada == 0) || boLate != (bo == 0) {
		t.Errorf("Ada has %d and Bo %d; they are told that they were late: %v and %v", ada, bo, adaLate, boLate)
	}
}

func TestTheFirstOneOutStartsTheFloodAndComesBackToSting(t *testing.T) {
	s := newStory(t, func(w *world, ada, bo *hero) {
		ada.Pos, ada.Coins, bo.Pos, bo.Coins = levels[0].door, 3, cellar(23), 40
		authority.Spawn(w, thing{body: body{Pos: ada.Pos}, Shape: idol, Worth: idolWorth})
	})
	stings := 0
	authority.On(of(s.ada.Session).game, func(struck) { stings++ })
	s.tap(s.ada, pressB)
	s.tap(s.ada, pushUp)
	s.ada.Script = nil
	if !s.Until(2*time.Second, func() bool { return heroSeenBy(s.bo, s.bo).Coins == 20 }) {
		t.Fatalf("Bo was not stung: %+v", heroSeenBy(s.bo, s.bo))
	}
	s.ada.Hold(kit.Controls{})
	if s.Run(time.Second); stings != 1 || s.bo.Session.Board().Status != "The flood is rising" {
		t.Errorf("Ada saw %d stings, and Bo is told %q", stings, s.bo.Session.Board().Status)
	}

	// Bo and the host stay where they are, and drown.
	reach(t, s.Table, s.bo, "Results")
	s.Run(time.Second)
	ada, bo := heroSeenBy(s.bo, s.ada), heroSeenBy(s.bo, s.bo)
	if ada.Banked != 3+idolWorth || ada.Points != 10 || bo.Fate != sunk || bo.Coins+bo.Banked+bo.Points != 0 {
		t.Errorf("Ada ends as %+v and Bo as %+v", ada, bo)
	}
	if !slices.Contains(s.bo.Draw(800, 500).Texts, "Ada wins!") {
		t.Errorf("Bo reads %q", s.bo.Draw(800, 500).Texts)
	}
}

func TestAShutDoorLetsNobodyOut(t *testing.T) {
	s := newStory(t, func(w *world, ada, _ *hero) {
		ada.Pos = levels[0].door
		roundIn(w.SeenBy(0)).Opens += 5 * second
	})
	s.ada.Hold(pushUp)
	if s.Run(3 * time.Second); heroSeenBy(s.bo, s.ada).Fate != inside {
		t.Error("Ada got through a shut door")
	}
	if s.Run(2 * time.Second); heroSeenBy(s.bo, s.ada).Fate != out {
		t.Error("Ada did not get through an open door")
	}
}

func TestOneWhoLeavesTheRoomLeavesHerCoinsAndWhatSheCarried(t *testing.T) {
	s := newStory(t, func(w *world, ada, bo *hero) {
		ada.Pos, ada.Coins, bo.Pos = cellar(20), 7, cellar(20.5)
		authority.Spawn(w, thing{body: body{Pos: ada.Pos}})
	})
	s.tap(s.ada, pressB)
	s.ada.Room.Leave()
	s.Run(3 * time.Second)
	s.tap(s.bo, pressB)
	s.Run(time.Second)
	if bo := heroSeenBy(s.host, s.bo); bo.Holds == 0 || bo.Coins+count[coin](s.host) != 7 {
		t.Errorf("Bo is %+v, and %d coins lie about", bo, count[coin](s.host))
	}
}
