package tandem_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem"
)

func TestAHandlerDoesNotReadWhatItsPeerAskedInAnEarlierTerm(t *testing.T) {
	coins, addCoin := tandem.RoomProperty[int]("coins"), tandem.Message[bool]("add a coin")
	w := newWorld(t)
	ada, bo, cy := w.trio()
	addCoin.Handle(ada.Room, func(tandem.Peer, bool) { coins.Set(ada.Room, coins.Get(ada.Room)+1) })

	// The role leaves Ada and comes back before she hears of the coin.
	ada.client.Stall(time.Second)
	succeeds(t, addCoin.Send(cy.Room, tandem.Host, true))
	bo.client.Pause()
	ada.HandOver(ada.peer(bo))
	ada.client.Flush()
	w.until("Bo is host", func() bool { return cy.Host().Name() == bo.Self().Name() })
	bo.client.Close()
	w.settle()

	same(t, "the host", cy.Host().Name(), ada.Self().Name())
	same(t, "coins", coins.Get(cy.Room), 1)
}

func TestAHandlerDoesNotReadTheRunOfAMessageWhoseRoundHasEnded(t *testing.T) {
	coins := tandem.RoomProperty[int]("coins")
	late, timely := tandem.Message[bool]("late", tandem.PerRound), tandem.Message[bool]("timely")
	w := newWorld(t)
	ada, bo, _ := w.trio()
	addCoin := func(tandem.Peer, bool) { coins.Set(ada.Room, coins.Get(ada.Room)+1) }
	late.Handle(ada.Room, addCoin)
	timely.Handle(ada.Room, addCoin)

	ada.client.Stall(time.Second)
	succeeds(t, late.Send(bo.Room, tandem.Host, true))
	ada.NextRound()
	ada.client.Flush()
	w.until("the round starts", func() bool { return bo.Round() == 2 })
	timely.Send(bo.Room, tandem.Host, true)
	w.settle()

	same(t, "coins", coins.Get(bo.Room), 1)
}

func TestAResetDoesNotRunAMessageWhoseRunIsUnderWay(t *testing.T) {
	coins, addCoin := tandem.RoomProperty[int]("coins"), tandem.Message[bool]("add a coin")
	w := worldWith(t, map[string]int{"backlog_bytes": 1000})
	// With only a spectator beside her, Ada stays host although she falls behind.
	ada, bo := w.join("Ada"), w.enter("Bo", "arena", tandem.RoomOptions{Spectator: true})
	w.forget(ada, bo)
	addCoin.Handle(ada.Room, func(tandem.Peer, bool) { coins.Set(ada.Room, coins.Get(ada.Room)+1) })

	// Ada runs the first coin with no connection, and falls behind before the second.
	ada.client.Stall(300 * time.Millisecond)
	succeeds(t, addCoin.Send(bo.Room, tandem.Host, true))
	w.Run(100 * time.Millisecond)
	ada.client.Drop()
	ada.client.Freeze(time.Second)
	w.Run(100 * time.Millisecond)
	blob.Send(bo.Room, tandem.Others, make([]byte, 2000))
	addCoin.Send(bo.Room, tandem.Host, true)
	w.settle()

	same(t, "Ada's resets", len(eventsOf[tandem.Reset](ada)), 1)
	same(t, "coins", coins.Get(bo.Room), 2)
}
