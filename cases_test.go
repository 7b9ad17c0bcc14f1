package tandem_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/tandemtest"
)

func TestR1EightJoinAtOnceAndOneCreates(t *testing.T) {
	onLinks(t, 2, []string{"perfect", "mobile"}, func(t *testing.T, w world) {
		var clients []*tandemtest.Client
		for range 8 {
			clients = append(clients, w.connect("racer"))
		}
		for range 100 {
			var joins []*tandem.RequestFor[*tandem.Room]
			for _, client := range clients {
				joins = append(joins, client.JoinOrCreate("arena", tandem.RoomOptions{MaxPlayers: 8}))
				client.Flush()
			}
			creators := 0
			for _, join := range joins {
				if result(t, join).Created() {
					creators++
				}
			}
			same(t, "creators", creators, 1)
			for _, client := range clients {
				w.until("all 8 are in", func() bool { return len(client.Room().Players()) == 8 })
				same(t, "code", client.Room().Code(), clients[0].Room().Code())
			}
			var leaves []*tandem.Request
			for _, client := range clients {
				leaves = append(leaves, client.Room().Leave())
			}
			for _, leave := range leaves {
				succeeds(t, leave)
			}
		}
	})
}

func TestR2ChurnNeverOverfillsARoom(t *testing.T) {
	onLinks(t, 2, []string{"lan", "mobile"}, func(t *testing.T, w world) {
		var mostSeated, mostListed, visits int
		show := func(page tandem.Page, err error) {
			check(t, err)
			for _, listing := range page.Rooms {
				mostListed = max(mostListed, listing.Players)
			}
		}
		w.connect("watcher").WatchList(tandem.ListOptions{}, show)
		for range 50 {
			client := w.Connect(tandem.Options{})
			var visit func()
			visit = func() {
				client.JoinOrCreate("arena", tandem.RoomOptions{MaxPlayers: 4}).Then(func(room *tandem.Room, err error) {
					if err != nil {
						is(t, err, tandem.ErrRoomFull)
						visit()
						return
					}
					visits++
					tandem.On(room, func(tandem.Event) { mostSeated = max(mostSeated, len(room.Players())) })
					w.After(50*time.Millisecond, func() { room.Leave().Then(func(error) { visit() }) })
				})
			}
			visit()
		}
		w.Run(10 * time.Second)
		same(t, "the fullest roster and listing", []int{mostSeated, mostListed}, []int{4, 4})
		if visits < 100 {
			t.Fatalf("only %d visits", visits)
		}
	})
}

func TestR3OverlappingJoinsBothGetASeat(t *testing.T) {
	onEveryLink(t, func(t *testing.T, w world) {
		duel := tandem.RoomOptions{MaxPlayers: 2}
		a, b, c := w.connect("A"), w.connect("B"), w.connect("C")
		first := a.JoinOrCreate("duel", duel)
		a.Flush()
		second := b.JoinOrCreate("duel", duel)
		b.Flush()
		room := result(t, first)
		result(t, second)
		err := failure(c.JoinOrCreate("duel", duel))
		is(t, err, tandem.ErrRoomFull)
		same(t, "error", err.Error(), `room "duel" is full (2 of 2 players)`)
		w.settle()
		same(t, "players", slices.Sorted(strings.FieldsSeq(names(room.Players()))), []string{"A", "B"})
	})
}

func TestR4AnInterruptedJoinLeavesNoGhost(t *testing.T) {
	onLinks(t, 8, []string{"perfect", "wifi", "mobile"}, func(t *testing.T, w world) {
		ada := w.join("Ada")
		w.forget(ada)
		b := w.Connect(tandem.Options{Name: "B"})
		b.Join("arena", usual)
		w.Run(time.Duration(w.Rand().Int64N(int64(300 * time.Millisecond))))
		b.Close()
		w.Run(time.Second)
		w.join("B")
		w.Run(time.Minute)
		if len(ada.diary) == 2 {
			ada.saw(t, "B joins", "B sits")
		} else {
			ada.saw(t, "B joins", "B sits", "B stands", "B leaves", "B joins", "B sits")
		}
	})
}

func TestR5NamesAndCodesForgiveTheirSpelling(t *testing.T) {
	onEveryLink(t, func(t *testing.T, w world) {
		dogs := result(t, w.connect("Ada").Create("Dogs", usual))
		for _, typed := range []string{"dogs", " DOGS ", strings.ToLower(dogs.Code())} {
			room := result(t, w.connect("Bo").Join(typed, usual))
			same(t, typed, room.Name()+room.Code(), "Dogs"+dogs.Code())
		}
		if strings.ContainsAny(dogs.Code(), "0OQ1IL2Z5S8B") {
			t.Fatalf("code %s has a look-alike", dogs.Code())
		}
	})
}

func TestR6LateWritesToATakenObjectAreRefused(t *testing.T) {
	onEveryLink(t, func(t *testing.T, w world) {
		a, b, c := w.trio()
		a.client.SetLink("rtt=150ms")
		x, y := w.spawn(a, tandem.SpawnOptions{}), w.spawn(a, tandem.SpawnOptions{})
		var frame int
		var toY []*tandem.Request
		a.client.OnFrame(func() {
			frame--
			if x.Mine() {
				ammo.Set(x, frame)
				check(t, spot.Set(x, frame))
			}
			toY = append(toY, ammo.Set(y, frame))
			check(t, spot.Set(y, frame))
		})
		w.Run(time.Second)
		succeeds(t, b.own(x).Take())
		ammo.Set(b.own(x), 999)
		check(t, spot.Set(b.own(x), 999))
		w.Run(time.Second)
		a.client.OnFrame(nil)
		w.settle()

		refusals := eventsOf[tandem.Refused](a)
		same(t, "some writes were late", len(refusals) > 0, true)
		for _, refused := range refusals {
			is(t, refused.Err, tandem.ErrNotOwner)
		}
		for _, write := range toY {
			succeeds(t, write)
		}
		same(t, "A is connected", a.client.Connected(), true)
		for _, g := range []*guest{a, b, c} {
			same(t, "X and Y", []int{ammo.Get(g.own(x)), spotOf(g.own(x)), ammo.Get(g.own(y)), spotOf(g.own(y))}, []int{999, 999, frame, frame})
		}
	})
}

func TestR7AGiftArrivesWithItsLastWrite(t *testing.T) {
	onEveryLink(t, func(t *testing.T, w world) {
		a, b, _ := w.trio()
		gun := w.spawn(a, tandem.SpawnOptions{})
		var read []int
		tandem.On(b.Room, func(e tandem.OwnerChanged) {
			same(t, "B owns it", e.Object.Mine(), true)
			read = append(read, ammo.Get(e.Object), spotOf(e.Object))
		})
		ammo.Set(gun, 7)
		check(t, spot.Set(gun, 8))
		gun.Give(a.peer(b))
		w.settle()
		same(t, "ammo and stream", read, []int{7, 8})
	})
}

func TestR8RemovedObjectsStayRemovedForALateJoiner(t *testing.T) {
	onEveryLink(t, func(t *testing.T, w world) {
		a, b := w.join("A"), w.join("B")
		var ids []tandem.ObjectID
		for range 5 {
			ids = append(ids, result(t, a.Spawn("crate", tandem.SpawnOptions{})).ID())
		}
		for _, id := range []tandem.ObjectID{ids[1], ids[3]} {
			b.Object(id).Take()
			succeeds(t, b.Object(id).Despawn())
		}
		succeeds(t, b.Leave())
		same(t, "C's objects", objectIDs(w.join("C")), []tandem.ObjectID{ids[0], ids[2], ids[4]})
	})
}

func TestR9TheSizeLimitIsExact(t *testing.T) {
	onLinks(t, 2, []string{"perfect", "wifi", "mobile"}, func(t *testing.T, w world) {
		const limit = 256 << 10
		a, b := w.join("A"), w.join("B")
		payload := make([]byte, limit+1)
		for i := range payload {
			payload[i] = byte(w.Rand().Uint32())
		}
		var got [][]byte
		blob.Handle(b.Room, func(_ tandem.Peer, v []byte) { got = append(got, v) })
		blob.Send(a.Room, tandem.Others, payload[:limit-1])
		blob.Send(a.Room, tandem.Others, payload[:limit])
		passes(t, blob.Send(a.Room, tandem.Others, payload).Err(), "message_bytes", limit)
		w.Run(30 * time.Second)
		same(t, "both arrived whole", slices.EqualFunc(got, [][]byte{payload[:limit-1], payload[:limit]}, bytes.Equal), true)
	})
}

func TestR10OneOrbAndFifteenGrants(t *testing.T) {
	onEveryLink(t, func(t *testing.T, w world) {
		players := []*guest{w.join("A"), w.join("B"), w.join("C"), w.join("D")}
		succeeds(t, coins.Set(players[0].Room, 15))
		var winners []tandem.PlayerID
		var left []int
		for _, g := range players {
			g.Me().Claim("orb").Then(func(err error) {
				if !errors.Is(err, tandem.ErrTaken) {
					check(t, err)
					winners = append(winners, g.Me().ID())
				}
			})
			for range 5 {
				coins.Add(g.Room, -1).Then(func(sum int, err error) {
					if !errors.Is(err, tandem.ErrOutOfRange) {
						check(t, err)
						left = append(left, sum)
					}
				})
			}
			g.client.Flush()
		}
		w.settle()
		slices.Sort(left)
		same(t, "what each grant left", left, []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14})
		for _, g := range append(players, w.join("late")) {
			winner, _ := g.Claimant("orb")
			same(t, "winners", winners, []tandem.PlayerID{winner.ID()})
			count, set := coins.Lookup(g.Room)
			same(t, "the counter is at zero", set && count == 0, true)
		}
	})
}

func TestR11AStreamsLostLastValueIsSentAgain(t *testing.T) {
	for _, hop := range []string{"up", "down"} {
		t.Run(hop, func(t *testing.T) {
			onLinks(t, 4, []string{"perfect", "wifi", "mobile"}, func(t *testing.T, w world) {
				a, b, c := w.trio()
				dog := w.spawn(a, tandem.SpawnOptions{})
				for x := range 10 {
					check(t, spot.Set(dog, x))
					w.Run(50 * time.Millisecond)
				}
				const outage = 250 * time.Millisecond
				cut := map[string]*guest{"up": a, "down": b}[hop]
				cut.client.SetLink("loss=100%")
				check(t, spot.Set(dog, 10))
				w.Run(outage)
				same(t, "10 was lost", spotOf(b.own(dog)) < 10, true)
				cut.client.SetLink("rtt=80ms")
				w.Run(time.Second - outage)
				same(t, "B's and C's values", []int{spotOf(b.own(dog)), spotOf(c.own(dog))}, []int{10, 10})
			})
		})
	}
}
