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
