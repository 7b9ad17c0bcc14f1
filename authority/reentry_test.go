package authority_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/tandemtest"
)

func reentryClearBolts(w *yardWorld) {
	for bolt := range authority.Each[yardBolt](w) {
		w.Remove(bolt)
	}
}

// reentryYard has a host that has shot three bolts, and a client.
func reentryYard(t *testing.T) (y *yard, ada, bo *yardPeer) {
	y = newYard(t, tandemtest.Options{})
	ada, bo = y.two()
	for range 3 {
		ada.keys.Shoot = true
		y.Run(100 * time.Millisecond)
	}
	yardWant(t, "bolts at first", yardCount[yardBolt](ada.game.Drawn()), 3)
	return y, ada, bo
}

func TestAnOrderIsCarriedOutThoughItsHostHandsOverInAnEffectsHandler(t *testing.T) {
	y, ada, bo := reentryYard(t)
	authority.On(ada.game, func(yardSound) {
		ada.game.Do(reentryClearBolts)
		ada.room.HandOver(ada.room.Peer(bo.room.Self().ID()))
	})
	ada.keys.Jump = true
	y.Run(2 * time.Second)
	yardWant(t, "Bo is host", bo.room.IsHost(), true)
	yardWant(t, "bolts", yardCount[yardBolt](bo.game.Drawn()), 0)
}

func TestAHostMayHandOverWhileItDraws(t *testing.T) {
	y, ada, bo := reentryYard(t)
	for range authority.Each[yardBolt](ada.game.Drawn()) {
		ada.game.Do(reentryClearBolts)
		ada.room.HandOver(ada.room.Peer(bo.room.Self().ID()))
	}
	y.Run(2 * time.Second)
	yardWant(t, "bolts", yardCount[yardBolt](bo.game.Drawn()), 0)
}

func TestAGameThatAHandlerClosesPlaysNoMoreEffects(t *testing.T) {
	y, ada, _ := reentryYard(t)
	y.careless = true
	played := 0
	authority.On(ada.game, func(yardSound) {
		played++
		ada.game.Close()
	})
	ada.keys = yardKeys{Jump: true, Shoot: true}
	y.Run(time.Second)
	yardWant(t, "effects played", played, 1)
}
