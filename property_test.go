package tandem_test

import (
	"maps"
	"testing"
	"time"

	"github.com/tandem/tandem"
)

func TestTheServerEnforcesWhoWrites(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	dog := w.spawn(cy, tandem.SpawnOptions{})
	w.forget(cy)
	for _, request := range []*tandem.Request{
		level.Set(bo.Room, "x"), level.Delete(bo.Room), bo.NextRound(), bo.Kick(bo.peer(cy), ""),
		bo.SetClosed(true), bo.SetHidden(true), bo.SetMaxPlayers(9), bo.SetPassword("x"),
	} {
		fails(t, request, tandem.ErrNotHost)
	}
	for _, request := range []*tandem.Request{
		score.Set(bo.player(cy), 1), bo.player(cy).Claim("orb"), ammo.Set(bo.own(dog), 1), ammo.Set(ada.own(dog), 1),
		bo.own(dog).Despawn(), bo.own(dog).SetLocked(true), bo.own(dog).Give(bo.Self()),
	} {
		fails(t, request, tandem.ErrNotOwner)
	}
	is(t, spot.Set(bo.own(dog), 1), tandem.ErrNotOwner)
	succeeds(t, score.Set(ada.player(cy), 2))
	succeeds(t, score.Set(cy.Me(), 3))
	cy.saw(t, "score=2", "score=3")
	same(t, "the first writer", eventsOf[tandem.PropertyChanged](cy)[0].By, cy.peer(ada))

	w.enter("Di", "open", tandem.RoomOptions{AnyoneWrites: true})
	succeeds(t, level.Set(w.enter("Ed", "open", usual).Room, "x"))
}

func TestAPropertyShowsOnlyOnceConfirmed(t *testing.T) {
	w := newWorld(t)
	ada, bo, _ := w.trio()
	var heard []string
	level.Handle(bo.Room, func(_ *tandem.Room, v string) { heard = append(heard, v) })
	set := level.Set(ada.Room, "ice")
	same(t, "before the answer", level.Get(ada.Room), "")
	succeeds(t, set)
	same(t, "after it", level.Get(ada.Room), "ice")
	tandem.PlayerProperty[string]("level").Set(ada.Me(), "a player's")
	level.Delete(ada.Room)
	level.Delete(ada.Room)
	w.settle()
	same(t, "heard", heard, []string{"ice", ""})
	same(t, "properties", len(maps.Collect(bo.Properties())), 0)
}

func TestCompareAndSetHasOneWinner(t *testing.T) {
	onEveryLink(t, func(t *testing.T, w world) {
		ada, bo := w.enter("Ada", "arena", tandem.RoomOptions{AnyoneWrites: true}), w.join("Bo")
		tries := map[string]*tandem.Request{"ice": level.CompareAndSet(ada.Room, "", "ice"), "lava": level.CompareAndSet(bo.Room, "", "lava")}
		w.settle()
		won := level.Get(ada.Room)
		same(t, "Bo's level", level.Get(bo.Room), won)
		succeeds(t, tries[won])
		fails(t, tries[map[string]string{"ice": "lava", "lava": "ice"}[won]], tandem.ErrConflict)

		skill.Set(ada.Room, 1)
		succeeds(t, tandem.RoomProperty[float64]("skill").Expect(ada.Room, 1.0))
	})
}

func TestACounterKeepsItsBoundsAndItsWriters(t *testing.T) {
	w := newWorld(t)
	ada, bo, _ := w.trio()
	lives := tandem.PlayerCounter("lives", 0, 3)
	same(t, "sum", result(t, lives.Add(ada.Me(), 3)), 3)
	is(t, failure(lives.Add(ada.Me(), 1)), tandem.ErrOutOfRange)
	fails(t, tandem.PlayerProperty[int]("lives").Set(ada.Me(), 9), tandem.ErrOutOfRange)
	is(t, failure(tandem.PlayerCounter("lives", 0, 9, tandem.Shared).Add(bo.player(ada), -1)), tandem.ErrNotOwner)

	is(t, failure(coins.Add(bo.Room, 1)), tandem.ErrNotHost)
	succeeds(t, coins.Set(ada.Room, 10))
	same(t, "a shared sum", result(t, coins.Add(bo.Room, 5)), 15)
	is(t, failure(tandem.RoomCounter("coins", 0, 999, tandem.Shared).Add(bo.Room, 100)), tandem.ErrOutOfRange)
	fails(t, coins.Set(bo.Room, 0), tandem.ErrNotHost)
}

func TestAddingToAPropertyKeepsItsScope(t *testing.T) {
	ada := newWorld(t).join("Ada")
	lap := tandem.RoomProperty[int]("lap", tandem.PerRound)
	lap.Set(ada.Room, 1)
	same(t, "sum", result(t, tandem.RoomCounter("lap", 0, 9).Add(ada.Room, 1)), 2)
	succeeds(t, ada.NextRound())
	same(t, "lap", lap.Get(ada.Room), 0)
}

func TestAFailedUpdateLeavesTheRoomAsItWas(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	dog := w.spawn(ada, tandem.SpawnOptions{})
	for _, key := range []string{"a", "b", "c"} {
		ada.Me().Claim(key)
	}
	w.forget(bo, cy)
	var part *tandem.Request
	fails(t, ada.Update(func() {
		part = level.Set(ada.Room, "ice")
		ada.Release("a")
		dog.Despawn()
		ada.Spawn("cat", tandem.SpawnOptions{})
		chat.Send(ada.Room, tandem.All, "done")
		ada.Kick(ada.peer(cy), "")
		ada.NextRound()
		coins.Add(ada.Room, -1)
	}), tandem.ErrOutOfRange)
	is(t, part.Err(), tandem.ErrOutOfRange)
	w.settle()
	bo.saw(t)
	cy.saw(t)
	late := w.join("Di")
	w.settle()
	late.saw(t, "Ada joins", "Ada sits", "Bo joins", "Bo sits", "Cy joins", "Cy sits", "Di joins", "Di sits",
		"dog appears", "Ada claims a", "Ada claims b", "Ada claims c")
}

func TestHandlersNeverSeeHalfAnUpdate(t *testing.T) {
	w := newWorld(t)
	ada, bo, _ := w.trio()
	var seen [][2]int
	tandem.On(bo.Room, func(tandem.Event) { seen = append(seen, [2]int{coins.Get(bo.Room), score.Get(bo.player(ada))}) })
	var first, second *tandem.RequestFor[int]
	succeeds(t, ada.Update(func() {
		first = coins.Add(ada.Room, 5)
		score.CompareAndSet(ada.Me(), 0, 1)
		second = coins.Add(ada.Room, -2)
	}))
	same(t, "sums", []int{result(t, first), result(t, second)}, []int{5, 3})
	w.settle()
	same(t, "what Bo's handlers read", seen, [][2]int{{3, 1}, {3, 1}, {3, 1}})
}

func TestAClaimLastsAsItWasAskedTo(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	bo.Me().Claim("orb")
	succeeds(t, bo.Me().Claim("saddle", tandem.Held))
	fails(t, bo.Me().Claim("orb"), tandem.ErrTaken)
	fails(t, cy.Release("saddle"), tandem.ErrNotOwner)
	fails(t, cy.Release("nothing"), tandem.ErrNotFound)
	succeeds(t, bo.Leave())
	fails(t, cy.Me().Claim("orb"), tandem.ErrTaken)
	succeeds(t, cy.Me().Claim("saddle"))
	succeeds(t, cy.Release("saddle"))
	succeeds(t, ada.Release("orb"))
	ada.saw(t, "Bo claims orb", "Bo claims saddle", "saddle is free", "Bo stands", "Bo leaves", "Cy claims saddle", "saddle is free", "orb is free")
}

func TestARoundsEndClearsItAndRefusesWhatIsLate(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	lap, taunt := tandem.PlayerProperty[int]("lap", tandem.PerRound), tandem.Message[string]("taunt", tandem.PerRound)
	coin := tandem.SpawnOptions{Key: "coin", PerRound: true}
	lap.Set(bo.Me(), 3)
	bo.Me().Claim("orb", tandem.PerRound)
	bo.Spawn("coin", coin)
	w.forget(cy)

	// The host's own requests follow its NextRound before it has heard of it.
	ada.NextRound()
	pipelined, respawned := lap.Set(ada.Me(), 1), ada.Spawn("coin", coin)
	ada.client.Flush()
	w.Run(5 * time.Millisecond)
	lateSpawn, unscoped := bo.Spawn("coin", coin), score.Set(bo.Me(), 7)
	for _, late := range []*tandem.Request{lap.Set(bo.Me(), 4), bo.Me().Claim("orb", tandem.PerRound), taunt.Send(bo.Room, tandem.All, "ha")} {
		fails(t, late, tandem.ErrOldRound)
	}
	is(t, failure(lateSpawn), tandem.ErrOldRound)
	succeeds(t, unscoped)
	succeeds(t, pipelined)
	same(t, "the new coin exists", result(t, respawned).Exists(), true)
	succeeds(t, lap.Set(bo.Me(), 2))
	w.settle()
	cy.saw(t, "coin vanishes", "lap=", "orb is free", "RoundStarted", "lap=1", "coin appears", "score=7", "lap=2")
	same(t, "round", cy.Round(), 2)
}
