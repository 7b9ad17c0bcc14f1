package tandem_test

import (
	"context"
	"testing"
	"time"

	"github.com/tandem/tandem"
)

func TestAValueOfAnotherTypeIsReportedInThePollThatMetIt(t *testing.T) {
	w := newWorld(t)
	ada, bo, _ := w.trio()
	chat.Handle(bo.Room, func(tandem.Peer, string) { t.Error("the handler ran") })
	spot.Handle(bo.Room, func(tandem.Object, int) { t.Error("the handler ran") })
	tandem.Message[int]("chat").Send(ada.Room, tandem.Others, 5)
	w.until("it arrives", func() bool { return len(bo.events) > 0 })
	bo.saw(t, "Ada: 5", "BadValue")

	tandem.RoomProperty[int]("level").Set(ada.Room, 5)
	w.spawn(ada, tandem.SpawnOptions{With: with(tandem.Stream[string]("dog").With("here"))})
	_, ok := level.Lookup(bo.Room)
	same(t, "the level decodes", ok, false)
	w.settle()
	var reported []string
	for _, e := range eventsOf[tandem.BadValue](bo) {
		is(t, e.Err, tandem.ErrBadValue)
		reported = append(reported, e.Name)
	}
	same(t, "reported", reported, []string{"chat", "dog", "level"})
}

func TestFailuresThatNobodyLooksAtAreEvents(t *testing.T) {
	w := newWorld(t)
	_, bo, _ := w.trio()
	tandem.Message[func()]("code").Send(bo.Room, tandem.All, func() {})
	level.Set(bo.Room, "ice")
	bo.saw(t)
	w.settle()
	bo.saw(t, "Refused", "Refused")
	is(t, eventsOf[tandem.Refused](bo)[0].Err, tandem.ErrBadValue)
	is(t, eventsOf[tandem.Refused](bo)[1].Err, tandem.ErrNotHost)
}

func TestWaitInsideAHandlerOrAnUpdateIsAnError(t *testing.T) {
	ada := newWorld(t).join("Ada")
	var inHandler, inUpdate, inClosed error
	chat.Handle(ada.Room, func(tandem.Peer, string) { inHandler = score.Set(ada.Me(), 1).Wait(ctx) })
	succeeds(t, chat.Send(ada.Room, tandem.All, "hi"))
	succeeds(t, ada.Update(func() { inUpdate = level.Set(ada.Room, "ice").Wait(ctx) }))
	same(t, "the requests went on", []any{score.Get(ada.Me()), level.Get(ada.Room)}, []any{1, "ice"})

	open := level.Set(ada.Room, "lava")
	tandem.On(ada.Room, func(tandem.Closed) { inClosed = open.Wait(ctx) })
	ada.client.Close()
	for _, err := range []error{inHandler, inUpdate, inClosed} {
		is(t, err, tandem.ErrBadRequest)
	}
}

func TestARequestOutlivesACancelledWait(t *testing.T) {
	ada := newWorld(t).join("Ada")
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	set := level.Set(ada.Room, "ice")
	same(t, "error", set.Wait(cancelled), context.Canceled)
	succeeds(t, set)
}

func TestNoHandlerRunsAfterOneClosesTheClient(t *testing.T) {
	w := newWorld(t)
	ada, bo, _ := w.trio()
	chat.Handle(bo.Room, func(tandem.Peer, string) { bo.client.Close() })
	chat.Handle(bo.Room, func(tandem.Peer, string) { t.Error("a handler ran after Closed") })
	ada.Update(func() {
		chat.Send(ada.Room, tandem.Others, "one")
		chat.Send(ada.Room, tandem.Others, "two")
	})
	w.settle()
	bo.saw(t, "Ada: one", "Closed")
	same(t, "peers", names(ada.Peers()), "Ada Cy")
}

func TestHandlersCanLeaveAndJoin(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	chat.Handle(bo.Room, func(_ tandem.Peer, room string) {
		bo.Leave()
		bo.client.JoinOrCreate(room, usual)
	})
	tandem.On(cy.Room, func(tandem.Closed) { cy.client.JoinOrCreate("next", usual) })
	chat.Send(ada.Room, tandem.Others, "next")
	w.settle()
	ada.Kick(ada.peer(cy), "")
	w.settle()
	same(t, "the next room", names(cy.client.Room().Peers()), "Bo Cy")
	same(t, "the first", names(ada.Peers()), "Ada")
}

func TestHandlersCanRemoveAndAddHandlers(t *testing.T) {
	ada := newWorld(t).join("Ada")
	var heard []string
	var removeFirst, removeSecond func()
	removeFirst = chat.Handle(ada.Room, func(_ tandem.Peer, line string) {
		heard = append(heard, "first "+line)
		removeFirst()
		removeSecond()
		chat.Handle(ada.Room, func(_ tandem.Peer, line string) { heard = append(heard, "third "+line) })
	})
	removeSecond = chat.Handle(ada.Room, func(_ tandem.Peer, line string) { heard = append(heard, "second "+line) })
	chat.Send(ada.Room, tandem.All, "a")
	succeeds(t, chat.Send(ada.Room, tandem.All, "b"))
	same(t, "heard", heard, []string{"first a", "third b"})
}

func TestZeroHandlesReadAsEmptyAndWriteNothing(t *testing.T) {
	w := newWorld(t)
	ada := w.join("Ada")
	same(t, "the zero peer", []any{tandem.Peer{}.Exists(), tandem.Peer{}.Name(), len(tandem.Peer{}.Players())}, []any{false, "", 0})
	for _, player := range []tandem.Player{{}, ada.Player(0), ada.Player(99)} {
		same(t, "reads", []any{player.Exists(), player.Mine(), player.Peer().Name(), score.Get(player)}, []any{false, false, "", 0})
		for _, request := range []*tandem.Request{score.Set(player, 1), score.CompareAndSet(player, 0, 1), score.Delete(player), player.Claim("orb")} {
			fails(t, request, tandem.ErrNotFound)
		}
		is(t, failure(tandem.PlayerCounter("n", 0, 9).Add(player, 1)), tandem.ErrNotFound)
	}
	for _, o := range []tandem.Object{{}, ada.Object(0), ada.Object(99)} {
		same(t, "reads", []any{o.Exists(), o.Mine(), o.ForHost(), o.Owner().Exists(), spotOf(o)}, []any{false, false, false, false, -1})
		for _, request := range []*tandem.Request{
			ammo.Set(o, 1), o.Take(), o.Give(ada.Self()), o.GiveToHost(), o.SetLocked(true), o.Despawn(), tandem.RPC[int]("pet").Send(o, tandem.All, 1),
		} {
			fails(t, request, tandem.ErrNotFound)
		}
		is(t, spot.Set(o, 1), tandem.ErrNotFound)
	}
	fails(t, w.spawn(ada, tandem.SpawnOptions{}).Give(tandem.Peer{}), tandem.ErrNotFound)
	same(t, "changed properties", eventsOf[tandem.PropertyChanged](ada), nil)
}

func TestCloseDeliversWhatWasQueued(t *testing.T) {
	onLinks(t, 4, []string{"perfect", "wifi", "mobile"}, func(t *testing.T, w world) {
		ada, bo, _ := w.trio()
		blob.Send(bo.Room, tandem.Others, make([]byte, 20_000))
		bye := chat.Send(bo.Room, tandem.Others, "bye")
		bo.client.Close()
		is(t, bye.Err(), tandem.ErrOutcomeUnknown)
		is(t, failure(bo.client.Join("arena", usual)), tandem.ErrClosed)
		w.Run(3 * time.Second)
		ada.saw(t, "Bo: 20000 bytes", "Bo: bye", "Bo stands", "Bo leaves")
	})
}

func TestRequestsFailWhenTheServerCannotBeReached(t *testing.T) {
	client := newWorld(t).ConnectOver("loss=100%", tandem.Options{})
	list := client.List(tandem.ListOptions{})
	is(t, failure(client.QuickJoin(usual)), tandem.ErrUnreachable)
	is(t, failure(list), tandem.ErrUnreachable)
	is(t, client.Err(), tandem.ErrUnreachable)
}

func TestNobodyNoticesAChangeOfAddress(t *testing.T) {
	onEveryLink(t, func(t *testing.T, w world) {
		ada, bo, cy := w.trio()
		// On a bad link WebSocket can win the race, and TCP does not outlive its address.
		for _, g := range []*guest{ada, bo, cy} {
			for g.client.Stats().Transport != "udp" {
				g.client.Drop()
				w.forget(ada, bo)
			}
		}
		chat.Send(bo.Room, tandem.All, "before")
		bo.client.Flush()
		bo.client.ChangeAddress()
		succeeds(t, chat.Send(bo.Room, tandem.All, "after"))
		w.settle()
		ada.saw(t, "Bo: before", "Bo: after")
		bo.saw(t, ada.diary...)
	})
}

func TestStatsDescribeTheLink(t *testing.T) {
	w := newWorld(t)
	ada := w.join("Ada")
	ada.client.SetLink("rtt=100ms,loss=10%")
	ada.client.OnFrame(func() { blob.Send(ada.Room, tandem.Others, make([]byte, 100)) })
	w.Run(10 * time.Second)
	s := ada.client.Stats()
	if (s.RoundTrip-100*time.Millisecond).Abs() > 25*time.Millisecond || s.Loss < 0.02 || s.Loss > 0.25 ||
		s.BytesSent < 60_000 || s.BytesReceived >= s.BytesSent || s.PacketsSent < 200 || s.PacketsReceived < 100 {
		t.Fatalf("stats are %+v", s)
	}
}

func TestAPeerPastItsBacklogIsResetAndNobodyElseNotices(t *testing.T) {
	w := worldWith(t, map[string]int{"backlog_bytes": 512 << 10})
	ada, bo, cy := w.trio()
	gone, dog := w.spawn(ada, tandem.SpawnOptions{}), w.spawn(bo, tandem.SpawnOptions{})
	check(t, spot.Set(dog, 1))
	w.forget(ada, bo, cy)
	bo.client.Stall(30 * time.Second)
	const messages = 50
	for range messages {
		succeeds(t, blob.Send(ada.Room, ada.peer(bo), make([]byte, 250<<10)))
		// Some of these are decided while their answers have no way to go.
		score.Set(bo.Me(), int(w.Now()))
		bo.client.Flush()
		before := w.Now()
		succeeds(t, chat.Send(cy.Room, cy.Self(), "still here"))
		if took := w.Now() - before; took > 50*time.Millisecond {
			t.Fatalf("Cy's round trip took %v", took)
		}
	}
	gone.Despawn()
	level.Set(ada.Room, "ice")
	last := score.Set(bo.Me(), -1)
	w.until("Bo has caught up", last.Done)

	same(t, "Bo's resets", len(eventsOf[tandem.Reset](bo)), 1)
	refusals := eventsOf[tandem.Refused](bo)
	same(t, "some answers were lost", len(refusals) > 0, true)
	for _, refused := range refusals {
		is(t, refused.Err, tandem.ErrOutcomeUnknown)
	}
	check(t, spot.Set(dog, 2))
	w.settle()
	same(t, "Bo's room", []any{level.Get(bo.Room), objectIDs(bo), score.Get(bo.Me())}, []any{"ice", []tandem.ObjectID{dog.ID()}, -1})
	same(t, "Bo's stream at Cy", spotOf(cy.own(dog)), 2)
	same(t, "others' resets", len(eventsOf[tandem.Reset](ada))+len(eventsOf[tandem.Reset](cy)), 0)
	same(t, "Bo's writes at Cy", len(eventsOf[tandem.PropertyChanged](cy)), messages+2)
}

func TestAProgramWithNoFramesPollsWhenReady(t *testing.T) {
	w := newWorld(t)
	bot := w.Connect(tandem.Options{})
	bot.Stall(time.Hour)
	join := bot.QuickJoin(usual)
	bot.Flush()
	seated := false
	join.Then(func(room *tandem.Room, err error) {
		check(t, err)
		tandem.On(room, func(tandem.PlayerJoined) { seated = true })
	})
	w.until("the first events have come", func() bool {
		for len(bot.Ready()) > 0 {
			<-bot.Ready()
			bot.Poll()
		}
		return seated
	})
	room, err := join.Result()
	same(t, "the join", []any{join.Done(), room == bot.Room(), err}, []any{true, true, nil})
}

func TestAToolPassesOnValuesOfTypesThatItDoesNotKnow(t *testing.T) {
	w := newWorld(t)
	ada, bo, _ := w.trio()
	chest := w.spawn(ada, tandem.SpawnOptions{With: with(tandem.ObjectCounter("score", 0, 9).With(4))})
	for key, v := range bo.own(chest).Properties() {
		succeeds(t, tandem.PlayerProperty[tandem.Value](key).Set(bo.Me(), v))
	}
	same(t, "the copy", score.Get(bo.Me()), 4)
}

func TestClosingCountsAsLeavingAndEndsWatches(t *testing.T) {
	w := newWorld(t)
	ada := w.join("Ada")
	var last error
	ada.client.WatchList(tandem.ListOptions{}, func(_ tandem.Page, err error) { last = err })
	w.settle()
	ada.client.Close()
	same(t, "closings", eventsOf[tandem.Closed](ada), []tandem.Closed{{}})
	is(t, last, tandem.ErrClosed)
}

func TestAnObjectThatIsUsedBeforeItsSpawnIsDoneFailsTheWholeUpdate(t *testing.T) {
	ada := newWorld(t).join("Ada")
	early, _ := ada.Spawn("dog", tandem.SpawnOptions{}).Result()
	fails(t, ada.Update(func() {
		level.Set(ada.Room, "cave")
		ammo.Set(early, 1)
	}), tandem.ErrNotFound)
	same(t, "the level", level.Get(ada.Room), "")
}

func TestAValueOfAnyTypeCanBeReadAndSentOn(t *testing.T) {
	ada := newWorld(t).join("Ada")
	succeeds(t, skill.Set(ada.Room, 7))
	succeeds(t, tandem.PlayerProperty[tandem.Value]("score").Set(ada.Me(), tandem.RoomProperty[tandem.Value]("skill").Get(ada.Room)))
	same(t, "the score", score.Get(ada.Me()), 7)
}
