package tandem_test

import (
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/tandemtest"
)

var (
	purse   = tandem.RoomProperty[int]("purse")
	addCoin = tandem.Message[int]("add coin")
)

func countCoins(guests ...*guest) {
	for _, g := range guests {
		addCoin.Handle(g.Room, func(_ tandem.Peer, n int) { purse.Set(g.Room, purse.Get(g.Room)+n) })
	}
}

// Case S4.
func TestTheNextHostIsNamedOnceAndTheOldOnesPickupIsFree(t *testing.T) {
	for _, killed := range []bool{false, true} {
		onLinks(t, 3, []string{"perfect", "wifi", "mobile"}, func(t *testing.T, w world) {
			ada, bo, cy := w.trio()
			pickup := w.spawn(bo, tandem.SpawnOptions{Key: "pickup"})
			succeeds(t, ada.own(pickup).Take())
			check(t, spot.Set(ada.own(pickup), 12))
			w.settle()
			for _, g := range []*guest{bo, cy} {
				tandem.On(g.Room, func(tandem.HostChanged) {
					if g.IsHost() {
						level.Set(g.Room, "carried on")
					}
				})
			}
			limit := time.Second
			if killed {
				ada.client.Kill()
				limit = 4 * time.Second
			} else {
				ada.client.Close()
			}
			w.Run(limit)
			same(t, "changes of host", []int{len(eventsOf[tandem.HostChanged](bo)), len(eventsOf[tandem.HostChanged](cy))}, []int{1, 1})
			same(t, "the host", bo.Host().ID(), cy.Host().ID())
			succeeds(t, cy.own(pickup).Take())
			w.settle()
			same(t, "the level and the pickup", []any{level.Get(cy.Room), spotOf(cy.own(pickup))}, []any{"carried on", 12})
		})
	}
}

func TestAHostThatDoesNotPollIsReplacedSoonerThanOneThatHasPaused(t *testing.T) {
	for paused, patience := range map[bool]time.Duration{false: 3 * time.Second, true: 10 * time.Second} {
		w := newWorld(t)
		ada, bo, _ := w.trio()
		if ada.client.Stall(patience + time.Second); paused {
			ada.client.Pause()
		}
		w.Run(patience - 100*time.Millisecond)
		same(t, "the host before its time is up", bo.Host().Name(), "Ada")
		w.Run(200 * time.Millisecond)
		same(t, "the host after", bo.Host().Name(), "Bo")

		ada.client.Unpause()
		fails(t, level.Set(ada.Room, "from the old host"), tandem.ErrNotHost)
		w.settle()
		same(t, "Ada is host, or was ever away", []any{ada.IsHost(), len(eventsOf[tandem.PeerAway](bo))}, []any{false, 0})
	}
}

func TestAnUnfitHostStaysUntilSomebodyIsFit(t *testing.T) {
	w := newWorld(t)
	ada := w.join("Ada")
	fan := w.enter("Fan", "arena", tandem.RoomOptions{Spectator: true})
	ada.client.Stall(time.Minute)
	w.Run(20 * time.Second)
	same(t, "the host", fan.Host().Name(), "Ada")
	bo := w.join("Bo")
	w.Run(100 * time.Millisecond)
	same(t, "Bo is host", bo.IsHost(), true)
}

func TestWhatAHostAskedInAnEarlierTermIsRefusedEvenIfItIsHostAgain(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	fails(t, bo.HandOver(bo.peer(cy)), tandem.ErrNotHost)
	tandem.On(bo.Room, func(tandem.HostChanged) { bo.HandOver(bo.peer(ada)) })
	ada.client.Stall(time.Second)
	ada.HandOver(ada.peer(bo))
	ada.client.Flush()
	w.Run(500 * time.Millisecond)
	same(t, "changes of host", len(eventsOf[tandem.HostChanged](cy)), 2)
	fails(t, level.Set(ada.Room, "stale"), tandem.ErrNotHost)
	succeeds(t, level.Set(ada.Room, "fresh"))
}

func TestTwoCoinsInOnePollMakeTwoWheneverTheHostDies(t *testing.T) {
	for death := time.Duration(0); death < 200*time.Millisecond; death += 4 * time.Millisecond {
		for _, die := range []func(*tandemtest.Client){(*tandemtest.Client).Kill, func(c *tandemtest.Client) { c.Close() }, func(c *tandemtest.Client) { c.Freeze(5 * time.Second) }} {
			w := newWorld(t)
			ada, bo, cy := w.trio()
			countCoins(ada, bo, cy)
			ada.client.Stall(80 * time.Millisecond)
			addCoin.Send(bo.Room, tandem.Host, 1)
			addCoin.Send(cy.Room, tandem.Host, 1)
			w.Run(death)
			die(ada.client)
			w.settle()
			same(t, "the total", []int{purse.Get(bo.Room), purse.Get(cy.Room)}, []int{2, 2})
		}
	}
}

func TestAHandlersReadsSeeUnconfirmedWritesAndNobodyElsesDo(t *testing.T) {
	onLinks(t, 1, []string{"perfect", "mobile", "awful"}, func(t *testing.T, w world) {
		ada, bo, cy := w.trio()
		countCoins(ada, bo, cy)
		ada.client.OnFrame(func() {
			if changes := eventsOf[tandem.PropertyChanged](ada); len(changes) != purse.Get(ada.Room) {
				t.Fatalf("the room shows %d coins after %d changes", purse.Get(ada.Room), len(changes))
			}
		})
		for range 150 {
			addCoin.Send(ada.Room, tandem.Host, 1)
			addCoin.Send(bo.Room, tandem.Host, 1)
			w.Run(time.Duration(w.Rand().IntN(5)) * time.Millisecond)
		}
		w.Run(30 * time.Second)
		same(t, "the total", purse.Get(cy.Room), 300)
	})
}

func TestAHandlerThatLosesARaceRunsAgainAndSoDoThoseBehindIt(t *testing.T) {
	w := newWorld(t)
	ada, bo, _ := w.trio()
	addCoin.Handle(ada.Room, func(_ tandem.Peer, n int) {
		if _, claimed := ada.Claimant("bonus"); !claimed {
			ada.Me().Claim("bonus")
			n += 100
		}
		purse.Set(ada.Room, purse.Get(ada.Room)+n)
	})
	addCoin.Send(bo.Room, tandem.Host, 1)
	addCoin.Send(bo.Room, tandem.Host, 1)
	w.Run(30 * time.Millisecond)
	succeeds(t, bo.Me().Claim("bonus"))
	w.settle()
	same(t, "the total, and refusals", []int{purse.Get(bo.Room), len(eventsOf[tandem.Refused](ada))}, []int{2, 0})
}

func TestAHandlerThatCannotSucceedRunsOnceAndHoldsNothingUp(t *testing.T) {
	w := newWorld(t)
	ada, bo, _ := w.trio()
	runs := map[int]int{}
	addCoin.Handle(ada.Room, func(_ tandem.Peer, n int) {
		runs[n]++
		purse.Set(ada.Room, purse.Get(ada.Room)+n)
		if coins.Add(ada.Room, n); n == 3 {
			blob.Send(ada.Room, tandem.All, make([]byte, 1<<20))
		}
	})
	for _, n := range []int{1, 500, 2, 3, 4} {
		addCoin.Send(bo.Room, tandem.Host, n)
	}
	w.settle()
	same(t, "totals", []int{purse.Get(bo.Room), coins.Get(bo.Room)}, []int{7, 7})
	same(t, "runs and refusals", []int{runs[500], len(eventsOf[tandem.Refused](ada))}, []int{1, 2})
	succeeds(t, ada.HandOver(ada.peer(bo)))
	w.settle()
	same(t, "messages left for the next host", len(eventsOf[tandem.Received](bo)), 0)
}

func TestAMessageToTheHostEndsWithItsRoundAndOutlivesAReset(t *testing.T) {
	w := worldWith(t, map[string]int{"backlog_bytes": 1000, "host_message_bytes": 500})
	ada := w.join("Ada")
	fan := w.enter("Fan", "arena", tandem.RoomOptions{Spectator: true})
	countCoins(ada)
	ada.client.Pause()
	for range 60 {
		succeeds(t, blob.Send(fan.Room, tandem.Others, make([]byte, 250_000)))
	}
	succeeds(t, tandem.Message[int]("add coin", tandem.PerRound).Send(fan.Room, tandem.Host, 100))
	succeeds(t, addCoin.Send(fan.Room, tandem.Host, 1))
	passes(t, blob.Send(fan.Room, tandem.Host, make([]byte, 500)).Wait(ctx), "host_message_bytes", 500)
	ada.NextRound()
	ada.client.Unpause()
	w.settle()
	same(t, "resets and the total", []int{len(eventsOf[tandem.Reset](ada)), purse.Get(fan.Room)}, []int{1, 1})
}

func TestARoomSaysWhatHappensWithoutItsHeadlessHost(t *testing.T) {
	for _, policy := range []tandem.HostLoss{tandem.AppointPlayer, tandem.WaitForHost, tandem.CloseRoom} {
		w := world{tandemtest.New(t, tandemtest.Options{Link: "rtt=40ms", HostKeys: map[string]string{"demo": "secret"}}), t}
		headless := func(key string) (*tandemtest.Client, *tandem.RequestFor[*tandem.Room]) {
			client := w.Connect(tandem.Options{Name: "Server", HostKey: key})
			return client, client.Join("arena", tandem.RoomOptions{Headless: true})
		}
		ada := w.enter("Ada", "arena", tandem.RoomOptions{HostLoss: policy, MaxPlayers: 1})
		countCoins(ada)
		for _, key := range []string{"", "guess"} {
			_, join := headless(key)
			is(t, failure(join), tandem.ErrUnauthorized)
		}
		first, join := headless("secret")
		room := result(t, join)
		w.settle()
		succeeds(t, level.Set(room, "cave"))
		fails(t, room.HandOver(room.Peer(ada.Self().ID())), tandem.ErrBadRequest)

		first.Kill()
		addCoin.Send(ada.Room, tandem.Host, 1)
		w.Run(5 * time.Second)
		same(t, "Ada stands in", ada.IsHost(), policy == tandem.AppointPlayer)
		w.Run(30 * time.Second)
		if policy == tandem.CloseRoom {
			is(t, ada.Err(), tandem.ErrRoomClosed)
			is(t, failure(ada.client.Join("arena", usual)), tandem.ErrRoomNotFound)
			continue
		}
		same(t, "there is a host", ada.Host().Exists(), policy == tandem.AppointPlayer)
		_, join = headless("secret")
		countCoins(&guest{Room: result(t, join)})
		w.settle()
		same(t, "the host and the total", []any{ada.Host().Headless(), purse.Get(ada.Room)}, []any{true, 1})
	}
}

func TestAHostThatGoesOnWritingAnObjectLosesNoValueByMovingIt(t *testing.T) {
	w := newWorld(t)
	ada, bo, _ := w.trio()
	door := w.spawn(ada, tandem.SpawnOptions{Key: "door"})
	for i, move := range []func() *tandem.Request{door.Take, door.GiveToHost, door.Take, door.GiveToHost} {
		if i < 2 {
			check(t, spot.Set(door, i))
			move()
		} else {
			move()
			check(t, spot.Set(door, i))
		}
		w.settle()
		same(t, "the value", []int{spotOf(door), spotOf(bo.own(door))}, []int{i, i})
	}
}

func TestAMessageBeforeAKickInOneUpdateArrives(t *testing.T) {
	w := newWorld(t)
	ada, bo, _ := w.trio()
	ada.Update(func() {
		chat.Send(ada.Room, ada.peer(bo), "goodbye")
		ada.Kick(ada.peer(bo), "")
	})
	w.settle()
	bo.saw(t, "Ada: goodbye", "Closed")
}

func TestClosingLeavesTheRoomEvenIfPacketsAreLost(t *testing.T) {
	for seed := range uint64(30) {
		w := world{tandemtest.New(t, tandemtest.Options{Seed: seed}), t}
		ada, bo := w.join("Ada"), w.join("Bo")
		w.forget(ada)
		bo.client.SetLink(cut)
		bo.client.Close()
		w.Run(50 * time.Millisecond)
		bo.client.SetLink("loss=10%")
		w.Run(2 * time.Second)
		same(t, "Bo has left", slices.Contains(ada.diary, "Bo leaves"), true)
	}
}

func TestAnAnswerToASenderWhoHasLeftDoesNotUndoItsMessage(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	countCoins(ada)
	addCoin.Handle(ada.Room, func(from tandem.Peer, _ int) { chat.Send(ada.Room, from, "thanks") })
	addCoin.Send(bo.Room, tandem.Host, 1)
	bo.Leave()
	w.settle()
	same(t, "the total", purse.Get(cy.Room), 1)
}

func TestAHandlerWaitsForRoomInTheSendQueue(t *testing.T) {
	w := worldWith(t, map[string]int{"send_queue_bytes": 300_000})
	ada, bo, cy := w.trio()
	countCoins(ada)
	addCoin.Handle(ada.Room, func(from tandem.Peer, _ int) { blob.Send(ada.Room, from, make([]byte, 200_000)) })
	for range 10 {
		addCoin.Send(bo.Room, tandem.Host, 1)
	}
	w.settle()
	same(t, "the total", purse.Get(cy.Room), 10)
}

func TestOnePeerCannotCrowdOutTheOthersMessagesToTheHost(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	ada.client.Pause()
	for blob.Send(bo.Room, tandem.Host, make([]byte, 100_000)).Wait(ctx) == nil {
	}
	succeeds(t, blob.Send(cy.Room, tandem.Host, make([]byte, 100_000)))
}

func TestAHostWhoseLinkCannotKeepUpIsReplaced(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	ada.client.SetLink("rtt=40ms,rate=500kbit")
	bo.client.OnFrame(func() { blob.Send(bo.Room, tandem.Others, make([]byte, 3000)) })
	same(t, "another is host", w.Until(15*time.Second, func() bool { return cy.Host().Name() != "Ada" }), true)
	w.Run(30 * time.Second)
	same(t, "changes of host", len(eventsOf[tandem.HostChanged](cy)), 1)
}

func TestAStallOfTheServerIsNotBlamedOnItsClients(t *testing.T) {
	w := newWorld(t)
	var guests []*guest
	for i := range 12 {
		guests = append(guests, w.enter("Ada", string(rune('a'+i/3)), usual))
	}
	w.forget(guests...)
	w.FreezeServer(5 * time.Second)
	w.Run(20 * time.Second)
	for _, g := range guests {
		g.saw(t)
	}
}

func TestAHandlerThatReadAWriteWhichIsThenRefusedRunsAgain(t *testing.T) {
	w := newWorld(t)
	ada, bo, _ := w.trio()
	countCoins(ada)
	ada.client.Stall(100 * time.Millisecond)
	addCoin.Send(bo.Room, tandem.Host, 1)
	score.Set(bo.Me(), 5)
	w.Run(95 * time.Millisecond)
	bonus := ada.Update(func() {
		score.Expect(ada.player(bo), 0)
		purse.Set(ada.Room, 100)
	})
	fails(t, bonus, tandem.ErrConflict)
	w.settle()
	same(t, "the total, and runs", []int{purse.Get(bo.Room), len(eventsOf[tandem.Received](ada))}, []int{1, 2})
}
