package udp

import (
	"bytes"
	"fmt"
	"net/netip"
	"reflect"
	"runtime"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/lane"
)

func TestSteadyStreamsNeedNoExtraPackets(t *testing.T) {
	for _, link := range []string{"lan", "rtt=600ms", "rtt=100ms,jitter=20ms", "rtt=600ms,jitter=40ms", "rtt=100ms,loss=10%", "rtt=600ms,jitter=20ms,loss=10%"} {
		t.Run(link, func(t *testing.T) {
			w, client, server := settled(t, link)
			client.stream(50)
			w.run(17 * ms)
			server.stream(300)
			w.run(3 * time.Second)
			sent, woken := client.Stats().PacketsSent+server.Stats().PacketsSent, client.wakeUps+server.wakeUps
			w.run(1000 * beat)
			sent, woken = client.Stats().PacketsSent+server.Stats().PacketsSent-sent, client.wakeUps+server.wakeUps-woken
			if sent != 2000 || woken > 20 {
				t.Errorf("1,000 beats took %d packets and %d wake-ups", sent, woken)
			}
		})
	}
}

func TestStatsTellLossFromJitterAndHeldAcksFromTheRoundTrip(t *testing.T) {
	for link, loss := range map[string]float64{"rtt=200ms,jitter=60ms": 0, "rtt=200ms,loss=10%": 0.1} {
		w, client, server := settled(t, link)
		server.stream(300)
		w.run(time.Minute)
		s := server.Stats()
		if total := float64(s.PacketsLost) / float64(s.PacketsSent); total < loss*0.8 || total > loss*1.2+0.002 || s.Loss > 2*loss+0.01 || s.Loss < loss/2 {
			t.Errorf("%s: %+v", link, s)
		}
		if loss > 0 && (s.RTT-200*ms).Abs() > ms {
			t.Errorf("%s: the round trip is given as %v", link, s.RTT)
		}
		if c := client.Stats(); c.PacketsSent > 60*9 || c.BytesReceived > s.BytesSent {
			t.Errorf("%s: a client that only listens has %+v", link, c)
		}
	}
}

func TestAFewFullPacketsEachBeatAreNeverHeldBack(t *testing.T) {
	never := func(t *testing.T, link string) {
		w, _, server := settled(t, link)
		w.every(beat, func() {
			server.SendDatagram(w.now, make([]byte, 1100))
			server.Write(make([]byte, 1500))
			if server.publish(900); server.hasFresh || server.hasQueued() {
				t.Fatalf("at %v, data had to wait", w.now)
			}
		})
		w.run(30 * time.Second)
	}
	for _, link := range []string{"perfect", "wifi", "rtt=200ms,jitter=20ms,loss=5%", "satellite", "rtt=1000ms"} {
		t.Run(link, func(t *testing.T) { never(t, link) })
	}
	t.Run("starlink", func(t *testing.T) { never(t, sharedLink(t, "starlink_irtt.csv")) })
}

func TestTheLastValueArrivesThoughItIsLostAgainAndAgain(t *testing.T) {
	for losses, within := range []time.Duration{30 * ms, 250 * ms, 320 * ms, 480 * ms} {
		w, client, server := settled(t, "rtt=60ms")
		stop := server.stream(300)
		w.run(time.Second + 10*ms)
		stop()
		toLose := losses
		w.tap = func(d datagram) bool {
			if len(d.data) > 300 {
				toLose--
			}
			return len(d.data) < 300 || toLose < 0
		}
		last := w.now
		server.publish(300)
		w.await("the last value", within, func() bool { return client.newest == last })
	}
}

// A pipe is a session and an output that allocate nothing.
type pipe struct {
	value    []byte
	hasFresh bool
	buffer   [lane.MaxPacket]byte
	packet   []byte
	received int
}

func (p *pipe) Buffer() []byte                       { return p.buffer[:0] }
func (p *pipe) Send(_ netip.AddrPort, packet []byte) { p.packet = packet }
func (p *pipe) Datagram(time.Duration, []byte)       { p.received++ }
func (p *pipe) HasFresh(time.Duration) bool          { return p.hasFresh }
func (p *pipe) Lost(lane.Receipt)                    {}
func (p *pipe) AppendFresh(_ time.Duration, packet []byte, _ int, _ lane.Receipt) []byte {
	p.hasFresh = false
	return append(packet, p.value...)
}

// A pair is two Conns with made-up keys, joined by pipes.
type pair struct {
	now            time.Duration
	client, server *Conn
}

func newPair() pair {
	a := agreement{id: 1, toServer: [32]byte{1}, toClient: [32]byte{2}}
	return pair{client: newConn(0, serverAddr, a, true, 20*ms), server: newConn(0, clientAddr, a, false, 20*ms)}
}

func newPipes() (up, down *pipe) {
	return &pipe{value: make([]byte, 50)}, &pipe{value: make([]byte, 300)}
}

// beat sends one packet each way.
func (p *pair) beat(up, down *pipe) {
	up.hasFresh, down.hasFresh = true, true
	p.client.Flush(p.now, up, up)
	p.server.Receive(p.now+10*ms, clientAddr, up.packet, down)
	p.server.Flush(p.now+10*ms, down, down)
	p.client.Receive(p.now+20*ms, serverAddr, down.packet, up)
	p.now += beat
}

func TestASteadyPacketAllocatesNothing(t *testing.T) {
	p := newPair()
	up, down := newPipes()
	beats := func() {
		for range 100 {
			p.beat(up, down)
		}
	}
	if n := testing.AllocsPerRun(1, beats); n != 0 || up.received != 200 || down.received != 200 {
		t.Errorf("%v allocations, and %d and %d values", n, up.received, down.received)
	}
}

func liveHeap() int {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc)
}

func TestAConnGivesBackWhatATransferTook(t *testing.T) {
	w, data := newWorld(t, "rtt=100ms,jitter=20ms,loss=2%", 1), make([]byte, 200_000)
	var conns []*Conn
	var ends []*end
	for range 20 {
		client, server := w.connect()
		conns, ends = append(conns, client.Conn, server.Conn), append(ends, client, server)
	}
	for _, e := range ends {
		for i := 0; i < len(data); i += 100 {
			e.Write(data[i : i+100])
		}
		e.SendDatagram(w.now, data[:30_000])
		e.stream(300)
	}
	w.run(10 * time.Second)
	for _, e := range ends {
		if len(e.ordered) != len(data) {
			t.Fatalf("only %d bytes arrived", len(e.ordered))
		}
	}
	with := liveHeap()
	for _, c := range conns {
		*c = Conn{}
	}
	each := (with-liveHeap())/len(conns) + int(reflect.TypeFor[Conn]().Size())
	runtime.KeepAlive(w)
	if t.Logf("a streaming Conn holds %d bytes", each); each > 4096 {
		t.Fail()
	}
}

// BenchmarkSteadyBeat's one op is a packet each way: two Receives and two
// Flushes. Subtract BenchmarkSteadyCipher for the cost of the protocol.
func BenchmarkSteadyBeat(b *testing.B) {
	for _, pairs := range []int{1, 4096} {
		b.Run(fmt.Sprint(pairs, "pairs"), func(b *testing.B) {
			all := make([]pair, pairs)
			for i := range all {
				all[i] = newPair()
			}
			up, down := newPipes()
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				all[i&(pairs-1)].beat(up, down)
			}
		})
	}
}

func BenchmarkSteadyCipher(b *testing.B) {
	c, packet := packetCipher{current: newAEAD([32]byte{})}, bytes.Repeat([]byte{1}, lane.MaxPacket)
	for b.Loop() {
		for _, size := range [...]int{70, 316} {
			c.open(packet[7:7], c.seal(packet[:size], 7, 1), 7, 1)
		}
	}
}

func BenchmarkIdleFlush(b *testing.B) {
	p := newPair()
	up, down := newPipes()
	p.beat(up, down)
	for b.Loop() {
		p.server.Flush(p.now, down, down)
	}
}
