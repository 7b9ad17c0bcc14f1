package tandem_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/replay"
	"github.com/tandem/tandem/tandemtest"
)

func TestAFriendDropsInAndOutAndEverybodySeesIt(t *testing.T) {
	onEveryLink(t, func(t *testing.T, w world) {
		ada, bo, cy := w.trio()
		bea := result(t, bo.AddPlayer("Bea"))
		same(t, "Bea is Bo's", bea.Mine(), true)
		succeeds(t, bo.Update(func() {
			score.Set(bea, 3)
			bea.Claim("orb")
			bea.Claim("mount", tandem.Held)
			bo.Me().Claim("boat", tandem.Held)
		}))
		late := w.join("Di")
		same(t, "Bo's players, to a late joiner", names(late.peer(bo).Players()), "Bo Bea")
		w.forget(ada, bo, cy, late)

		var lastScore int
		tandem.On(cy.Room, func(e tandem.PlayerLeft) { lastScore = score.Get(e.Player) })
		succeeds(t, bea.Leave())
		result(t, bo.AddPlayer(""))
		w.settle()
		for _, g := range []*guest{ada, bo, cy, late} {
			same(t, "the players", names(g.Players()), "Ada Bo Cy Di Bo")
			same(t, "Bea's score", score.Get(g.Player(bea.ID())), 0)
			same(t, "the claims freed", eventsOf[tandem.Released](g), []tandem.Released{{Key: "mount", Player: g.Player(bea.ID())}})
			same(t, "who left", eventsOf[tandem.PlayerLeft](g), []tandem.PlayerLeft{{Player: g.Player(bea.ID())}})
			same(t, "who joined", eventsOf[tandem.PlayerJoined](g), []tandem.PlayerJoined{{Player: g.Players()[4]}})
		}
		same(t, "the score in the event", lastScore, 3)
	})
}

func TestOnlyItsPeerOrTheHostRemovesAPlayerAndNeverTheLast(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	bea := result(t, bo.AddPlayer("Bea"))
	w.settle()
	fails(t, cy.player(bo).Leave(), tandem.ErrNotOwner)
	succeeds(t, ada.player(bo).Leave())
	fails(t, ada.Player(bea.ID()).Leave(), tandem.ErrConflict)
	fails(t, bea.Leave(), tandem.ErrConflict)
	same(t, "Bo's first player", bo.Me(), bea)
	fails(t, ada.Me().Leave(), tandem.ErrConflict)
	fails(t, tandem.Player{}.Leave(), tandem.ErrNotFound)

	succeeds(t, ada.Update(func() {
		ada.AddPlayer("Al")
		ada.Me().Leave()
	}))
	fails(t, ada.Update(func() {
		ada.AddPlayer("Ghost")
		ada.Me().Leave()
		level.Expect(ada.Room, "no such level")
	}), tandem.ErrConflict)
	same(t, "the players", names(w.join("Di").Players()), "Cy Bea Al Di")
	same(t, "the host", ada.IsHost(), true)
}

func TestASeatIsRefusedInAClosedRoomOnAFullPeerAndToAHeadlessHost(t *testing.T) {
	w := world{tandemtest.New(t, tandemtest.Options{Limits: map[string]int{"peer_players": 2}, HostKeys: map[string]string{"tag": "key"}}), t}
	ada := w.join("Ada")
	is(t, failure(ada.AddPlayer("a\x00")), tandem.ErrBadRequest)
	succeeds(t, ada.SetClosed(true))
	is(t, failure(ada.AddPlayer("Al")), tandem.ErrRoomClosed)
	succeeds(t, ada.SetClosed(false))
	result(t, ada.AddPlayer("Al"))
	passes(t, failure(ada.AddPlayer("Abe")), "peer_players", 2)

	headless := result(t, w.Connect(tandem.Options{App: "tag", HostKey: "key"}).Create("", tandem.RoomOptions{Headless: true}))
	is(t, failure(headless.AddPlayer("Hal")), tandem.ErrBadRequest)
}

func TestTheLastSeatHasOneWinnerAmongDropInsJoinsAndQuickJoins(t *testing.T) {
	onLinks(t, 10, []string{"perfect", "mobile"}, func(t *testing.T, w world) {
		ada, bo := w.enter("Ada", "arena", tandem.RoomOptions{MaxPlayers: 3}), w.join("Bo")
		cy, di := w.connect("Cy"), w.connect("Di")
		winners := 0
		count := func(won bool, err error) {
			if err != nil {
				is(t, err, tandem.ErrRoomFull)
			} else if won {
				winners++
			}
		}
		for _, ask := range []func(){
			func() { ada.AddPlayer("").Then(func(_ tandem.Player, err error) { count(true, err) }) },
			func() { bo.AddPlayer("").Then(func(_ tandem.Player, err error) { count(true, err) }) },
			func() { cy.Join("arena", usual).Then(func(_ *tandem.Room, err error) { count(true, err) }) },
			func() {
				di.QuickJoin(usual).Then(func(room *tandem.Room, err error) { check(t, err); count(!room.Created(), nil) })
			},
		} {
			w.After(time.Duration(w.Rand().IntN(20))*time.Millisecond, ask)
		}
		w.settle()
		same(t, "winners and players", []int{winners, len(ada.Players())}, []int{1, 3})
	})
}

func TestListsAndQuickJoinsFollowThePlayers(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.enter("Ada", "arena", tandem.RoomOptions{MaxPlayers: 2}), w.connect("Bo")
	al := result(t, ada.AddPlayer("Al"))
	same(t, "listed players", result(t, bo.List(tandem.ListOptions{})).Rooms[0].Players, 2)
	succeeds(t, al.Leave())
	same(t, "listed players", result(t, bo.List(tandem.ListOptions{})).Rooms[0].Players, 1)
	same(t, "the quick join's room", result(t, bo.QuickJoin(usual)).Name(), "arena")
}

func TestASpectatorWhoTakesASeatFreesItsPlaceAndHostsARoomWithNoHost(t *testing.T) {
	w := worldWith(t, map[string]int{"room_spectators": 1})
	watch := tandem.RoomOptions{Spectator: true}
	fan := w.enter("Fan", "arena", watch)
	w.forget(fan)
	result(t, fan.AddPlayer(""))
	fan.saw(t, "Fan sits", "Fan hosts")
	succeeds(t, level.Set(fan.Room, "caves"))
	same(t, "the next spectator's room", result(t, w.connect("Bo").QuickJoin(watch)).Name(), "arena")
}

func TestASpectatorWhoTakesASeatRelievesADeadHost(t *testing.T) {
	w := newWorld(t)
	ada, fan := w.join("Ada"), w.enter("Fan", "arena", tandem.RoomOptions{Spectator: true})
	ada.client.Kill()
	w.settle()
	same(t, "the host with nobody better", fan.Host().Name(), "Ada")
	result(t, fan.AddPlayer(""))
	w.Run(100 * time.Millisecond)
	same(t, "the host", fan.Host().Name(), "Fan")
}

func TestASeatAskedForAsTheConnectionBreaksIsGivenOnce(t *testing.T) {
	for after := time.Duration(0); after < 80*time.Millisecond; after += 10 * time.Millisecond {
		w := newWorld(t)
		ada, bo, _ := w.trio()
		w.After(after, bo.client.Drop)
		result(t, bo.AddPlayer("Bea"))
		w.settle()
		same(t, "the players", names(ada.Players()), "Ada Bo Cy Bea")
	}
}

func TestAReplayHasThePlayersWhoCameAndWent(t *testing.T) {
	w := world{tandemtest.New(t, tandemtest.Options{RecordTo: t.TempDir()}), t}
	ada := w.join("Ada")
	w.settle()
	result(t, ada.AddPlayer("Al"))
	w.settle()
	succeeds(t, ada.Me().Leave())
	w.settle()

	film, err := replay.Open(w.FinishRecordings()[0])
	check(t, err)
	defer film.Close()
	for _, scene := range []struct {
		at      time.Duration
		players string
	}{{4, "Ada"}, {12, "Ada Al"}, {20, "Al"}, {12, "Ada Al"}} {
		check(t, film.Seek(scene.at*time.Second))
		same(t, "the players", names(film.Room().Peers()[0].Players()), scene.players)
	}
}
