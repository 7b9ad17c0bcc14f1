package tandem_test

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/netsim"
)

const cut = "loss=100%"

// Case S1.
func TestAPeerThatClosesLeavesAtOnceAndASilentOneAfterItsGrace(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	bo.client.Close()
	cy.client.Kill()
	w.Run(100 * time.Millisecond)
	ada.saw(t, "Bo stands", "Bo leaves")
	w.Run(3 * time.Second)
	same(t, "Cy is away", ada.peer(cy).Away(), true)
	w.Run(28 * time.Second)
	same(t, "Cy's seat is held", ada.peer(cy).Exists(), true)
	w.Run(time.Minute)
	ada.saw(t, "Bo stands", "Bo leaves", "PeerAway", "Cy stands", "Cy leaves")
}

// Case S2. The old link's close is lost the first time, and is slow the second.
func TestAPeerResumesInAFullRoomWhileItsOldLinkIsStillOpen(t *testing.T) {
	for _, oldLink := range []string{cut, "rtt=4s"} {
		w := newWorld(t)
		bo := w.enter("Bo", "arena", tandem.RoomOptions{MaxPlayers: 2})
		ada := w.join("Ada")
		dog := w.spawn(ada, tandem.SpawnOptions{})
		w.forget(ada, bo)

		ada.client.SetLink(oldLink)
		ada.client.Drop()
		ada.client.SetLink("rtt=40ms")
		ada.client.ChangeAddress()
		start := w.Now()
		succeeds(t, ammo.Set(dog, 7))
		if took := w.Now() - start; took > 500*time.Millisecond {
			t.Errorf("resuming took %v", took)
		}
		check(t, spot.Set(dog, 3))
		w.Run(time.Minute)
		bo.saw(t, "ammo=7", "dog at 3")
		same(t, "Ada's room and dog", []any{ada.Err(), dog.Mine()}, []any{nil, true})
	}
}

// Case S3.
func TestARequestThatIsUnderWayWhenTheConnectionDropsAppliesOnce(t *testing.T) {
	for delay := time.Duration(0); delay <= 60*time.Millisecond; delay += 5 * time.Millisecond {
		w := newWorld(t)
		ada, bo, _ := w.trio()
		succeeds(t, coins.Set(ada.Room, 0))
		claim, add := bo.Me().Claim("orb"), coins.Add(bo.Room, 1)
		bo.client.Flush()
		w.Run(delay)
		bo.client.Drop()
		succeeds(t, claim)
		same(t, "the sum", result(t, add), 1)
		w.settle()
		same(t, "claims and coins", []int{len(eventsOf[tandem.Claimed](ada)), len(eventsOf[tandem.Claimed](bo)), coins.Get(ada.Room)}, []int{1, 1, 1})
	}
}

func TestAPeerThatIsCutOffFor20sMissesNothing(t *testing.T) {
	onLinks(t, 12, []string{"perfect", "mobile"}, func(t *testing.T, w world) {
		ada, bo, _ := w.trio()
		adas, bos := w.spawn(ada, tandem.SpawnOptions{}), w.spawn(bo, tandem.SpawnOptions{})
		w.forget(ada, bo)
		bo.client.SetLink(cut)
		var want []string
		for i := range 20 {
			want = append(want, fmt.Sprint(i))
			chat.Send(ada.Room, ada.peer(bo), want[i])
			chat.Send(bo.Room, bo.peer(ada), want[i])
			check(t, spot.Set(adas, i))
			check(t, spot.Set(bos, i))
			w.Run(time.Second)
		}
		same(t, "Bo is reconnecting, and away", []bool{bo.client.Reconnecting(), ada.peer(bo).Away()}, []bool{true, true})
		w.Run(time.Duration(w.Rand().IntN(4000)) * time.Millisecond)
		bo.client.SetLink("wifi")
		bo.client.ChangeAddress()
		w.Run(2 * time.Second)
		for _, g := range []*guest{ada, bo} {
			var heard []string
			for _, e := range eventsOf[tandem.Received](g) {
				heard = append(heard, shown(e.Value))
			}
			same(t, "messages", heard, want)
			same(t, "streams", []int{spotOf(g.own(adas)), spotOf(g.own(bos))}, []int{19, 19})
			same(t, "resets", len(eventsOf[tandem.Reset](g)), 0)
		}
		same(t, "the transport", bo.client.Stats().Transport, "udp")
		same(t, "Bo is reconnecting, or away", []bool{bo.client.Reconnecting(), ada.peer(bo).Away()}, []bool{false, false})
	})
}

func TestAPeerThatIsGoneForLongerThanTheGraceIsToldSo(t *testing.T) {
	w := newWorld(t)
	ada := w.enter("Ada", "arena", tandem.RoomOptions{Grace: 5 * time.Second})
	bo, cy := w.join("Bo"), w.join("Cy")
	bo.client.SetLink(cut)
	cy.client.Freeze(20 * time.Second)
	open := score.Set(bo.Me(), 1)
	w.Run(22 * time.Second)
	same(t, "peers", names(ada.Peers()), "Ada")
	is(t, bo.Err(), tandem.ErrUnreachable)
	is(t, open.Err(), tandem.ErrOutcomeUnknown)
	is(t, cy.Err(), tandem.ErrExpired)
}

func TestAConnectionThatDropsWhileJoiningGivesOnePeer(t *testing.T) {
	for delay := time.Duration(0); delay <= 200*time.Millisecond; delay += 10 * time.Millisecond {
		w := newWorld(t)
		ada := w.join("Ada")
		bo := w.Connect(tandem.Options{Name: "Bo"})
		join := bo.Join("arena", usual)
		w.Run(delay)
		bo.Drop()
		result(t, join)
		w.Run(time.Minute)
		same(t, "peers and joins", []any{names(ada.Peers()), len(eventsOf[tandem.PeerJoined](ada))}, []any{"Ada Bo", 2})
	}
}

func TestASessionLivesThroughTheStallOfARealPhone(t *testing.T) {
	const path = "../shared/data/links/cell_verizon_driving_ping.csv"
	if _, err := os.Stat(path); err != nil {
		t.Skip("the recorded link is not here")
	}
	w := newWorld(t)
	ada, bo := w.join("Ada"), w.join("Bo")
	dog := w.spawn(ada, tandem.SpawnOptions{})
	bo.client.SetLink(path)
	now := func() int { return int(w.Now().Milliseconds()) }
	sent, heard := now()/100, now()/100
	chat.Handle(bo.Room, func(tandem.Peer, string) { heard++ })
	ada.client.OnFrame(func() {
		check(t, spot.Set(dog, now()))
		if sent < now()/100 {
			sent++
			chat.Send(ada.Room, tandem.Others, "tick")
		}
	})
	w.Run(time.Second)
	var longest time.Duration
	for _, stall := range stallsOf(t, path) {
		w.Run(stall.end - w.Now())
		current := w.Until(2*time.Second, func() bool {
			return now()-spotOf(bo.own(dog)) < 300 && sent-heard <= 3
		})
		t.Logf("current again %v after the stall that ends at %v", w.Now()-stall.end, stall.end)
		same(t, "Bo is current again", current, true)
		longest = max(longest, stall.end-stall.start)
	}
	t.Logf("the longest stall was %v", longest)
	same(t, "a long stall was met", longest > 10*time.Second, true)
	same(t, "Bo's error and resets", []any{bo.Err(), len(eventsOf[tandem.Reset](bo))}, []any{nil, 0})
}

type stall struct{ start, end time.Duration }

// stallsOf returns the runs of over 2 s in which a link loses all or takes over 1 s.
func stallsOf(t *testing.T, path string) (stalls []stall) {
	link, err := netsim.Parse(path)
	check(t, err)
	probe, lastGood := link.Down(1), time.Duration(0)
	for now := time.Duration(0); now < 299*time.Second; now += 10 * time.Millisecond {
		if arrivals := probe.Send(now, 1); len(arrivals) > 0 && arrivals[0]-now < 500*time.Millisecond {
			if now-lastGood > 2*time.Second {
				stalls = append(stalls, stall{lastGood, now})
			}
			lastGood = now
		}
	}
	return stalls
}

// Case S6.
func TestAPeerThatLoadsFor5sGetsWhatHappenedMeanwhile(t *testing.T) {
	w := newWorld(t)
	ada, _, cy := w.trio()
	cy.client.Pause()
	fails(t, score.Set(cy.Me(), 1), tandem.ErrBadRequest)
	var dogs []tandem.Object
	for range 10 {
		dogs = append(dogs, result(t, ada.Spawn("dog", tandem.SpawnOptions{})))
	}
	for i := range 80 {
		check(t, spot.Set(dogs[9], i))
		w.Run(50 * time.Millisecond)
	}
	for _, dog := range dogs[:3] {
		dog.Despawn()
	}
	w.Run(time.Second)
	cy.saw(t)

	cy.client.Unpause()
	w.Run(20 * time.Millisecond)
	same(t, "objects, stream values and the newest", []int{len(objectIDs(cy)), len(eventsOf[tandem.Streamed](cy)), spotOf(cy.own(dogs[9]))}, []int{7, 1, 79})
	same(t, "Cy's error, and whether Cy was away", []any{cy.Err(), len(eventsOf[tandem.PeerAway](ada))}, []any{nil, 0})
}

func TestAPauseInsideAHandlerHoldsTheEventsBehindIt(t *testing.T) {
	w := newWorld(t)
	ada, bo, _ := w.trio()
	level.Handle(bo.Room, func(*tandem.Room, string) { bo.client.Pause() })
	level.Set(ada.Room, "cave")
	ada.Spawn("dog", tandem.SpawnOptions{})
	w.settle()
	bo.saw(t, "level=cave")
	bo.client.Unpause()
	w.settle()
	bo.saw(t, "level=cave", "dog appears")
}

// Case S9.
func TestAPeerThatStartsToWatchAZoneGetsItsRestingValuesAtOnce(t *testing.T) {
	onEveryLink(t, func(t *testing.T, w world) {
		ada, bo, _ := w.trio()
		succeeds(t, bo.WatchZones("beach"))
		dog := w.spawn(ada, tandem.SpawnOptions{Zone: "cave", With: with(spot.With(0))})
		check(t, spot.Set(dog, 5))
		w.settle()
		same(t, "in sight, and where", []any{bo.own(dog).InSight(), spotOf(bo.own(dog))}, []any{false, 0})

		var seen []any
		tandem.On(bo.Room, func(e tandem.SightChanged) { seen = append(seen, e.Object.InSight(), spotOf(e.Object)) })
		succeeds(t, bo.WatchZones("cave"))
		succeeds(t, bo.WatchZones("beach"))
		check(t, spot.Set(dog, 9))
		succeeds(t, dog.SetZone("beach"))
		w.settle()
		same(t, "what Bo saw", seen, []any{true, 5, false, 5, true, 9})
	})
}

func TestAMessageToAZoneReachesItsWatchers(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	succeeds(t, bo.WatchZones("cave", "beach"))
	succeeds(t, cy.WatchZones())
	succeeds(t, chat.Send(cy.Room, tandem.Zone("cave"), "echo"))
	w.settle()
	ada.saw(t, "Cy: echo")
	bo.saw(t, "Cy: echo")
	cy.saw(t)
	passes(t, bo.WatchZones(slices.Repeat([]string{"cave"}, 65)...).Err(), "peer_zones", 64)
}

func TestAPeerInOneOf20ZonesGetsATwentiethOfTheStreamBytes(t *testing.T) {
	const players, zones = 200, 20
	pose := tandem.Stream[[]byte]("avatar")
	w := newWorld(t)
	var rooms []*tandem.Room
	var received func() uint64
	var starts []func()
	for i := range players {
		client := w.Connect(tandem.Options{})
		room := result(t, client.JoinOrCreate("world", tandem.RoomOptions{MaxPlayers: players}))
		room.Spawn("avatar", tandem.SpawnOptions{Zone: fmt.Sprint(i % zones)}).Then(func(o tandem.Object, _ error) {
			value := make([]byte, 32)
			starts = append(starts, func() { client.OnFrame(func() { check(t, pose.Set(o, value)) }) })
		})
		rooms, received = append(rooms, room), func() uint64 { return client.Stats().BytesReceived }
		room.WatchZones(fmt.Sprint(i % zones))
	}
	w.Run(time.Second)
	for _, start := range starts {
		start()
	}
	measure := func() float64 {
		w.Run(time.Second)
		before := received()
		w.Run(2 * time.Second)
		return float64(received()-before) / 2
	}
	zoned := measure()
	rooms[players-1].WatchAllZones()
	all := measure()
	if t.Logf("%.0f bytes a second in one zone, %.0f in all: 1/%.1f", zoned, all, all/zoned); all/zoned < 18 || all/zoned > 23 {
		t.Fail()
	}
}

func TestARoomOutlivesItsLastPeerForAsLongAsItSaid(t *testing.T) {
	w := worldWith(t, map[string]int{"empty_rooms": 1})
	lingering := tandem.RoomOptions{Linger: time.Minute, With: with(level.With("cave"))}
	ada, other := w.enter("Ada", "arena", lingering), w.enter("Ada", "other", lingering)
	ball := w.spawn(ada, tandem.SpawnOptions{Keep: true, With: with(spot.With(4))})
	succeeds(t, ada.Leave())
	succeeds(t, other.Leave())
	is(t, failure(other.client.Join("other", usual)), tandem.ErrRoomNotFound)

	w.Run(59 * time.Second)
	bo := w.join("Bo")
	w.Run(time.Minute)
	same(t, "what Bo finds", []any{bo.Created(), bo.IsHost(), level.Get(bo.Room), bo.own(ball).Mine(), spotOf(bo.own(ball))}, []any{false, true, "cave", true, 4})
	succeeds(t, bo.Leave())
	w.Run(61 * time.Second)
	is(t, failure(bo.client.Join("arena", usual)), tandem.ErrRoomNotFound)
	passes(t, failure(bo.client.Create("", tandem.RoomOptions{Linger: 2 * time.Hour})), "linger_seconds", 3600)
	passes(t, failure(bo.client.Create("", tandem.RoomOptions{Grace: time.Hour})), "grace_seconds", 600)
}

func TestAFullServerStillLetsItsClientsResume(t *testing.T) {
	w := worldWith(t, map[string]int{"sessions": 2})
	ada, bo := w.join("Ada"), w.join("Bo")
	passes(t, failure(w.Connect(tandem.Options{}).QuickJoin(usual)), "sessions", 2)
	w.forget(ada)
	bo.client.Drop()
	succeeds(t, score.Set(bo.Me(), 1))
	w.settle()
	ada.saw(t, "score=1")
}

func TestOneAddressCannotUseUpTheRoomsThatLinger(t *testing.T) {
	w := worldWith(t, map[string]int{"empty_rooms": 16})
	lingering, hog := tandem.RoomOptions{Linger: time.Minute}, w.connect("Hog")
	for range 20 {
		succeeds(t, result(t, hog.Create("", lingering)).Leave())
	}
	ada := w.enter("Ada", "arena", lingering)
	succeeds(t, ada.Leave())
	result(t, ada.client.Join("arena", usual))
}
