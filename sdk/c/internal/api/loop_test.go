package api

import (
	"testing"
	"time"
)

func (p *program) countCoin(e Event) {
	if e.ToHost {
		coins, _ := Get(p.Client, Room, "coins")
		must(Set(p.Client, Room, "coins", integer(coins.Integer+1), 0))
	}
}

func TestEachEventShowsTheRoomAsItWasThen(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.join("Ada"), w.join("Bo")
	bo.onEvent = func(e Event) {
		if e.Type == EventPropertyChanged {
			w.equal("the level", must(Get(bo.Client, Room, "level")).Integer, e.Value.Integer)
		}
	}
	for level := range int64(5) {
		must(Set(ada.Client, Room, "level", integer(level), 0))
	}
	w.run(time.Second)
	w.equal("changes", len(bo.seen(EventPropertyChanged)), 5)
	w.equal("the first events", [2]int{bo.events[0].Type, bo.events[1].Type}, [2]int{EventConnected, EventJoined})
}

func TestAHostThatClosesInsideAMessageLeavesItWholeToTheNext(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.join("Ada"), w.join("Bo")
	bo.onEvent = bo.countCoin
	ada.onEvent = func(e Event) {
		if ada.countCoin(e); len(ada.seen(EventReceived)) == 4 {
			must(Set(ada.Client, Room, "half done", integer(1), 0))
			w.close(ada)
		}
	}
	for range 10 {
		must(Send(bo.Client, "coin", integer(1), SendOptions{To: ToHost}))
	}
	w.run(3 * time.Second)
	w.equal("coins", must(Get(bo.Client, Room, "coins")).Integer, int64(10))
	w.equal("messages to the second host", len(bo.seen(EventReceived)), 7)
	w.fails("the unfinished handler's write", second(Get(bo.Client, Room, "half done")), StatusNone)
}

func TestAnUpdateIsAllOrNothing(t *testing.T) {
	w := newWorld(t)
	ada := w.join("Ada")
	buy := func(price int64) uint64 {
		check(UpdateBegin(ada.Client))
		must(Add(ada.Client, Room, "gold", -price, -5, 5, 0))
		return must(Spawn(ada.Client, "pick", SpawnOptions{}))
	}
	cancelled := buy(1)
	w.fails("polling", second(Poll(ada.Client)), StatusBadRequest)
	check(UpdateCancel(ada.Client))
	w.equal("cancelled", w.await(ada, cancelled).Status, StatusBadRequest)
	for _, want := range []Status{StatusOK, StatusOutOfRange} {
		buy(3)
		w.equal("the update", w.await(ada, must(UpdateCommit(ada.Client))).Status, want)
	}
	w.equal("picks", len(must(GetObjects(ada.Client)).Items), 1)
	w.equal("gold", must(Get(ada.Client, Room, "gold")).Integer, int64(-3))
	w.fails("a claim's flag on a property", second(Set(ada.Client, Room, "k", integer(1), Held)), StatusBadRequest)
}

func TestHandlesThatAreStaleForeignOrInUseAreRefused(t *testing.T) {
	w := newWorld(t)
	ada := w.join("Ada")
	tracker := must(Track(ada.Client, "dog", TrackOptions{}))
	var first, other Call
	w.fails("another kind", second(Use[*Client](&first, tracker)), StatusBadHandle)
	must(Use[*Client](&first, ada.handle))
	w.fails("a second thread", second(Use[*Tracker](&other, tracker)), StatusBusy)
	first.End()
	w.close(ada)
	w.fails("a closed client's tracker", second(Use[*Tracker](&other, tracker)), StatusBadHandle)
	w.equal("the next handle is new", w.join("Bo").handle > tracker, true)
}

func TestAPanicInAFrameIsAnError(t *testing.T) {
	w := newWorld(t)
	ada := w.join("Ada")
	w.run(time.Second)
	ada.loop.chores = append(ada.loop.chores, func() { panic("planted") })
	w.fails("the poll", second(Poll(ada.Client)), StatusInternal)
	w.equal("a later request", w.await(ada, must(NextRound(ada.Client))).Number, int64(2))
}
