package tandem_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/bridge"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/tandemtest"
)

func (g *guest) authority() bridge.Authority { return bridge.AuthorityOf(g.Room) }

// payloads collects what the guest's netcode is sent, as "sender: payload".
func (g *guest) payloads() *[]string {
	var got []string
	g.authority().OnPayload(func(from tandem.PeerID, payload []byte) {
		got = append(got, g.Peer(from).Name()+": "+string(payload))
	})
	return &got
}

func TestAPayloadReachesOnePeersNetcodeAndNoGame(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	adas, bos, cys := ada.payloads(), bo.payloads(), cy.payloads()
	reused := []byte("one")
	ada.authority().Cast(bo.Self().ID(), reused)
	copy(reused, "two")
	ada.authority().Cast(bo.Self().ID(), reused)
	bo.authority().Tell(ada.Self().ID(), reused)
	clear(reused)
	cy.authority().Cast(cy.Self().ID(), nil)
	w.settle()
	same(t, "what each got", [][]string{*adas, *bos, *cys}, [][]string{{"Bo: two"}, {"Ada: one", "Ada: two"}, {"Cy: "}})
	for _, g := range []*guest{ada, bo, cy} {
		g.saw(t)
	}
}

func TestToldPayloadsKeepTheirPlaceAmongEvents(t *testing.T) {
	onEveryLink(t, func(t *testing.T, w world) {
		ada, bo, _ := w.trio()
		bo.authority().OnPayload(func(_ tandem.PeerID, payload []byte) { bo.diary = append(bo.diary, string(payload)) })
		var want []string
		for i := range 20 {
			ada.authority().Tell(bo.Self().ID(), fmt.Append(nil, i))
			level.Set(ada.Room, fmt.Sprint(i))
			want = append(want, fmt.Sprint(i), fmt.Sprint("level=", i))
		}
		w.settle()
		bo.saw(t, want...)
	})
}

func TestAPayloadForAPeerWhoHasLeftIsNoError(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	succeeds(t, bo.Leave())
	w.forget(ada, bo)
	for _, pair := range [][2]*guest{{ada, bo}, {bo, ada}} {
		from, to := pair[0], pair[1]
		got := to.payloads()
		from.authority().Cast(to.Self().ID(), []byte("late"))
		from.authority().Tell(to.Self().ID(), []byte("late"))
		w.settle()
		from.saw(t)
		same(t, "what came", len(*got), 0)
	}
	succeeds(t, chat.Send(ada.Room, ada.peer(cy), "still here"))
}

func TestAPayloadOverItsLimitIsRefusedByName(t *testing.T) {
	w := worldWith(t, map[string]int{"unreliable_bytes": 100, "message_bytes": 200})
	ada, bo, _ := w.trio()
	got := bo.payloads()
	for _, extra := range []int{0, 1} {
		ada.authority().Cast(bo.Self().ID(), make([]byte, 100+extra))
		ada.authority().Tell(bo.Self().ID(), make([]byte, 200+extra))
	}
	w.settle()
	refused := eventsOf[tandem.Refused](ada)
	same(t, "payloads and refusals", []int{len(*got), len(refused)}, []int{2, 2})
	passes(t, refused[0].Err, "unreliable_bytes", 100)
	passes(t, refused[1].Err, "message_bytes", 200)
}

func TestCastsCountAgainstAPeersRate(t *testing.T) {
	w := worldWith(t, map[string]int{"peer_requests_per_second": 20})
	ada, bo, _ := w.trio()
	got := ada.payloads()
	for range 300 {
		bo.authority().Cast(ada.Self().ID(), []byte("input"))
	}
	w.settle()
	if len(*got) < 90 || len(*got) > 110 {
		t.Errorf("%d payloads came, where the burst is 100", len(*got))
	}
}

func TestACastThatOvertakesItsSendersJoinIsDropped(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.join("Ada"), w.join("Bo")
	got := bo.payloads()
	bo.client.SetLink("rtt=40ms,rate=1mbit")
	blob.Send(ada.Room, tandem.Others, make([]byte, 250_000))
	w.Run(time.Second)
	cy := w.join("Cy")
	cy.authority().Cast(bo.Self().ID(), []byte("early"))
	w.settle()
	cy.authority().Cast(bo.Self().ID(), []byte("in time"))
	w.settle()
	same(t, "what Bo got", *got, []string{"Cy: in time"})
}

func TestAPayloadOfTheLongestSizeTakesOnePacketOnEachHop(t *testing.T) {
	widest := protocol.Payload{Visit: math.MaxUint32, Peer: 1 << 53, Bytes: make([]byte, bridge.PayloadBytes)}
	if size := len(widest.AppendCast(nil)); size > lane.MinFreshRoom {
		t.Errorf("its frame can have %d bytes, which may not fit beside an ack", size)
	}
	w := newWorld(t)
	ada, bo, _ := w.trio()
	got := bo.payloads()
	sent, received := ada.client.Stats().PacketsSent, bo.client.Stats().PacketsReceived
	const count = 10
	for range count {
		ada.authority().Cast(bo.Self().ID(), make([]byte, bridge.PayloadBytes))
	}
	w.until("they have come", func() bool { return len(*got) == count })
	sent, received = ada.client.Stats().PacketsSent-sent, bo.client.Stats().PacketsReceived-received
	if max(sent, received) > count+2 { // a ping and an ack may go alone
		t.Errorf("they took %d and %d packets", sent, received)
	}
}

func TestALateJoinersFirstSnapshotArrivesWhole(t *testing.T) {
	// Over WebSocket, what passes the first window goes stale in a round trip of 250 ms.
	for transport, rtts := range map[tandem.Transport][]time.Duration{tandem.UDPOnly: {2, 40, 150, 300}, tandem.WebSocketOnly: {2, 40, 150}} {
		for _, rtt := range rtts {
			rtt := rtt * time.Millisecond
			w := world{tandemtest.New(t, tandemtest.Options{Link: fmt.Sprint("rtt=", rtt)}), t}
			var pair []*guest
			for range 2 {
				pair = append(pair, &guest{Room: result(t, w.Connect(tandem.Options{Transport: transport}).JoinOrCreate("arena", usual))})
			}
			part, came := bytes.Repeat([]byte{7}, bridge.PayloadBytes), 0
			pair[1].authority().OnPayload(func(_ tandem.PeerID, payload []byte) {
				if slices.Equal(payload, part) {
					came++
				}
			})
			const parts = 31
			for range parts {
				pair[0].authority().Cast(pair[1].Self().ID(), part)
			}
			if !w.Until(time.Second, func() bool { return came == parts }) {
				t.Errorf("%v at %v: %d of %d parts came", transport, rtt, came, parts)
			}
		}
	}
}

// BenchmarkPayloadsOf64Peers is a frame in which a host casts to each of its peers, and
// each of them casts back. It counts all the clients, the server and the simulator.
func BenchmarkPayloadsOf64Peers(b *testing.B) {
	const peers = 64
	sim := tandemtest.New(b, tandemtest.Options{Link: "rtt=40ms"})
	snapshot, input, came := make([]byte, 500), make([]byte, 30), 0
	var rooms []*tandem.Room
	for range 1 + peers {
		client := sim.Connect(tandem.Options{})
		room, err := client.JoinOrCreate("arena", tandem.RoomOptions{MaxPlayers: 1 + peers}).Wait(ctx)
		if err != nil {
			b.Fatal(err)
		}
		rooms = append(rooms, room)
		netcode := bridge.AuthorityOf(room)
		netcode.OnPayload(func(tandem.PeerID, []byte) { came++ })
		client.OnFrame(func() {
			if !room.IsHost() {
				netcode.Cast(room.Host().ID(), input)
				return
			}
			for _, other := range rooms[1:] {
				netcode.Cast(other.Self().ID(), snapshot)
			}
		})
	}
	sim.Run(2 * time.Second)
	came = 0
	b.ReportAllocs()
	for b.Loop() {
		sim.Run(time.Second / 60)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(came), "ns/payload")
	b.ReportMetric(float64(came)/float64(b.N), "payloads/op")
}
