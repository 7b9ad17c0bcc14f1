package tandem_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
)

func TestAppsAndVersionsNeverShareARoom(t *testing.T) {
	w := newWorld(t)
	race := result(t, w.Connect(tandem.Options{App: "race", Version: "1"}).Create("arena", usual))
	chess, newer := w.Connect(tandem.Options{App: "chess", Version: "1"}), w.Connect(tandem.Options{App: "race", Version: "2"})

	is(t, failure(chess.Join(race.Code(), usual)), tandem.ErrRoomNotFound)
	same(t, "chess's list", listed(t, chess, tandem.ListOptions{}), "")
	same(t, "chess has its own arena", result(t, chess.JoinOrCreate("arena", usual)).Created(), true)

	is(t, failure(newer.JoinOrCreate("arena", usual)), tandem.ErrWrongVersion)
	is(t, failure(newer.Join(race.Code(), usual)), tandem.ErrWrongVersion)
	same(t, "version 2's list", listed(t, newer, tandem.ListOptions{}), "")
	same(t, "version 2 plays apart", result(t, newer.QuickJoin(usual)).Created(), true)
}

func TestANameIsTakenUntilItsRoomEmpties(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.connect("Ada"), w.connect("Bo")
	room := result(t, ada.Create(" Arena ", tandem.RoomOptions{With: with(level.With("ice"))}))
	same(t, "the new room", []any{room.Name(), room.IsHost(), level.Get(room), room.Settings().MaxPlayers}, []any{"Arena", true, "ice", 8})
	is(t, failure(bo.Create("ARENA", usual)), tandem.ErrRoomExists)
	succeeds(t, room.Leave())
	is(t, failure(bo.Join(room.Code(), usual)), tandem.ErrRoomNotFound)
	same(t, "the next room's level", level.Get(result(t, bo.Create("ARENA", usual))), "")

	nameless := result(t, ada.Create("", usual))
	same(t, "name", nameless.Name(), nameless.Code())
}

func TestUnicodeFormsNameOneRoom(t *testing.T) {
	w := newWorld(t)
	for created, typed := range map[string]string{"Caf\u00e9": "CAFE\u0301", "Straße": "STRASSE", "ｄｏｇｓ": "Dogs\u3000", "ΟΔΟΣ": "οδος"} {
		room := result(t, w.connect("Ada").Create(created, usual))
		same(t, typed, result(t, w.connect("Bo").Join(typed, usual)).Code(), room.Code())
	}
	is(t, failure(w.connect("Cy").Join("cafe", usual)), tandem.ErrRoomNotFound)
}

func TestJoinsThatCanNeverWorkAreRefused(t *testing.T) {
	w := newWorld(t)
	ada := w.connect("Ada")
	for _, name := range []string{"", "  ", "a\x00b", "\xff"} {
		is(t, failure(ada.JoinOrCreate(name, usual)), tandem.ErrBadRequest)
	}
	for _, options := range []tandem.RoomOptions{
		{MaxPlayers: -1}, {SendRate: 241}, {Spectator: true, Players: []string{"Ada"}}, {With: with(spot.With(1))}, {Password: "a\nb"},
	} {
		is(t, failure(ada.Create("arena", options)), tandem.ErrBadRequest)
	}
	first := ada.Create("arena", usual)
	is(t, failure(ada.Create("second", usual)), tandem.ErrBadRequest)
	result(t, first)
	is(t, failure(ada.Create("second", usual)), tandem.ErrBadRequest)
}

func TestACouchPartyGetsAllItsSeatsOrNone(t *testing.T) {
	w := newWorld(t)
	ada := w.enter("Ada", "arena", tandem.RoomOptions{MaxPlayers: 3})
	w.forget(ada)
	couch := w.connect("couch")
	is(t, failure(couch.Join("arena", tandem.RoomOptions{Players: []string{"a", "b", "c"}})), tandem.ErrRoomFull)
	err := failure(couch.Create("duel", tandem.RoomOptions{MaxPlayers: 2, Players: []string{"a", "b", "c"}}))
	is(t, err, tandem.ErrRoomFull)
	same(t, "error", err.Error(), "a party of 3 does not fit a new room of 2 seats")

	room := result(t, couch.Join("arena", tandem.RoomOptions{Players: []string{"", "guest"}}))
	same(t, "the couch", names(room.Self().Players()), "couch guest")
	succeeds(t, room.Leave())
	w.settle()
	ada.saw(t, "couch joins", "couch sits", "guest sits", "couch stands", "guest stands", "couch leaves")
}

func TestQuickJoinPicksTheFullestRoomThatFits(t *testing.T) {
	w := newWorld(t)
	party := func(size int) []string { return make([]string, size) }
	w.enter("a", "quiet", usual)
	w.enter("b", "busy", tandem.RoomOptions{MaxPlayers: 4, Players: party(3)})
	w.enter("c", "hidden", tandem.RoomOptions{Hidden: true, Players: party(5)})
	w.enter("d", "locked", tandem.RoomOptions{Password: "x", Players: party(5)})
	succeeds(t, w.enter("e", "closed", tandem.RoomOptions{Players: party(5)}).SetClosed(true))
	same(t, "a pair's room", result(t, w.connect("pair").QuickJoin(tandem.RoomOptions{Players: party(2)})).Name(), "quiet")
	result(t, w.connect("one").Join("busy", usual))
	w.enter("f", "emptier", usual)
	same(t, "one player's room", result(t, w.connect("one").QuickJoin(usual)).Name(), "quiet")
}

func TestASpectatorsQuickJoinSkipsRoomsWithNoSpaceToWatch(t *testing.T) {
	w := worldWith(t, map[string]int{"room_spectators": 1})
	w.enter("Ada", "first", usual)
	w.enter("Bo", "second", usual)
	for _, want := range []string{"first", "second"} {
		same(t, "room", result(t, w.connect("fan").QuickJoin(tandem.RoomOptions{Spectator: true})).Name(), want)
	}
}

func TestQuickJoinFollowsItsFilter(t *testing.T) {
	w := newWorld(t)
	w.enter("a", "easy", tandem.RoomOptions{With: with(mode.With("race"), skill.With(1))})
	w.enter("b", "hard", tandem.RoomOptions{With: with(mode.With("race"), skill.With(9), level.With("ice"))})
	quick := func(filter ...tandem.Condition) *tandem.RequestFor[*tandem.Room] {
		return w.connect("seeker").QuickJoin(tandem.RoomOptions{Filter: filter})
	}
	same(t, "by range", result(t, quick(tandem.Equal(mode, "race"), tandem.Between(skill, 5, 9))).Name(), "hard")
	same(t, "1.0 finds 1", result(t, quick(tandem.Equal(tandem.RoomProperty[float64]("skill"), 1.0))).Name(), "easy")
	same(t, "an unlisted property finds nothing", result(t, quick(tandem.Equal(level, "ice"))).Created(), true)

	tag := result(t, quick(tandem.Equal(mode, "tag")))
	same(t, "the created room's mode", mode.Get(tag), "tag")
	same(t, "the next seeker's room", result(t, quick(tandem.Equal(mode, "tag"))).Code(), tag.Code())

	is(t, failure(quick(tandem.Between(skill, 20, 30))), tandem.ErrBadRequest)
	is(t, failure(quick(tandem.Between(skill, 9, 1))), tandem.ErrBadRequest)
}

func TestACreatedRoomMeetsItsFilterWhateverTheOrder(t *testing.T) {
	w := newWorld(t)
	room := result(t, w.connect("Ada").QuickJoin(tandem.RoomOptions{Filter: []tandem.Condition{tandem.Between(skill, 1, 9), tandem.Equal(skill, 5)}}))
	same(t, "skill", skill.Get(room), 5)
	is(t, failure(w.connect("Bo").QuickJoin(tandem.RoomOptions{
		Filter: []tandem.Condition{tandem.Equal(mode, "tag")}, With: with(mode.With("tag"), mode.With("race")),
	})), tandem.ErrBadRequest)
}

func TestManyQuickJoinsAtOnceFillTheFewestRooms(t *testing.T) {
	onLinks(t, 3, []string{"perfect", "mobile"}, func(t *testing.T, w world) {
		var joins []*tandem.RequestFor[*tandem.Room]
		for range 24 {
			joins = append(joins, w.Connect(tandem.Options{}).QuickJoin(tandem.RoomOptions{MaxPlayers: 4}))
		}
		w.settle()
		for _, join := range joins {
			same(t, "players", len(result(t, join).Players()), 4)
		}
	})
}

func TestTheHostOpensAndClosesTheDoor(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.join("Ada"), w.connect("Bo")
	succeeds(t, ada.SetClosed(true))
	is(t, failure(bo.JoinOrCreate("arena", usual)), tandem.ErrRoomClosed)
	ada.SetClosed(false)
	ada.SetHidden(true)
	succeeds(t, ada.SetMaxPlayers(1))
	same(t, "the list", listed(t, bo, tandem.ListOptions{}), "")
	is(t, failure(bo.Join(ada.Code(), usual)), tandem.ErrRoomFull)
	succeeds(t, ada.SetMaxPlayers(2))
	same(t, "settings", result(t, bo.Join(ada.Code(), usual)).Settings(), tandem.Settings{MaxPlayers: 2, Hidden: true})
	fails(t, ada.SetMaxPlayers(1), tandem.ErrConflict)
	same(t, "changes", len(eventsOf[tandem.SettingsChanged](ada)), 5)
}

func TestOnlyThePresentPasswordOpensARoom(t *testing.T) {
	w := newWorld(t)
	ada := w.enter("Ada", "arena", tandem.RoomOptions{Password: "caf\u00e9"})
	try := func(password string) error {
		return failure(w.connect("Bo").JoinOrCreate("arena", tandem.RoomOptions{Password: password}))
	}
	is(t, try(""), tandem.ErrWrongPassword)
	is(t, try("CAF\u00c9"), tandem.ErrWrongPassword)
	check(t, try("cafe\u0301"))
	succeeds(t, ada.SetPassword("new"))
	fails(t, ada.Update(func() { ada.SetPassword("refused"); level.Expect(ada.Room, "unset") }), tandem.ErrConflict)
	is(t, try("caf\u00e9"), tandem.ErrWrongPassword)
	check(t, try("new"))
	succeeds(t, ada.SetPassword(""))
	check(t, try(""))
}

func TestAKickedPeerIsToldWhyAndLosesWhatItHeld(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	w.spawn(bo, tandem.SpawnOptions{})
	fails(t, ada.Kick(ada.Self(), ""), tandem.ErrBadRequest)
	w.forget(bo, cy)
	ada.Kick(ada.peer(bo), "rude")
	ada.client.Flush()
	w.Run(time.Millisecond)
	late := score.Set(bo.Me(), 1)
	w.settle()

	is(t, late.Err(), tandem.ErrNotInRoom)
	is(t, bo.Err(), tandem.ErrKicked)
	bo.saw(t, "Closed")
	same(t, "Bo has the reason", strings.HasSuffix(eventsOf[tandem.Closed](bo)[0].Err.Error(), ": rude"), true)
	cy.saw(t, "dog vanishes", "Bo stands", "Bo leaves")
	same(t, "the leave", eventsOf[tandem.PeerLeft](cy)[0], tandem.PeerLeft{Peer: cy.peer(bo), Kicked: true, Reason: "rude"})
	result(t, bo.client.Create("elsewhere", usual))
}

func TestGuessingIsLimitedHoweverItIsDone(t *testing.T) {
	oversized := tandem.RoomOptions{MaxPlayers: 1000}
	for way, guess := range map[string]func(*tandem.Client, int) *tandem.RequestFor[*tandem.Room]{
		"passwords": func(c *tandem.Client, n int) *tandem.RequestFor[*tandem.Room] {
			return c.Join("arena", tandem.RoomOptions{Password: fmt.Sprint(n)})
		},
		"codes": func(c *tandem.Client, _ int) *tandem.RequestFor[*tandem.Room] { return c.Join("CDFHJK", usual) },
		"codes of rooms that cannot be created": func(c *tandem.Client, _ int) *tandem.RequestFor[*tandem.Room] {
			return c.JoinOrCreate("CDFHJK", oversized)
		},
	} {
		t.Run(way, func(t *testing.T) {
			w, right := newWorld(t), tandem.RoomOptions{Password: "secret"}
			code, bo := w.enter("Ada", "arena", right).Code(), w.connect("Bo")
			for n := range 10 {
				if err := failure(guess(bo.Client, n)); err == nil || strings.Contains(err.Error(), "too many") {
					t.Fatalf("guess %d gave %v", n, err)
				}
			}
			passes(t, failure(bo.Join(code, right)), "session_guesses_per_minute", 10)
			result(t, w.connect("Cy").Join(code, right))
			w.Run(time.Minute)
			result(t, bo.Join(code, right))
		})
	}
}

func TestLeavingAndJoiningAtOnceBringsNothingAlong(t *testing.T) {
	onEveryLink(t, func(t *testing.T, w world) {
		// Both rooms give their dog the same id, and the first one's never rests.
		ada, bo := w.join("Ada"), w.enter("Bo", "other", usual)
		runner, sleeper := w.spawn(ada, tandem.SpawnOptions{}), w.spawn(bo, tandem.SpawnOptions{With: with(spot.With(5))})
		same(t, "ids", runner.ID(), sleeper.ID())
		ada.client.OnFrame(func() {
			check(t, spot.Set(runner, int(w.Now())))
			shout.Send(ada.Room, tandem.Others, "old news")
		})
		cy := w.join("Cy")
		w.until("Cy sees the runner", func() bool { return spotOf(cy.own(runner)) > 0 })

		last, leave := score.Set(cy.Me(), 3), cy.Leave()
		next := result(t, cy.client.Join("other", usual))
		shout.Handle(next, func(_ tandem.Peer, line string) { t.Errorf("heard %q", line) })
		same(t, "earlier requests are done", last.Done() && leave.Done(), true)
		check(t, last.Err())
		w.Run(2 * time.Second)
		same(t, "the sleeper", spotOf(next.Object(sleeper.ID())), 5)
		same(t, "the last event", cy.events[len(cy.events)-1], tandem.Event(tandem.Closed{}))
		fails(t, score.Set(cy.Me(), 4), tandem.ErrNotInRoom)
	})
}

func TestAPeerOfTheLastRoomIsNobodyInTheNext(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.join("Ada"), w.join("Bo")
	stale := ada.peer(bo)
	ada.Leave()
	next := result(t, ada.client.Create("other", usual))
	cy := w.enter("Cy", "other", usual)
	same(t, "ids", cy.Self().ID(), stale.ID())
	dog := result(t, next.Spawn("dog", tandem.SpawnOptions{}))
	w.forget(cy)

	fails(t, chat.Send(next, stale, "for Bo"), tandem.ErrNotFound)
	fails(t, chat.Send(next, tandem.Peers{stale}, "for Bo"), tandem.ErrNotFound)
	fails(t, dog.Give(stale), tandem.ErrNotFound)
	fails(t, next.Kick(stale, ""), tandem.ErrNotFound)
	w.settle()
	cy.saw(t)
}
