package tandem_test

import (
	"slices"
	"testing"

	"github.com/tandem/tandem"
)

func TestOneOfTwoTakersGetsAnObject(t *testing.T) {
	onEveryLink(t, func(t *testing.T, w world) {
		ada, bo, cy := w.trio()
		dog := w.spawn(ada, tandem.SpawnOptions{})
		winner, loser := bo.own(dog).Take(), cy.own(dog).Take()
		w.settle()
		if dog.Owner().Name() == "Cy" {
			winner, loser = loser, winner
		}
		succeeds(t, winner)
		fails(t, loser, tandem.ErrTaken)
		same(t, "changes of owner", len(eventsOf[tandem.OwnerChanged](ada)), 1)
	})
}

func TestALockedObjectCanBeGivenButNotTaken(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	dog := w.spawn(bo, tandem.SpawnOptions{Locked: true})
	fails(t, ada.own(dog).Take(), tandem.ErrNotOwner)
	succeeds(t, dog.Give(bo.peer(cy)))
	succeeds(t, cy.own(dog).SetLocked(false))
	w.settle()
	succeeds(t, ada.own(dog).Take())
	ada.saw(t, "dog appears", "Refused", "Cy owns dog", "LockChanged", "Ada owns dog")
}

func TestALeaversObjectsVanishOrPassToTheHostWithTheirLastValue(t *testing.T) {
	onEveryLink(t, func(t *testing.T, w world) {
		ada, bo, cy := w.trio()
		w.spawn(bo, tandem.SpawnOptions{})
		kept := w.spawn(bo, tandem.SpawnOptions{Keep: true, Locked: true})
		check(t, spot.Set(kept, 42))
		bo.Leave()
		w.settle()
		same(t, "objects", objectIDs(cy), []tandem.ObjectID{kept.ID()})
		heir := ada.own(kept)
		same(t, "the kept object", []any{heir.Mine(), heir.ForHost(), heir.Locked(), spotOf(cy.own(kept))}, []any{true, true, false, 42})
	})
}

func TestAPlacedObjectIsMadeOnceAndStaysRemoved(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	door := tandem.SpawnOptions{Key: "door"}
	bos, cys := bo.Spawn("door", door), cy.Spawn("door", door)
	same(t, "ids", result(t, bos).ID(), result(t, cys).ID())
	w.settle()
	placed, _ := ada.Placed("door")
	succeeds(t, placed.Despawn())
	ada.saw(t, "door appears", "door vanishes")

	late := w.join("Di")
	same(t, "it exists again", result(t, late.Spawn("door", door)).Exists(), false)
	_, known := late.Placed("door")
	same(t, "its key is known", known, true)
}

func TestTheBestConnectedPlayerSucceedsTheHost(t *testing.T) {
	w := newWorld(t)
	ada, fan := w.join("Ada"), w.enter("fan", "arena", tandem.RoomOptions{Spectator: true})
	slow, quick := w.join("slow"), w.join("quick")
	fan.client.SetLink("lan")
	slow.client.SetLink("rtt=400ms")
	ball := w.spawn(ada, tandem.SpawnOptions{})
	succeeds(t, ball.GiveToHost())
	for range 20 {
		succeeds(t, chat.Send(slow.Room, tandem.All, "measure me"))
	}
	check(t, spot.Set(ball, 3))
	w.forget(fan, slow)
	tandem.On(quick.Room, func(tandem.HostChanged) {
		level.Set(quick.Room, "mine")
		check(t, spot.Set(quick.own(ball), 4))
	})
	ada.client.Close()
	w.settle()
	for _, g := range []*guest{fan, slow} {
		same(t, "events", g.diary[:4], []string{"quick hosts", "quick owns dog", "Ada stands", "Ada leaves"})
		same(t, "the new host's writes", []any{level.Get(g.Room), spotOf(g.own(ball))}, []any{"mine", 4})
	}
}

func TestSpectatorsWatchAndTalkAndNeverHost(t *testing.T) {
	w := newWorld(t)
	ada := w.enter("Ada", "arena", tandem.RoomOptions{MaxPlayers: 1, AnyoneWrites: true})
	fan := w.enter("fan", "arena", tandem.RoomOptions{Spectator: true})
	ball := w.spawn(ada, tandem.SpawnOptions{ForHost: true})
	fails(t, level.Set(fan.Room, "x"), tandem.ErrUnauthorized)
	fails(t, fan.own(ball).Take(), tandem.ErrUnauthorized)
	fails(t, fan.Me().Claim("orb"), tandem.ErrNotFound)
	fails(t, ball.Give(ada.peer(fan)), tandem.ErrBadRequest)
	succeeds(t, chat.Send(fan.Room, tandem.Host, "go!"))

	ada.Leave()
	w.settle()
	same(t, "there is a host", fan.Host().Exists(), false)
	succeeds(t, chat.Send(fan.Room, tandem.Host, "hello?"))
	bo := w.join("Bo")
	w.until("the next host gets the message", func() bool { return slices.Contains(bo.diary, fan.Self().Name()+": hello?") })
	same(t, "Bo hosts and has the ball", bo.IsHost() && bo.own(ball).Mine(), true)
}

func TestOneHandlerServesEarlyAndLateJoiners(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.join("Ada"), w.join("Bo")
	w.forget(bo)
	level.Set(ada.Room, "ice")
	score.Set(ada.Me(), 2)
	w.spawn(ada, tandem.SpawnOptions{With: with(ammo.With(6), spot.With(9))})
	ada.Me().Claim("orb")
	chat.Send(ada.Room, tandem.All, "before")
	w.settle()
	bo.saw(t, "level=ice", "score=2", "dog appears", "ammo=6", "dog at 9", "Ada claims orb", "Ada: before")

	cy, old := w.join("Cy"), 0
	tandem.On(cy.Room, func(tandem.Event) {
		if cy.CatchingUp() {
			old++
		}
	})
	chat.Send(ada.Room, tandem.All, "after")
	w.settle()
	cy.saw(t, "level=ice", "Ada joins", "Ada sits", "score=2", "Bo joins", "Bo sits", "Cy joins", "Cy sits",
		"dog appears", "ammo=6", "dog at 9", "Ada claims orb", "Ada: after")
	same(t, "events while catching up", old, len(cy.events)-1)
}
