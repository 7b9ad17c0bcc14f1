package tandemtest

import (
	"encoding/binary"
	"fmt"
	"testing"
	"time"

	"github.com/tandem/tandem"
)

var (
	directRoom = tandem.RoomOptions{DirectPaths: true, AnyoneWrites: true}
	shout      = tandem.Message[int]("shout", tandem.Unreliable)
)

// neighbours are 10 ms from each other and 80 ms from the server.
func (s *Sim) neighbours(count int, options tandem.RoomOptions, prepare func(i int, o *tandem.Options) NAT) (peers []peer) {
	for i := range count {
		o, nat := tandem.Options{DirectPaths: true}, OrdinaryNAT
		if prepare != nil {
			nat = prepare(i, &o)
		}
		c := s.ConnectOver("rtt=80ms,jitter=2ms", o)
		c.SetNAT(nat)
		for _, other := range peers {
			s.SetLinkBetween(c, other.Client, "rtt=10ms,jitter=1ms")
		}
		peers = append(peers, peer{c, await(s, c.JoinOrCreate("arena", options))})
	}
	s.Run(3 * time.Second)
	return peers
}

// A watch follows the values that a peer is given, each of which holds the time of its write.
type watch struct {
	ages            []time.Duration
	heardAt, silent time.Duration
	last            time.Duration
	stepsBack       int
}

func (p peer) streamTime() tandem.Object {
	object := await(p.sim, p.room.Spawn("avatar", tandem.SpawnOptions{Keep: true}))
	p.writeTime(object)
	return object
}

func (p peer) writeTime(object tandem.Object) {
	p.OnFrame(func() {
		_ = pose.Set(object, binary.LittleEndian.AppendUint64(make([]byte, 24), uint64(p.sim.Now())))
	})
}

func (p peer) watch() *watch {
	w := &watch{heardAt: p.sim.Now()}
	pose.Handle(p.room, func(_ tandem.Object, v []byte) {
		now, written := p.sim.Now(), time.Duration(binary.LittleEndian.Uint64(v[24:]))
		if written < w.last {
			w.stepsBack++
		}
		w.ages, w.silent, w.heardAt, w.last = append(w.ages, now-written), max(w.silent, now-w.heardAt), now, written
	})
	return w
}

func directPeers(peers []peer) string {
	var counts []int
	for _, p := range peers {
		counts = append(counts, p.Stats().DirectPeers)
	}
	return fmt.Sprint(counts)
}

func TestNearPlayersSeeEachOtherSoonerAndSpareTheServer(t *testing.T) {
	measure := func(options tandem.RoomOptions) (age time.Duration, bytes uint64) {
		s := New(t, Options{})
		peers := s.neighbours(2, options, nil)
		peers[0].streamTime()
		peers[1].streamTime()
		s.Run(3 * time.Second)
		w, before := peers[1].watch(), peers[0].Stats()
		s.Run(10 * time.Second)
		if after := peers[0].Stats(); len(w.ages) < 195 || len(w.ages) > 205 {
			t.Errorf("%d values came in 10 s", len(w.ages))
		} else {
			bytes = after.BytesSent + after.BytesReceived - before.BytesSent - before.BytesReceived
		}
		return quantile(w.ages, 0.5), bytes
	}
	relayAge, relayBytes := measure(everyone)
	age, bytes := measure(directRoom)
	t.Logf("an update is %v old against %v, with %d bytes at the server against %d", age, relayAge, bytes, relayBytes)
	if age > relayAge/2 || bytes > relayBytes/5 {
		t.Error("that is not half the age and a fifth of the bytes")
	}
}

func TestWhoGoesDirect(t *testing.T) {
	recorded := directRoom
	recorded.Record = true
	for name, c := range map[string]struct {
		room  tandem.RoomOptions
		first func(*tandem.Options) NAT
		rest  NAT
		want  string
	}{
		"all":                   {directRoom, nil, OrdinaryNAT, "[2 2 2]"},
		"the room has none":     {everyone, nil, OrdinaryNAT, "[0 0 0]"},
		"the room is recorded":  {recorded, nil, OrdinaryNAT, "[0 0 0]"},
		"random ports":          {directRoom, nil, RandomNAT, "[0 0 0]"},
		"one with random ports": {directRoom, func(*tandem.Options) NAT { return RandomNAT }, OrdinaryNAT, "[0 1 1]"},
		"one with no NAT":       {directRoom, func(*tandem.Options) NAT { return NoNAT }, RandomNAT, "[2 1 1]"},
		"one does not agree":    {directRoom, func(o *tandem.Options) NAT { o.DirectPaths = false; return NoNAT }, NoNAT, "[0 1 1]"},
		"one on WebSocket":      {directRoom, func(o *tandem.Options) NAT { o.Transport = tandem.WebSocketOnly; return NoNAT }, NoNAT, "[0 1 1]"},
	} {
		s := New(t, Options{FrameRate: 30})
		peers := s.neighbours(3, c.room, func(i int, o *tandem.Options) NAT {
			if i == 0 && c.first != nil {
				return c.first(o)
			}
			return c.rest
		})
		if got := directPeers(peers); got != c.want {
			t.Errorf("%s: the peers have %s direct paths, not %s", name, got, c.want)
		}

		// Whichever way they go, everybody gets each value and message once.
		peers[1].streamTime()
		s.Run(time.Second)
		var watches []*watch
		shouts := make([]int, len(peers))
		for i, p := range peers {
			watches = append(watches, p.watch())
			shout.Handle(p.room, func(tandem.Peer, int) { shouts[i]++ })
		}
		for _, to := range []tandem.Target{tandem.Others, tandem.All, tandem.Host} {
			shout.Send(peers[1].room, to, 1)
		}
		s.Run(2 * time.Second)
		if a, b := len(watches[0].ages), len(watches[2].ages); min(a, b) < 38 || max(a, b) > 42 || fmt.Sprint(shouts) != "[3 1 2]" {
			t.Errorf("%s: %d and %d values came in 2 s, and %v messages", name, a, b, shouts)
		}
	}
}

func TestTheRelayTakesOverFromAPathThatIsCutOrWorseAndGivesWayAgain(t *testing.T) {
	for _, link := range []string{"loss=100%", "rtt=400ms", "rtt=100ms,loss=40%"} {
		s := New(t, Options{})
		peers := s.neighbours(2, directRoom, nil)
		peers[0].streamTime()
		s.Run(time.Second)
		w := peers[1].watch()
		s.SetLinkBetween(peers[0].Client, peers[1].Client, link)
		if s.Run(8 * time.Second); directPeers(peers) != "[0 0]" || w.silent > 500*time.Millisecond {
			t.Errorf("%s: the peers have %s paths, after a silence of %v", link, directPeers(peers), w.silent)
		}
		s.SetLinkBetween(peers[0].Client, peers[1].Client, "rtt=10ms")
		if !s.Until(30*time.Second, func() bool { return directPeers(peers) == "[1 1]" }) || w.stepsBack > 0 {
			t.Errorf("%s: the peers have %s paths again, and the stream stepped back %d times", link, directPeers(peers), w.stepsBack)
		}
	}
}

// Near the server the relay is a close rival, so a path cannot afford to be blamed for long.
func TestAPathIsBackSoonAfterABriefCutUnlessItKeepsBreaking(t *testing.T) {
	for _, cut := range []time.Duration{400 * time.Millisecond, 1700 * time.Millisecond, 4 * time.Second} {
		s := New(t, Options{})
		var peers []peer
		for range 2 {
			c := s.ConnectOver("lan", tandem.Options{DirectPaths: true})
			peers = append(peers, peer{c, await(s, c.JoinOrCreate("arena", directRoom))})
		}
		peers[0].streamTime()
		after := func(d time.Duration) string {
			s.SetLinkBetween(peers[0].Client, peers[1].Client, "loss=100%")
			s.Run(cut)
			s.SetLinkBetween(peers[0].Client, peers[1].Client, "lan")
			s.Run(d)
			return directPeers(peers)
		}
		s.Run(3 * time.Second)
		if got := after(2 * time.Second); got != "[1 1]" {
			t.Errorf("2 s after a cut of %v, the peers have %s paths", cut, got)
		}
		if got := after(time.Second); got[1] != '0' {
			t.Errorf("1 s after a second cut of %v, the peers have %s paths", cut, got)
		}
		if s.Run(10 * time.Second); directPeers(peers) != "[1 1]" {
			t.Errorf("long after two cuts of %v, the peers have %s paths", cut, directPeers(peers))
		}
	}
}

func TestTheLastValueReachesALateJoinerAndAPeerWhosePathHasJustDied(t *testing.T) {
	s := New(t, Options{})
	peers := s.neighbours(2, directRoom, nil)
	object := peers[0].streamTime()
	s.Run(1234 * time.Millisecond)
	peers[0].OnFrame(nil)
	s.SetLinkBetween(peers[0].Client, peers[1].Client, "loss=100%")
	_ = pose.Set(object, []byte("last"))
	s.Run(1500 * time.Millisecond)
	for _, p := range []peer{peers[1], s.enter("", everyone)} {
		if v, _ := pose.Get(p.room.Object(object.ID())); string(v) != "last" {
			t.Errorf("a peer has %q", v)
		}
	}
}

func TestAnObjectThatIsTakenDoesNotJumpBackToTheServersValue(t *testing.T) {
	for offset := range 5 {
		s := New(t, Options{})
		peers := s.neighbours(3, directRoom, nil)
		object := peers[0].streamTime()
		s.Run(time.Second + time.Duration(offset)*100*time.Millisecond)
		taker, onlooker := peers[1].watch(), peers[2].watch()
		s.succeed(peers[1].room.Object(object.ID()).Take())
		s.Run(3 * time.Second)
		if taker.stepsBack > 0 || onlooker.stepsBack > 1 || taker.last-onlooker.last != 0 {
			t.Errorf("it stepped back %d and %d times, and ends at %v and %v", taker.stepsBack, onlooker.stepsBack, taker.last, onlooker.last)
		}
		if oldest := quantile(onlooker.ages, 1); oldest > 200*time.Millisecond {
			t.Errorf("the onlooker was given a value %v old", oldest)
		}
	}
}

func TestAPeerThatPlaysOnAfterLosingItsRightIsIgnored(t *testing.T) {
	for name, deprive := range map[string]func(host, victim peer, object tandem.ObjectID) *tandem.Request{
		"kicked": func(host, victim peer, _ tandem.ObjectID) *tandem.Request {
			return host.room.Kick(host.room.Peer(victim.room.Self().ID()), "")
		},
		"no longer owns": func(host, _ peer, object tandem.ObjectID) *tandem.Request { return host.room.Object(object).Take() },
		"out of sight":   func(host, _ peer, _ tandem.ObjectID) *tandem.Request { return host.room.WatchZones("elsewhere") },
	} {
		s := New(t, Options{})
		peers := s.neighbours(2, directRoom, nil)
		host, victim := peers[0], peers[1]
		object := victim.streamTime()
		s.succeed(object.SetZone("cave"))
		s.Run(time.Second)
		victim.host.CutDownFromServers(2500 * time.Millisecond)
		s.succeed(deprive(host, victim, object.ID()))
		s.Run(20 * time.Millisecond)

		w, shouts, before := host.watch(), 0, victim.Stats().DirectBytesSent
		shout.Handle(host.room, func(tandem.Peer, int) { shouts++ })
		shout.Send(victim.room, tandem.Zone("cave"), 1)
		s.Run(2 * time.Second)
		if len(w.ages) > 0 || shouts > 0 && name != "no longer owns" {
			t.Errorf("%s: the host was given %d values and %d messages", name, len(w.ages), shouts)
		}
		if sent := victim.Stats().DirectBytesSent - before; name != "kicked" && sent < 3000 {
			t.Errorf("%s: only %d bytes were sent, so nothing was ignored", name, sent)
		}
	}
}

func TestPathsOutliveARestartAndFollowANewAddress(t *testing.T) {
	s := New(t, Options{Nodes: 1})
	peers := s.neighbours(2, directRoom, nil)
	peers[0].streamTime()
	s.Run(time.Second)
	w := peers[1].watch()
	s.RestartNode(0, 2*time.Second)
	if s.Run(5 * time.Second); w.silent > 100*time.Millisecond {
		t.Errorf("the restart silenced the stream for %v", w.silent)
	}
	peers[0].ChangeAddress()
	if s.Run(12 * time.Second); directPeers(peers) != "[1 1]" || w.silent > 1500*time.Millisecond {
		t.Errorf("the peers have %s paths, after a silence of %v", directPeers(peers), w.silent)
	}
}
