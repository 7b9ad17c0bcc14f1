package tandem_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/server"
	"github.com/tandem/tandem/tandemtest"
)

// known is a player who has the same identity each time.
func known(name string) tandem.Options {
	return tandem.Options{Name: name, Identity: "the long secret of " + name}
}

func (w world) visit(who tandem.Options, room string, options tandem.RoomOptions) *guest {
	w.t.Helper()
	client := w.Connect(who)
	g := &guest{Room: result(w.t, client.JoinOrCreate(room, options)), client: client}
	tandem.On(g.Room, func(e tandem.Event) { g.events, g.diary = append(g.events, e), append(g.diary, inWords(e)) })
	return g
}

func loading(slot string) tandem.RoomOptions { return tandem.RoomOptions{Load: slot} }

func TestALaterRoomStartsFromASave(t *testing.T) {
	onLinks(t, 1, []string{"perfect", "awful"}, func(t *testing.T, w world) {
		ada, bo := w.visit(known("Ada"), "monday", tandem.RoomOptions{MaxPlayers: 2}), w.visit(known("Bo"), "monday", usual)
		succeeds(t, ada.NextRound())
		hers := w.spawn(ada, tandem.SpawnOptions{Keep: true, Locked: true, With: with(ammo.With(3))})
		his := w.spawn(bo, tandem.SpawnOptions{Keep: true, Locked: true})
		vase := w.spawn(ada, tandem.SpawnOptions{Key: "vase"})
		avatar := w.spawn(bo, tandem.SpawnOptions{})
		succeeds(t, bo.Me().Claim("saddle", tandem.Held))
		// None of these is waited for.
		vase.Despawn()
		level.Set(ada.Room, "caves")
		ada.Me().Claim("orb")
		check(t, spot.Set(hers, 42))
		saved := ada.Time()
		succeeds(t, ada.Save("Spring"))
		w.Run(time.Minute)

		next := w.visit(known("Ada"), "tuesday", tandem.RoomOptions{Load: " SPRING", With: with(level.With("beach"), mode.With("co-op"))})
		same(t, "level, mode, round and seats", []any{level.Get(next.Room), mode.Get(next.Room), next.Round(), next.Settings().MaxPlayers}, []any{"caves", "co-op", 2, 8})
		same(t, "objects", objectIDs(next), []tandem.ObjectID{hers.ID(), his.ID()})
		same(t, "her dog", []any{ammo.Get(next.own(hers)), spotOf(next.own(hers)), next.own(hers).Locked(), next.own(his).Locked()}, []any{3, 42, true, false})
		orb, _ := next.Claimant("orb")
		_, saddled := next.Claimant("saddle")
		same(t, "claims", []any{orb, saddled}, []any{next.Me(), false})
		if late := next.Time() - saved; late < -time.Second || late > 5*time.Second || uint64(next.Self().ID()) <= uint64(avatar.ID()) {
			t.Errorf("room time has moved by %v, and the first id is %d", late, next.Self().ID())
		}
		same(t, "the vase is back", result(t, next.Spawn("dog", tandem.SpawnOptions{Key: "vase"})).Exists(), false)

		cy := w.visit(known("Cy"), "tuesday", usual)
		succeeds(t, next.HandOver(next.peer(cy)))
		same(t, "whose the dogs are", []bool{next.own(hers).Mine(), next.own(his).Mine()}, []bool{true, false})
		check(t, spot.Set(next.own(hers), 43))
		w.until("Cy sees her dog move", func() bool { return spotOf(cy.own(hers)) == 43 })
	})
}

func TestASlotIsTheCreatorsWhoeverIsHost(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.visit(known("Ada"), "monday", usual), w.visit(known("Bo"), "monday", usual)
	fails(t, bo.Save("one"), tandem.ErrNotHost)
	is(t, failure(bo.Export()), tandem.ErrNotHost)
	ada.HandOver(ada.Peer(bo.Self().ID()))
	w.until("Bo is host", bo.IsHost)
	fails(t, ada.Save("one"), tandem.ErrNotHost)
	succeeds(t, ada.Leave())
	fails(t, ada.Save("one"), tandem.ErrNotInRoom)
	w.settle()
	same(t, "refusals that Bo heard of", len(eventsOf[tandem.Refused](bo)), 1)

	level.Set(bo.Room, "caves")
	succeeds(t, bo.Save("one"))
	same(t, "Bo's saves", len(result(t, bo.client.Saves())), 0)
	same(t, "level", level.Get(w.visit(known("Ada"), "tuesday", loading("one")).Room), "caves")
}

func TestOnlyItsOwnerReachesASaveAndFromEveryVersion(t *testing.T) {
	w := newWorld(t)
	old, patched, otherApp := known("Ada"), known("Ada"), known("Ada")
	old.Version, patched.Version, otherApp.App = "1.0", "2.0", "other"
	ada := w.visit(old, "monday", tandem.RoomOptions{With: with(level.With("caves"))})
	succeeds(t, ada.Save("one"))

	for _, who := range []tandem.Options{known("Bo"), otherApp, {Name: "Ada"}} {
		stranger := w.Connect(who)
		is(t, failure(stranger.Create("", loading("one"))), tandem.ErrNotFound)
		is(t, failure(stranger.ExportSave("one")), tandem.ErrNotFound)
		fails(t, stranger.DeleteSave("one"), tandem.ErrNotFound)
		same(t, "a stranger's saves", len(result(t, stranger.Saves())), 0)
	}
	next := w.visit(patched, "tuesday", loading("one"))
	same(t, "level and version", []string{level.Get(next.Room), result(t, next.client.Saves())[0].Version}, []string{"caves", "1.0"})
}

func TestSavesAreListedReplacedAndDeleted(t *testing.T) {
	w := worldWith(t, map[string]int{"player_saves": 2})
	ada := w.visit(known("Ada"), "monday", usual)
	for _, slot := range []string{"café", "two", "CAFE\u0301 "} {
		succeeds(t, ada.Save(slot))
		w.Run(time.Minute)
	}
	saves := result(t, ada.client.Saves())
	same(t, "slots", []any{len(saves), saves[0].Slot, saves[0].When.Sub(saves[1].When).Round(time.Second)}, []any{2, "CAFE\u0301", time.Minute})
	same(t, "size", saves[0].Size, len(result(t, ada.client.ExportSave("Café"))))

	passes(t, ada.Save("three").Wait(ctx), "player_saves", 2)
	fails(t, ada.Save(" "), tandem.ErrBadRequest)
	passes(t, ada.Save(strings.Repeat("x", 65)).Wait(ctx), "name_length", 64)
	succeeds(t, ada.client.DeleteSave("TWO"))
	succeeds(t, ada.Save("three"))
}

func TestLoadCountsOnlyForARoomThatIsCreated(t *testing.T) {
	w := newWorld(t)
	bo := w.Connect(known("Bo"))
	is(t, failure(bo.JoinOrCreate("monday", loading("none"))), tandem.ErrNotFound)
	is(t, failure(bo.Create("", tandem.RoomOptions{Saved: []byte{}})), tandem.ErrBadRequest)
	is(t, failure(bo.Create("", tandem.RoomOptions{Saved: []byte("junk")})), tandem.ErrBadRequest)
	same(t, "Ada creates it", w.visit(known("Ada"), "monday", usual).Created(), true)
	same(t, "Bo creates it", result(t, bo.JoinOrCreate("monday", loading("none"))).Created(), false)
}

func TestASaveInsideAnUpdateFollowsIt(t *testing.T) {
	w := newWorld(t)
	ada := w.visit(known("Ada"), "monday", usual)
	var save *tandem.Request
	chat.Handle(ada.Room, func(_ tandem.Peer, line string) {
		save = ada.Save("one")
		level.Set(ada.Room, line)
	})
	succeeds(t, chat.Send(ada.Room, tandem.Host, "caves"))
	w.until("the handler's save is done", func() bool { return save != nil && save.Done() })
	ada.Update(func() {
		coins.Add(ada.Room, 101)
		save = ada.Save("two")
	})
	fails(t, save, tandem.ErrOutOfRange)
	same(t, "saves", len(result(t, ada.client.Saves())), 1)
	same(t, "level", level.Get(w.visit(known("Ada"), "tuesday", loading("one")).Room), "caves")
}

func TestAFileFromAServerLoadsOffline(t *testing.T) {
	ada := newWorld(t).visit(known("Ada"), "monday", usual)
	score.Set(ada.Me(), 7)
	file := result(t, ada.Export())

	srv, err := server.Start(server.Options{})
	check(t, err)
	defer srv.Close()
	who := known("Ada")
	who.Network = srv.Network()
	client := tandem.Connect("", who)
	defer client.Close()
	same(t, "score", score.Get(result(t, client.Create("", tandem.RoomOptions{Saved: file})).Me()), 7)
}

// fill brings a room to its limit, half of it in the player's properties.
func fill(t *testing.T, g *guest, pieces, size int) {
	t.Helper()
	var last *tandem.Request
	for i := range pieces {
		piece := bytes.Repeat([]byte{byte(i)}, size)
		if key := fmt.Sprintf("%03d", i); i%2 == 0 {
			last = tandem.RoomProperty[[]byte](key).Set(g.Room, piece)
		} else {
			last = tandem.PlayerProperty[[]byte](key).Set(g.Me(), piece)
		}
	}
	succeeds(t, last)
}

func TestAFullRoomGoesThroughASlotAndAFile(t *testing.T) {
	w := world{tandemtest.New(t, tandemtest.Options{Link: "lan"}), t}
	ada := w.visit(known("Ada"), "monday", usual)
	fill(t, ada, 128, 64<<10-32-3-3)
	passes(t, score.Set(ada.Me(), 1).Wait(ctx), "room_bytes", 8<<20)
	succeeds(t, ada.Save("one"))

	file := result(t, ada.client.ExportSave("one"))
	next := w.visit(known("Ada"), "tuesday", tandem.RoomOptions{Saved: file})
	same(t, "her last piece", tandem.PlayerProperty[[]byte]("127").Get(next.Me()), bytes.Repeat([]byte{127}, 64<<10-38))
	passes(t, score.Set(next.Me(), 1).Wait(ctx), "room_bytes", 8<<20)
	same(t, "host", next.IsHost(), true)
}

func TestLargeFilesThatAreArrivingHaveABound(t *testing.T) {
	const total = 1 << 20
	w := world{tandemtest.New(t, tandemtest.Options{Link: "lan", Limits: map[string]int{"total_backlog_bytes": total}}), t}
	bo := w.connect("Bo")
	passes(t, failure(bo.Create("", tandem.RoomOptions{Saved: make([]byte, 3<<20)})), "total_backlog_bytes", total)
	// That one's bytes no longer count, so this one is read.
	is(t, failure(bo.Create("", tandem.RoomOptions{Saved: make([]byte, 1<<20+total/8)})), tandem.ErrBadRequest)
}
