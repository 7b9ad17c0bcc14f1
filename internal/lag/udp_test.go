package lag

import (
	"net"
	"net/netip"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/netsim"
)

func expectPacket(t *testing.T, conn net.Conn, want string) (from netip.AddrPort) {
	t.Helper()
	buffer := make([]byte, maxDatagram)
	n, from, err := conn.(*net.UDPConn).ReadFromUDPAddrPort(buffer)
	if err != nil || string(buffer[:n]) != want {
		t.Fatalf("got %.40q, %v; want %.40q", buffer[:n], err, want)
	}
	return from
}

// exchange sends text to the server and back, and returns whom the server saw.
func exchange(t *testing.T, client net.Conn, s server, text string) netip.AddrPort {
	t.Helper()
	must(client.Write([]byte(text)))
	from := expectPacket(t, s.udp, text)
	must(s.udp.WriteToUDPAddrPort([]byte(text), from))
	expectPacket(t, client, text)
	return from
}

// insist repeats a packet, as a real client does, until the server has it.
func insist(t *testing.T, client net.Conn, s server, text string) (from netip.AddrPort) {
	t.Helper()
	defer func() { _ = s.udp.SetReadDeadline(time.Time{}) }()
	for buffer := make([]byte, maxDatagram); ; {
		must(client.Write([]byte(text)))
		_ = s.udp.SetReadDeadline(time.Now().Add(10 * time.Millisecond))
		if n, from, err := s.udp.ReadFromUDPAddrPort(buffer); err == nil && string(buffer[:n]) == text {
			return from
		}
	}
}

func (r *udpRelay) knows(client net.Conn) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.clients[client.LocalAddr().(*net.UDPAddr).AddrPort()] != nil
}

func TestAPacketAndItsAnswerTakeTheRoundTrip(t *testing.T) {
	s := startServer(t, "127.0.0.1:0")
	client := dial(t, "udp", startProxy(t, defaultLimits, s.address(), "rtt=40ms"))
	for _, text := range []string{"hello", "", strings.Repeat("large", 1600)} {
		start := time.Now()
		exchange(t, client, s, text)
		expectAtLeast(t, start, 40*time.Millisecond)
	}
}

func TestEachClientKeepsAnAddressOfItsOwn(t *testing.T) {
	s := startServer(t, "127.0.0.1:0")
	p := startProxy(t, defaultLimits, s.address(), "")
	ada, bob := dial(t, "udp", p), dial(t, "udp", p)
	adaFirst, bobFirst, adaAgain := exchange(t, ada, s, "a"), exchange(t, bob, s, "b"), exchange(t, ada, s, "c")
	if adaFirst == bobFirst || adaFirst != adaAgain {
		t.Errorf("the server saw Ada at %v and %v, and Bob at %v", adaFirst, adaAgain, bobFirst)
	}
}

func TestTheSeedPicksWhichPacketsAreLostOrDoubled(t *testing.T) {
	const link = "loss=30%,dup=30%"
	s := startServer(t, "127.0.0.1:0")
	client := dial(t, "udp", startProxy(t, defaultLimits, s.address(), link))
	model := must(netsim.Parse(link)).Up(1)
	for letter := 'a'; letter <= 'z'; letter++ {
		must(client.Write([]byte(string(letter))))
		for range model.Send(0, 1) {
			expectPacket(t, s.udp, string(letter))
		}
	}
}

func TestAClientOutlastsARestartOfTheServer(t *testing.T) {
	s := startServer(t, "127.0.0.1:0")
	p := startProxy(t, defaultLimits, s.address(), "")
	client := dial(t, "udp", p)
	before := exchange(t, client, s, "before")

	s.stop()
	must(client.Write([]byte("refused")))
	expectStream(t, dial(t, "tcp", p), "")

	s = startServer(t, s.address())
	if after := insist(t, client, s, "after"); after != before {
		t.Errorf("the client moved from %v to %v", before, after)
	}
	must(s.udp.WriteToUDPAddrPort([]byte("welcome back"), before))
	expectPacket(t, client, "welcome back")
}

func TestARefusalMovesOnToTheServersNextAddress(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Go does not report UDP refusals on Windows")
	}
	s := startServer(t, "[::1]:0")
	client := dial(t, "udp", startProxy(t, defaultLimits, ":"+s.port(), ""))
	must(s.udp.WriteToUDPAddrPort([]byte("found"), insist(t, client, s, "anyone?")))
	expectPacket(t, client, "found")
}

func TestAnIdleClientExpiresAndMayReturn(t *testing.T) {
	bounds := defaultLimits
	bounds.idle = 20 * time.Millisecond
	s := startServer(t, "127.0.0.1:0")
	p := startProxy(t, bounds, s.address(), "rtt=100ms") // a packet in flight keeps its client
	client := dial(t, "udp", p)
	insist(t, client, s, "hello")

	if p.udp.knows(client) {
		p.udp.serverReaders.Wait()
	}
	if p.udp.knows(client) {
		t.Error("the client's reader has ended, but it is still in the table")
	}
	insist(t, client, s, "again")
}

func TestAFullTableEvictsTheLongestIdle(t *testing.T) {
	bounds := defaultLimits
	bounds.clients = 2
	s := startServer(t, "127.0.0.1:0")
	p := startProxy(t, bounds, s.address(), "rtt=2ms")
	ada, bob, cy := dial(t, "udp", p), dial(t, "udp", p), dial(t, "udp", p)
	for _, client := range []net.Conn{ada, bob, ada, cy} {
		exchange(t, client, s, "hello")
	}
	if a, b, c := p.udp.knows(ada), p.udp.knows(bob), p.udp.knows(cy); !a || b || !c {
		t.Errorf("in the table: Ada %v, Bob %v, Cy %v; want all but Bob", a, b, c)
	}
}

func TestFloodsAreBoundedForEachClientAndInAll(t *testing.T) {
	const size = 1000
	bounds := defaultLimits
	bounds.clientBytes, bounds.totalBytes = 3*size, 5*size
	s := startServer(t, "127.0.0.1:0")
	r := startProxy(t, bounds, s.address(), "rtt=1h").udp
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, want := range []int{3, 5, 5} {
		c := r.clientAt(netip.AddrPortFrom(netip.IPv6Loopback(), uint16(i)))
		for range 10 {
			r.send(c, toServer, make([]byte, size-packetOverhead))
		}
		if got := r.inFlight.Len(); got != want {
			t.Errorf("after flood %d, %d packets are in flight, want %d", i+1, got, want)
		}
	}
}
