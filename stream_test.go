package tandem_test

import (
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
)

func TestAValueThatOvertakesItsSpawnOrOwnerWaitsForIt(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	ball := w.spawn(ada, tandem.SpawnOptions{With: with(spot.With(1))})
	w.forget(cy)
	// A long message holds up Cy's ordered lane, and not its streams.
	cy.client.SetLink("rtt=40ms,rate=500kbit")
	succeeds(t, blob.Send(ada.Room, ada.peer(cy), make([]byte, 200<<10)))
	check(t, spot.Set(result(t, ada.Spawn("dog", tandem.SpawnOptions{})), 7))
	succeeds(t, bo.own(ball).Take())
	check(t, spot.Set(bo.own(ball), 2))
	w.Run(time.Second)
	cy.saw(t)
	w.settle()
	cy.saw(t, "Ada: 204800 bytes", "dog appears", "dog at 7", "Bo owns dog", "dog at 2")
}

func TestAStreamNeverStepsBackAndEndsOnItsLastValue(t *testing.T) {
	onEveryLink(t, func(t *testing.T, w world) {
		ada := w.enter("Ada", "arena", tandem.RoomOptions{NoBeat: w.Rand().IntN(2) == 0})
		bo := w.join("Bo")
		dog := w.spawn(ada, tandem.SpawnOptions{})
		var seen []int
		spot.Handle(bo.Room, func(_ tandem.Object, x int) { seen = append(seen, x) })
		for x := range 200 {
			check(t, spot.Set(dog, x))
			w.Run(10 * time.Millisecond)
		}
		w.settle()
		if !slices.IsSorted(seen) || len(slices.Compact(slices.Clone(seen))) != len(seen) || len(seen) > 45 || seen[len(seen)-1] != 199 {
			t.Fatalf("Bo saw %v", seen)
		}
		late := w.join("Cy").own(dog)
		same(t, "a late joiner's value", spotOf(late), 199)
		same(t, "its time", late.StreamTime(), dog.StreamTime().Truncate(time.Microsecond))
	})
}

func TestMoreStreamsThanALinkCarriesTakeTurns(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.join("Ada"), w.join("Bo")
	flock := tandem.Stream[[]byte]("bird")
	var birds []tandem.Object
	for range 50 {
		birds = append(birds, result(t, ada.Spawn("bird", tandem.SpawnOptions{})))
	}
	bo.client.SetLink("rtt=40ms,rate=500kbit")
	updates := map[tandem.ObjectID]int{}
	flock.Handle(bo.Room, func(bird tandem.Object, _ []byte) { updates[bird.ID()]++ })
	pose := make([]byte, 400)
	ada.client.OnFrame(func() {
		binary.BigEndian.PutUint64(pose, uint64(w.Now()))
		for _, bird := range birds {
			check(t, flock.Set(bird, pose))
		}
	})
	w.Run(5 * time.Second)
	ada.client.OnFrame(nil)
	for _, bird := range birds {
		if count := updates[bird.ID()]; count < 4 || count > 30 {
			t.Fatalf("bird %d had %d of its 100 updates, and an even share is about 14", bird.ID(), count)
		}
	}
	w.settle()
	for _, bird := range birds {
		last, _ := flock.Get(bo.own(bird))
		same(t, "the last pose", last, pose)
	}
}

func TestAStalledGameGetsEveryEventAndOnlyTheNewestValue(t *testing.T) {
	w := newWorld(t)
	ada, bo, _ := w.trio()
	dog := w.spawn(ada, tandem.SpawnOptions{})
	w.forget(bo)
	bo.client.Stall(40 * time.Second)
	chat.Send(ada.Room, tandem.Others, "first")
	for x := range 600 {
		check(t, spot.Set(dog, x))
		w.Run(50 * time.Millisecond)
	}
	chat.Send(ada.Room, tandem.Others, "last")
	w.Run(11 * time.Second)
	bo.saw(t, "Ada: first", "Ada: last", "dog at 599")
}

func TestAStreamFitsOnlyALivingObjectOfItsKind(t *testing.T) {
	ada := newWorld(t).join("Ada")
	cat := result(t, ada.Spawn("cat", tandem.SpawnOptions{}))
	is(t, spot.Set(cat, 1), tandem.ErrBadRequest)
	is(t, failure(ada.Spawn("cat", tandem.SpawnOptions{With: with(spot.With(1))})), tandem.ErrBadRequest)
	succeeds(t, cat.Despawn())
	is(t, spot.Set(cat, 1), tandem.ErrNotFound)
}
