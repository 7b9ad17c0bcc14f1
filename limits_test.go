package tandem_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/tandemtest"
)

var (
	file  = tandem.RoomProperty[[]byte]("file")
	puff  = tandem.Message[[]byte]("puff", tandem.Unreliable)
	trail = tandem.Stream[[]byte]("dog")
)

func nested(depth int) (v any) {
	for range depth {
		v = []any{v}
	}
	return v
}

// A boundary is a way to ask for n of something that a limit bounds.
type boundary struct {
	limit string
	// lowered is the limit's value, if the default is too slow to reach.
	lowered int
	ask     func(w world, host *guest, n int) error
}

func (b boundary) start(t *testing.T) (w world, most int) {
	if b.lowered > 0 {
		return worldWith(t, map[string]int{b.limit: b.lowered}), b.lowered
	}
	for l := range limits.Count {
		if l.String() == b.limit {
			most = limits.Defaults()[l]
		}
	}
	return newWorld(t), most
}

func inOneUpdate(g *guest, n int, ask func(key string)) error {
	return g.Update(func() {
		for i := range n {
			ask(fmt.Sprint(i))
		}
	}).Wait(ctx)
}

func nest(_ world, g *guest, n int) error {
	return tandem.RoomProperty[any]("tree").Set(g.Room, nested(n)).Wait(ctx)
}

func letters(n int) string { return strings.Repeat("é", n) }

var boundaries = []boundary{
	{"room_players", 0, func(_ world, g *guest, n int) error { return g.SetMaxPlayers(n).Wait(ctx) }},
	{"room_players", 0, func(w world, _ *guest, n int) error {
		return failure(w.connect("Cy").Create("big", tandem.RoomOptions{MaxPlayers: n}))
	}},
	{"peer_players", 0, func(w world, _ *guest, n int) error {
		return failure(w.connect("Cy").Create("couch", tandem.RoomOptions{MaxPlayers: 20, Players: make([]string, n)}))
	}},
	{"name_length", 0, func(_ world, g *guest, n int) error { return g.Me().Claim(letters(n)).Wait(ctx) }},
	{"name_length", 0, func(_ world, g *guest, n int) error { return g.SetPassword(letters(n)).Wait(ctx) }},
	{"name_length", 0, func(_ world, g *guest, n int) error { return failure(g.Spawn(letters(n), tandem.SpawnOptions{})) }},
	{"name_length", 0, func(w world, _ *guest, n int) error { return failure(w.connect("Cy").Create(letters(n), usual)) }},
	{"name_length", 0, func(w world, _ *guest, n int) error {
		return failure(w.Connect(tandem.Options{Name: letters(n)}).List(tandem.ListOptions{}))
	}},
	{"property_bytes", 0, func(_ world, g *guest, n int) error { return file.Set(g.Room, make([]byte, n)).Wait(ctx) }},
	{"value_depth", 0, nest},
	{"value_depth", 2, nest},
	{"message_bytes", 0, func(_ world, g *guest, n int) error { return blob.Send(g.Room, tandem.All, make([]byte, n)).Wait(ctx) }},
	{"unreliable_bytes", 0, func(_ world, g *guest, n int) error { return puff.Send(g.Room, tandem.All, make([]byte, n)).Err() }},
	{"stream_bytes", 0, func(_ world, g *guest, n int) error {
		dog, _ := g.Placed("dog")
		return trail.Set(dog, make([]byte, n))
	}},
	{"stream_bytes", 0, func(_ world, g *guest, n int) error {
		return failure(g.Spawn("dog", tandem.SpawnOptions{With: with(trail.With(make([]byte, n)))}))
	}},
	{"room_objects", 20, func(_ world, g *guest, n int) error {
		return inOneUpdate(g, n-len(objectIDs(g)), func(string) { g.Spawn("cat", tandem.SpawnOptions{}) })
	}},
	{"room_claims", 20, func(_ world, g *guest, n int) error { return inOneUpdate(g, n, func(key string) { g.Me().Claim(key) }) }},
	{"update_changes", 0, func(_ world, g *guest, n int) error { return inOneUpdate(g, n, func(string) { level.Set(g.Room, "") }) }},
	{"listing_bytes", 0, func(_ world, g *guest, n int) error {
		const keyAndHead = len("mode") + 3
		return mode.Set(g.Room, strings.Repeat("x", n-keyAndHead)).Wait(ctx)
	}},
	{"page_rooms", 0, func(_ world, g *guest, n int) error { return failure(g.client.List(tandem.ListOptions{PageSize: n})) }},
	{"filter_conditions", 0, func(_ world, g *guest, n int) error {
		var filter []tandem.Condition
		for range n {
			filter = append(filter, tandem.Equal(mode, "race"))
		}
		return failure(g.client.List(tandem.ListOptions{Filter: filter}))
	}},
	{"session_lists", 0, func(w world, g *guest, n int) (last error) {
		for range n {
			defer g.client.WatchList(tandem.ListOptions{}, func(_ tandem.Page, err error) { last = err })()
		}
		w.settle()
		return last
	}},
}

func TestOneOverALimitIsRefusedUnseenAndTheLimitItselfFits(t *testing.T) {
	for _, b := range boundaries {
		t.Run(b.limit, func(t *testing.T) {
			w, most := b.start(t)
			ada, bo := w.join("Ada"), w.join("Bo")
			w.spawn(ada, tandem.SpawnOptions{Key: "dog"})
			w.forget(bo)
			passes(t, b.ask(w, ada, most+1), b.limit, most)
			w.settle()
			bo.saw(t)
			same(t, "what a late joiner finds", firstSight(w), "Ada joins,Ada sits,Bo joins,Bo sits,fan joins,dog appears")
			check(t, b.ask(w, ada, most))
		})
	}
}

func firstSight(w world) string {
	fan := w.enter("fan", "arena", tandem.RoomOptions{Spectator: true})
	w.settle()
	return strings.Join(fan.diary, ",")
}

func TestTheNewcomerPastACountIsTurnedAway(t *testing.T) {
	for limit, arrive := range map[string]func(*tandem.Client) *tandem.RequestFor[*tandem.Room]{
		"sessions": func(c *tandem.Client) *tandem.RequestFor[*tandem.Room] { return c.QuickJoin(usual) },
		"rooms":    func(c *tandem.Client) *tandem.RequestFor[*tandem.Room] { return c.Create("", usual) },
		"room_spectators": func(c *tandem.Client) *tandem.RequestFor[*tandem.Room] {
			return c.JoinOrCreate("arena", tandem.RoomOptions{Spectator: true})
		},
	} {
		t.Run(limit, func(t *testing.T) {
			w := worldWith(t, map[string]int{limit: 2})
			first := w.connect("first")
			result(t, arrive(first.Client))
			result(t, arrive(w.connect("second").Client))
			passes(t, failure(arrive(w.Connect(tandem.Options{}).Client)), limit, 2)
			first.Close()
			w.settle()
			result(t, arrive(w.connect("fourth").Client))
		})
	}
}

func TestAnAddressRunsOutOfGuesses(t *testing.T) {
	w := worldWith(t, map[string]int{"address_guesses_per_minute": 2})
	bo := w.connect("Bo")
	for range 2 {
		is(t, failure(bo.Join("CDFHJK", usual)), tandem.ErrRoomNotFound)
	}
	passes(t, failure(bo.Join("CDFHJK", usual)), "address_guesses_per_minute", 2)
}

// crowd connects 100 clients at once, and returns the errors of those that give up.
func crowd(w world) (turnedAway []error) {
	var lists []*tandem.RequestFor[tandem.Page]
	for range 100 {
		lists = append(lists, w.Connect(tandem.Options{Transport: tandem.UDPOnly}).List(tandem.ListOptions{}))
	}
	for _, list := range lists {
		if err := failure(list); err != nil {
			turnedAway = append(turnedAway, err)
		}
	}
	return turnedAway
}

func TestACrowdPastTheHandshakeRateIsToldSo(t *testing.T) {
	turnedAway := crowd(worldWith(t, map[string]int{"handshakes_per_second": 2}))
	same(t, "some get in and some do not", 0 < len(turnedAway) && len(turnedAway) < 100, true)
	for _, err := range turnedAway {
		passes(t, err, "handshakes_per_second", 2)
	}
}

func TestACrowdWaitsItsTurnForPendingHandshakes(t *testing.T) {
	w := worldWith(t, map[string]int{"pending_handshakes": 2})
	same(t, "turned away", crowd(w), nil)
	same(t, "it took 50 round trips", w.Now() >= 50*40*time.Millisecond, true)
}

func TestAFullRoomRefusesGrowthAndNeverAJoin(t *testing.T) {
	w := worldWith(t, map[string]int{"room_bytes": 10_000})
	ada := w.join("Ada")
	succeeds(t, file.Set(ada.Room, make([]byte, 9950)))
	passes(t, level.Set(ada.Room, "ice").Wait(ctx), "room_bytes", 10_000)
	bo := w.join("Bo")
	same(t, "Bo's room", []any{len(file.Get(bo.Room)), level.Get(bo.Room)}, []any{9950, ""})
	succeeds(t, ada.Update(func() {
		level.Set(ada.Room, "ice")
		file.Delete(ada.Room)
	}))
}

func TestAnOversizedUpdateAndAFullQueueFailAtOnce(t *testing.T) {
	w := worldWith(t, map[string]int{"send_queue_bytes": 500_000})
	ada, bo, _ := w.trio()
	send := func() error { return blob.Send(ada.Room, tandem.Others, make([]byte, 240_000)).Err() }
	passes(t, inOneUpdate(ada, 5, func(string) { check(t, send()) }), "update_bytes", 1<<20)
	check(t, send())
	check(t, send())
	passes(t, send(), "send_queue_bytes", 500_000)
	w.settle()
	bo.saw(t, "Ada: 240000 bytes", "Ada: 240000 bytes")
	check(t, send())
}

func TestABackloggedServerPutsOffJoinsOfLargeRooms(t *testing.T) {
	w := worldWith(t, map[string]int{"total_backlog_bytes": 100_000})
	ada := w.join("Ada")
	check(t, inOneUpdate(ada, 5, func(key string) { tandem.RoomProperty[[]byte](key).Set(ada.Room, make([]byte, 60_000)) }))
	slow := w.ConnectOver("rtt=40ms,rate=1mbit", tandem.Options{}).Join("arena", usual)
	w.Run(500 * time.Millisecond)
	cy := w.connect("Cy")
	passes(t, failure(cy.Join("arena", usual)), "total_backlog_bytes", 100_000)
	result(t, slow)
	w.settle()
	result(t, cy.Join("arena", usual))
}

// keepsItsPace has g check its round trip from now on.
func (w world) keepsItsPace(g *guest) {
	g.client.OnFrame(func() {
		asked := w.Now()
		chat.Send(g.Room, g.Self(), "").Then(func(err error) {
			if took := w.Now() - asked; err != nil || took > 60*time.Millisecond {
				w.t.Fatalf("a neighbour's request took %v and gave %v", took, err)
			}
		})
	})
}

func TestAPeerPastItsRateIsSlowedAndLosesNothing(t *testing.T) {
	// Each rate allows 100 messages a second, after a burst of 500.
	for limit, rate := range map[string]int{
		"peer_requests_per_second": 100, "peer_bytes_per_second": 102_000, "host_requests_per_second": 100, "host_bytes_per_second": 102_000,
	} {
		t.Run(limit, func(t *testing.T) {
			w := worldWith(t, map[string]int{limit: rate})
			other, sender, cy := w.trio()
			if strings.HasPrefix(limit, "host") {
				other, sender = sender, other
			}
			w.keepsItsPace(cy)
			arrived := 0
			blob.Handle(other.Room, func(_ tandem.Peer, v []byte) {
				same(t, "the next message", v[0], byte(arrived))
				arrived++
			})
			start := w.Now()
			for n := range 1000 {
				blob.Send(sender.Room, sender.peer(other), append([]byte{byte(n)}, make([]byte, 999)...))
			}
			w.until("all have arrived", func() bool { return arrived == 1000 })
			if took := w.Now() - start; (took - 5*time.Second).Abs() > 500*time.Millisecond {
				t.Fatalf("they took %v, want about 5 s", took)
			}
		})
	}
}

func TestAFloodIsDroppedButItsLastStreamValueArrives(t *testing.T) {
	w := worldWith(t, map[string]int{"peer_bytes_per_second": 10_000})
	ada, bo, cy := w.trio()
	dog := w.spawn(bo, tandem.SpawnOptions{})
	w.keepsItsPace(cy)
	var sent, arrived int
	puff.Handle(ada.Room, func(tandem.Peer, []byte) { arrived++ })
	bo.client.OnFrame(func() {
		sent++
		puff.Send(bo.Room, tandem.Others, make([]byte, 1000))
		check(t, spot.Set(dog, sent))
	})
	w.Run(5 * time.Second)
	bo.client.OnFrame(nil)
	w.Run(time.Second)
	if arrived < 80 || arrived > 100 {
		t.Fatalf("%d of %d arrived; the burst and the rate allow just under 100", arrived, sent)
	}
	same(t, "the last value", spotOf(ada.own(dog)), sent)
	succeeds(t, chat.Send(bo.Room, tandem.All, "still here"))
}

func TestHeavyRoomsCannotTakeANodesMemoryFromLightOnes(t *testing.T) {
	w := worldWith(t, map[string]int{"total_room_bytes": 2_000_000})
	create := func(name string) *tandem.Room {
		room, err := w.connect(name).Create(name, usual).Wait(ctx)
		if err != nil {
			t.Fatal(err)
		}
		return room
	}
	hoard, stored := create("hoard"), 0
	grow := func(room *tandem.Room, bytes int) error {
		stored++
		return tandem.RoomProperty[[]byte](fmt.Sprint(stored)).Set(room, make([]byte, bytes)).Wait(ctx)
	}
	var refusal *tandem.Error
	for stored < 100 && !errors.As(grow(hoard, 50_000), &refusal) {
	}
	if stored != 21 || refusal.Limit != "total_room_bytes" {
		t.Fatalf("value %d got %v, want the 21st refused for total_room_bytes", stored, refusal)
	}

	light := create("light")
	if small, large := grow(light, 1000), grow(light, 2000); small != nil || !errors.Is(large, tandem.ErrLimitReached) {
		t.Errorf("a light room got %v, and %v beyond its share", small, large)
	}
	if err := tandem.RoomProperty[[]byte]("1").Set(hoard, make([]byte, 50_000)).Wait(ctx); err != nil {
		t.Errorf("a change that adds nothing got %v", err)
	}
	if err := errors.Join(hoard.Leave().Wait(ctx), grow(light, 50_000)); err != nil {
		t.Errorf("once the heavy room had ended, the light one got %v", err)
	}
}

func TestAMatchGoesOnWhileAnotherRoomHoldsTheNodesMemory(t *testing.T) {
	w := worldWith(t, map[string]int{"total_room_bytes": 100 << 16, "property_bytes": 4 << 20, "peer_bytes_per_second": 16 << 20})
	ada, bo, _ := w.trio()
	chat.Handle(ada.Room, func(_ tandem.Peer, line string) { level.Set(ada.Room, line) })
	succeeds(t, level.Set(ada.Room, "park"))
	succeeds(t, tandem.RoomProperty[[]byte]("map").Set(ada.Room, make([]byte, 10_000))) // so it is no light room
	hoard := w.enter("Di", "hoard", usual)
	succeeds(t, tandem.RoomProperty[[]byte]("junk").Set(hoard.Room, make([]byte, 50<<16)))

	for range 3 {
		succeeds(t, chat.Send(bo.Room, tandem.Host, "cave"))
		w.Run(time.Second)
	}
	same(t, "the level", level.Get(bo.Room), "cave")

	grown := 0
	for grown < 100 && tandem.PlayerProperty[int](fmt.Sprint(grown)).Set(bo.Me(), 1).Wait(ctx) == nil {
		grown++
	}
	if grown > 2 {
		t.Errorf("the room grew by %d properties, one at a time", grown)
	}
}

func TestRoomsCreatedAtOnceCannotPassANodesMemory(t *testing.T) {
	w := world{tandemtest.New(t, tandemtest.Options{Seed: 1, Nodes: 1, Limits: map[string]int{"total_room_bytes": 400_000}}), t}
	ada := w.join("Ada")
	succeeds(t, tandem.RoomProperty[[]byte]("map").Set(ada.Room, make([]byte, 60_000)))
	file := result(t, ada.Export())
	var hoarders []*tandemtest.Client
	for range 8 {
		hoarders = append(hoarders, w.connect("Di"))
	}
	created := 0
	for _, hoarder := range hoarders {
		hoarder.Create("", tandem.RoomOptions{Saved: file}).Then(func(_ *tandem.Room, err error) {
			if err == nil {
				created++
			} else if !errors.Is(err, tandem.ErrLimitReached) {
				t.Error(err)
			}
		})
	}
	w.settle()
	same(t, "the rooms created", created, 3)
	w.enter("Bo", "light", usual)
}
