package tandemtest

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/store"
)

var level = tandem.RoomProperty[int]("level")

func (s *Sim) connectTo(node int) *Client {
	return s.connectAt(s.world.Servers[node], s.world.NewHost(s.link(s.options.Link)), tandem.Options{Name: "bot"})
}

func (s *Sim) enterAt(node int, name string) peer {
	s.t.Helper()
	c := s.connectTo(node)
	return peer{c, await(s, c.JoinOrCreate(name, everyone))}
}

// roomsOn counts the rooms of each running node.
func (s *Sim) roomsOn() (counts []int) {
	for _, server := range s.world.Servers {
		if counts = append(counts, 0); server.Running() {
			counts[len(counts)-1] = server.Node.Stats().Rooms
		}
	}
	return counts
}

func (s *Sim) keys(b store.Bucket, prefix string) int {
	keys, _ := s.world.Store.Keys(context.Background(), b, prefix)
	return len(keys)
}

func (s *Sim) listed(node int) int {
	c := s.connectTo(node)
	defer c.Close()
	return len(await(s, c.List(tandem.ListOptions{})).Rooms)
}

func TestEightJoinOrCreateThroughThreeNodesAndMakeOneRoom(t *testing.T) {
	s := New(t, Options{Nodes: 3, Link: "rtt=10ms"})
	for round := range 30 {
		var joins []*tandem.RequestFor[*tandem.Room]
		var clients []*Client
		for i := range 8 {
			clients = append(clients, s.connectTo(i%3))
			joins = append(joins, clients[i].JoinOrCreate("arena", tandem.RoomOptions{}))
		}
		s.Run(time.Second)
		creators := 0
		for _, join := range joins {
			if room := await(s, join); len(room.Players()) != 8 {
				t.Fatalf("round %d: a peer sees %d players", round, len(room.Players()))
			} else if room.Created() {
				creators++
			}
		}
		if creators != 1 {
			t.Fatalf("round %d: %d were told that they created the room", round, creators)
		}
		for _, c := range clients {
			c.Close()
		}
		s.Run(100 * time.Millisecond)
	}
	if s.Run(time.Second); s.keys(store.Directory, store.Key("room"))+s.keys(store.Checkpoints, "") != 0 {
		t.Error("the store still has rooms that have ended")
	}
}

func TestQuickJoinsThroughThreeNodesFillEveryRoom(t *testing.T) {
	for seed := range uint64(5) {
		s := New(t, Options{Nodes: 3, Link: "rtt=20ms,jitter=5ms", Seed: seed, FrameRate: 10})
		var joins []*tandem.RequestFor[*tandem.Room]
		for i := range 120 {
			joins = append(joins, s.connectTo(i%3).QuickJoin(tandem.RoomOptions{MaxPlayers: 4}))
		}
		s.Run(3 * time.Second)
		seated := map[string]int{}
		for _, join := range joins {
			seated[await(s, join).Code()]++
		}
		if len(seated) != 30 {
			t.Errorf("seed %d: 120 players sit in %d rooms of 4, on nodes %v", seed, len(seated), s.roomsOn())
		}
	}
}

func TestRoomsMadeThroughOneNodeArePlacedByLoad(t *testing.T) {
	s := New(t, Options{Nodes: 3, FrameRate: 10})
	for i := range 30 {
		s.enterAt(0, fmt.Sprint("room ", i))
	}
	if on := s.roomsOn(); min(on[0], on[1], on[2]) < 8 {
		t.Errorf("the nodes have %v rooms", on)
	}
}

func TestPasswordsVersionsAndCodesHoldThroughAnotherNodeAndAMove(t *testing.T) {
	s := New(t, Options{Nodes: 2})
	room := await(s, s.connectTo(0).Create("Dogs", tandem.RoomOptions{Password: "woof"}))
	for _, node := range []int{1, 0} {
		other := s.connectAt(s.world.Servers[node], s.world.NewHost(s.link("")), tandem.Options{Version: "2"})
		for want, request := range map[error]*tandem.RequestFor[*tandem.Room]{
			tandem.ErrWrongPassword: s.connectTo(node).Join("dogs", tandem.RoomOptions{Password: "meow"}),
			tandem.ErrRoomExists:    s.connectTo(node).Create("DOGS", tandem.RoomOptions{}),
			tandem.ErrRoomNotFound:  s.connectTo(node).Join("cats", tandem.RoomOptions{}),
			tandem.ErrWrongVersion:  other.Join("dogs", tandem.RoomOptions{}),
		} {
			if _, err := request.Wait(context.Background()); !errors.Is(err, want) {
				t.Errorf("through node %d: got %v, not %v", node, err, want)
			}
		}
		await(s, s.connectTo(node).Join(room.Code(), tandem.RoomOptions{Password: "woof"}))
		s.RestartNode(1-node, 0)
		s.Run(3 * time.Second)
	}
}

// A busyRoom counts, streams and watches for anything that a move should not show.
type busyRoom struct {
	peers    []peer
	asked    int
	longest  time.Duration
	troubles []string
}

var hits = tandem.RoomCounter("hits", 0, 1<<30)

func (s *Sim) busy(name string, peers int) *busyRoom {
	return s.busyWith(name, peers, tandem.Options{Name: "bot"})
}

func (s *Sim) busyWith(name string, peers int, options tandem.Options) *busyRoom {
	m := new(busyRoom)
	for range peers {
		c := s.connectAt(s.world.Server, s.world.NewHost(s.link(s.options.Link)), options)
		p := peer{c, await(s, c.JoinOrCreate(name, everyone))}
		object := await(s, p.room.Spawn("avatar", tandem.SpawnOptions{}))
		var heardAt, roomTime time.Duration
		pose.Handle(p.room, func(tandem.Object, []byte) {
			if heardAt != 0 {
				m.longest = max(m.longest, s.Now()-heardAt)
			}
			heardAt = s.Now()
		})
		tandem.On(p.room, func(e tandem.Event) {
			switch e.(type) {
			case tandem.Reset, tandem.Closed, tandem.HostChanged, tandem.PeerAway, tandem.PeerLeft:
				m.troubles = append(m.troubles, fmt.Sprintf("%v: %#v", s.Now(), e))
			}
		})
		var offset time.Duration
		learnedAt := s.Now() + 3*time.Second
		p.OnFrame(func() {
			if s.Now() < learnedAt {
				offset = s.Now() - p.room.Time()
			}
			if now := p.room.Time(); now < roomTime || (s.Now()-now-offset).Abs() > 40*time.Millisecond {
				m.troubles = append(m.troubles, fmt.Sprintf("%v: room time went from %v to %v", s.Now(), roomTime, now))
			}
			roomTime = p.room.Time()
			_ = pose.Set(object, []byte{byte(m.asked)})
			hits.Add(p.room, 1)
			m.asked++
		})
		m.peers = append(m.peers, p)
	}
	return m
}

func (m *busyRoom) check(t *testing.T, s *Sim, longestPause time.Duration) {
	t.Helper()
	for _, p := range m.peers {
		p.OnFrame(nil)
	}
	s.Run(2 * time.Second)
	for _, p := range m.peers {
		if got := hits.Get(p.room); got != m.asked {
			t.Errorf("%d were added, and a peer has %d", m.asked, got)
		}
	}
	if len(m.troubles) > 0 || m.longest > longestPause {
		t.Errorf("the longest pause was %v, and these happened: %v", m.longest, m.troubles[:min(len(m.troubles), 3)])
	}
}

func TestRestartingEveryNodeInTurnLosesAndDoublesNothing(t *testing.T) {
	for link, longestPause := range map[string]time.Duration{"lan": 200 * time.Millisecond, "rtt=80ms,jitter=10ms": 600 * time.Millisecond, "rtt=60ms,loss=5%": 2 * time.Second} {
		s := New(t, Options{Nodes: 3, Link: link, FrameRate: 20})
		var rooms []*busyRoom
		for i := range 6 {
			rooms = append(rooms, s.busy(fmt.Sprint("room ", i), 3))
		}
		s.Run(3 * time.Second)
		for node := range 6 {
			s.RestartNode(node%3, 500*time.Millisecond)
			s.Run(3 * time.Second)
		}
		for _, m := range rooms {
			m.check(t, s, longestPause)
		}
		if listed := s.listed(1); listed != len(rooms) {
			t.Errorf("%s: %d rooms are listed", link, listed)
		}
	}
}

func TestTheOnlyNodeRestartsAndTheMatchGoesOn(t *testing.T) {
	s := New(t, Options{Nodes: 1, Link: "wifi", FrameRate: 20})
	m := s.busy("arena", 3)
	idler := s.connectTo(0)
	var shown []int
	idler.WatchList(tandem.ListOptions{}, func(page tandem.Page, err error) {
		if shown = append(shown, len(page.Rooms)); err != nil {
			t.Error(err)
		}
	})
	s.Run(time.Second)
	s.RestartNode(0, 8*time.Second)
	s.Run(3 * time.Second)
	join := idler.Create("second", tandem.RoomOptions{})
	s.Run(9 * time.Second)
	m.check(t, s, 10*time.Second)
	if await(s, join); shown[len(shown)-1] != 2 {
		t.Errorf("the watch showed %v rooms", shown)
	}
}

func TestAfterACrashPeersCarryOnAndAreToldWhatMayBeLost(t *testing.T) {
	for _, nodes := range []int{1, 2} {
		s := New(t, Options{Nodes: nodes, Link: "wifi"})
		ada, bo := s.enterAt(0, "arena"), s.enterAt(0, "arena")
		dog := await(s, ada.room.Spawn("avatar", tandem.SpawnOptions{}))
		s.succeed(level.Set(ada.room, 3))
		s.Run(2 * time.Second)
		lost := await(s, bo.room.Spawn("avatar", tandem.SpawnOptions{}))
		_ = pose.Set(dog, []byte{7})
		var resets []tandem.Reset
		tandem.On(bo.room, func(e tandem.Reset) { resets = append(resets, e) })
		before := bo.room.Time()

		s.CrashNode(0, map[int]time.Duration{1: time.Second, 2: time.Minute}[nodes])
		open, saved := level.Set(ada.room, 4), ada.room.Save("slot")
		s.Run(8 * time.Second)

		if len(resets) != 1 || !resets[0].Crashed || level.Get(bo.room) != 3 || len(bo.room.Peers()) != 2 {
			t.Fatalf("%d nodes: Bo had %v, and sees level %d and %d peers", nodes, resets, level.Get(bo.room), len(bo.room.Peers()))
		}
		if !errors.Is(open.Err(), tandem.ErrOutcomeUnknown) || !errors.Is(saved.Err(), tandem.ErrOutcomeUnknown) {
			t.Errorf("the open requests ended with %v and %v", open.Err(), saved.Err())
		}
		if value, _ := pose.Get(bo.room.Object(dog.ID())); len(value) != 1 || value[0] != 7 {
			t.Errorf("the dog's last value came back as %v", value)
		}
		if next := await(s, bo.room.Spawn("avatar", tandem.SpawnOptions{})); next.ID() <= lost.ID() {
			t.Errorf("object %d comes after %d", next.ID(), lost.ID())
		}
		if passed := bo.room.Time() - before; passed < 8*time.Second || passed > 8500*time.Millisecond {
			t.Errorf("%v of room time passed", passed)
		}
	}
}

func TestAPeerThatKnowsOfItsSeatKeepsItThroughACrash(t *testing.T) {
	s := New(t, Options{Nodes: 1})
	s.enterAt(0, "arena")
	bo := s.enterAt(0, "arena")
	s.CrashNode(0, 0)
	if s.Run(6 * time.Second); bo.room.Err() != nil || len(bo.room.Peers()) != 2 || bo.room.Self().Away() {
		t.Errorf("Bo has %v, and %d peers", bo.room.Err(), len(bo.room.Peers()))
	}
}

func TestALeaveAndAJoinOutliveACrash(t *testing.T) {
	s := New(t, Options{Nodes: 1})
	ada, bo, idler := s.enterAt(0, "arena"), s.enterAt(0, "arena"), s.connectTo(0)
	s.Run(time.Second)
	s.CrashNode(0, time.Second)
	left, join := bo.room.Leave(), idler.Join("arena", tandem.RoomOptions{Spectator: true})
	s.succeed(await(s, join).Leave())
	if s.Run(6 * time.Second); !left.Done() || len(ada.room.Peers()) != 1 {
		t.Errorf("Ada sees %d peers", len(ada.room.Peers()))
	}
	for _, c := range []*Client{bo.Client, idler} {
		if room := await(s, c.Join("arena", tandem.RoomOptions{})); (room.Time() - ada.room.Time()).Abs() > 5*time.Millisecond {
			t.Errorf("its room time is %v, and Ada's %v", room.Time(), ada.room.Time())
		}
	}
}

func TestAKilledNodesRoomComesBackOnceAndOnlyWhenAskedFor(t *testing.T) {
	s := New(t, Options{Nodes: 2})
	r, forgotten := s.enterAt(0, "r"), s.enterAt(0, "forgotten")
	s.succeed(level.Set(r.room, 3))
	s.Run(2 * time.Second)
	r.Kill()
	forgotten.Kill()
	s.CrashNode(0, 10*time.Second)
	if found := s.enterAt(1, "r"); found.room.Created() || level.Get(found.room) != 3 {
		t.Errorf("the room is new, or at level %d", level.Get(found.room))
	}
	s.Run(10 * time.Second)
	if again := s.enterAt(0, "r"); again.room.Created() || fmt.Sprint(s.roomsOn(), s.listed(0)) != "[0 1] 1" {
		t.Errorf("the nodes have %v rooms, and list %d", s.roomsOn(), s.listed(0))
	}
	if s.Run(11 * time.Minute); s.keys(store.Checkpoints, "") != 1 || s.keys(store.Directory, "") != 3 {
		t.Errorf("the store has %d checkpoints and %d records", s.keys(store.Checkpoints, ""), s.keys(store.Directory, ""))
	}
}

func TestSeatsOfPeersWhoGaveUpLongAgoAreNotWaitedFor(t *testing.T) {
	for name, stop := range map[string]func(*Sim, int, time.Duration){"restart": (*Sim).RestartNode, "crash": (*Sim).CrashNode} {
		s := New(t, Options{Nodes: 1, FrameRate: 5})
		s.enterAt(0, "arena")
		stop(s, 0, time.Minute)
		s.Run(62 * time.Second)
		if next := s.enterAt(0, "arena"); !next.room.Created() {
			t.Errorf("after a %s, a newcomer finds %d peers", name, len(next.room.Peers()))
		}
	}
}

func TestAnEmptyRoomLingersOnThroughARestart(t *testing.T) {
	s := New(t, Options{Nodes: 2})
	s.succeed(await(s, s.connectTo(0).Create("world", tandem.RoomOptions{Linger: time.Minute})).Leave())
	s.RestartNode(0, time.Hour)
	if s.Run(5 * time.Second); s.listed(1) != 1 {
		t.Error("it is not listed")
	}
	if s.Run(time.Minute); s.listed(1) != 0 || s.keys(store.Checkpoints, "") != 0 {
		t.Error("it never ends")
	}
}

func TestWhileTheStoreIsAwayMatchesGoOnAndTheRestFailsClearly(t *testing.T) {
	s := New(t, Options{Nodes: 2, FrameRate: 20})
	m := s.busy("arena", 2)
	for _, server := range s.world.Servers {
		server.CutStore(time.Minute)
	}
	s.Run(4 * time.Second)
	m.peers[1].Drop()
	for node := range 2 {
		if _, err := s.connectTo(node).JoinOrCreate("arena", everyone).Wait(context.Background()); !errors.Is(err, tandem.ErrUnavailable) {
			t.Errorf("a join through node %d got %v", node, err)
		}
	}
	if err := m.peers[0].room.Save("slot").Wait(context.Background()); !errors.Is(err, tandem.ErrUnavailable) {
		t.Errorf("a save got %v", err)
	}
	s.Run(time.Minute)
	s.enterAt(1, "arena")
	m.check(t, s, 200*time.Millisecond)
}

func TestACopyThatWasSupersededCanNeitherStoreNorAdmit(t *testing.T) {
	for name, isolate := range map[string]func(*Sim){
		"frozen":  func(s *Sim) { s.world.Server.Freeze(12*time.Second, false) },
		"cut off": func(s *Sim) { s.world.Server.CutStore(12 * time.Second) },
	} {
		s := New(t, Options{Nodes: 2})
		ada, knocker := s.enterAt(0, "arena"), s.connectTo(0)
		s.Run(2 * time.Second)
		isolate(s)
		ada.Freeze(11900 * time.Millisecond)
		s.Run(5 * time.Second)
		bo := s.enterAt(1, "arena")
		s.succeed(level.Set(bo.room, 5))
		s.Run(11950*time.Millisecond - (s.Now() - 2*time.Second))

		stale, join := ada.room.Save("slot"), knocker.Join("arena", everyone)
		s.Run(5 * time.Second)
		if s.keys(store.Saves, "") != 0 || stale.Err() == nil {
			t.Errorf("%s: the old copy saved: %v", name, stale.Err())
		}
		if joined, err := join.Result(); err == nil && level.Get(joined) != 5 {
			t.Errorf("%s: the old copy admitted", name)
		}
		if level.Get(ada.room) != 5 || fmt.Sprint(s.roomsOn()) != "[0 1]" {
			t.Errorf("%s: Ada is at level %d with %v, and the nodes have %v rooms", name, level.Get(ada.room), ada.room.Err(), s.roomsOn())
		}
	}
}

func TestANodeThatWasEvictedKeepsTheRoomsThatNobodyTook(t *testing.T) {
	s := New(t, Options{Nodes: 2, FrameRate: 20})
	m := s.busy("arena", 2)
	s.world.Server.CutStore(20 * time.Second)
	if s.Run(15 * time.Second); s.listed(1) != 0 {
		t.Error("the room of an evicted node is listed")
	}
	s.Run(10 * time.Second)
	s.enterAt(1, "arena")
	if m.check(t, s, 200*time.Millisecond); s.listed(1) != 1 {
		t.Error("it is not listed again")
	}
}

func TestASaveIsKeptThoughItsRoomEndsAtOnce(t *testing.T) {
	s := New(t, Options{Nodes: 2})
	ada := s.enterAt(0, "arena")
	var saves []*tandem.Request
	for _, slot := range []string{"a", "b", "c", "d"} {
		saves = append(saves, ada.room.Save(slot))
	}
	ada.room.Leave()
	for _, save := range saves {
		s.succeed(save)
	}
}
