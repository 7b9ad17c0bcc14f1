package udp

import (
	"bytes"
	"encoding/binary"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
)

// ask gives the acceptor a packet, and returns its one reply or nil.
func (w *world) ask(from netip.AddrPort, packet []byte) []byte {
	w.t.Helper()
	var out capture
	w.acceptor.Receive(w.now, from, packet, &out)
	if len(out.packets) == 0 {
		return nil
	}
	if len(out.packets) > 1 || len(out.packets[0]) > len(packet) {
		w.t.Fatalf("%d bytes were answered with %d packets, the first of %d bytes", len(packet), len(out.packets), len(out.packets[0]))
	}
	return out.packets[0]
}

// knock returns a dialer that has its cookie, and the hello that carries it.
func (w *world) knock(from netip.AddrPort) (*Dialer, []byte) {
	var out capture
	d := NewDialer(w.now, DialConfig{Addrs: []netip.AddrPort{serverAddr}, Rand: w.rand})
	d.Flush(w.now, &out)
	d.Receive(w.now, serverAddr, w.ask(from, out.packets[0]))
	d.Flush(w.now, &out)
	return d, out.packets[1]
}

func (w *world) dialFails(limit time.Duration, c DialConfig) error {
	w.t.Helper()
	e := w.dial(clientAddr, c)
	w.await("the dial to fail", limit, func() bool { return e.dialErr != nil })
	return e.dialErr
}

func TestAKeySurvivesBeingWrittenDown(t *testing.T) {
	source := bytes.NewReader(randomBytes(1, 40))
	key := must(NewKey(source))
	private := key.Private()
	if again := must(NewKey(bytes.NewReader(private[:]))); again != key || source.Len() != 8 {
		t.Errorf("the key came back as %v, and %d of 40 bytes were left", again, source.Len())
	}
	if parsed := must(ParsePublicKey(key.Public().String())); parsed != key.Public() {
		t.Errorf("%v was parsed as %v", key.Public(), parsed)
	}
	for _, bad := range []string{"", "abc", key.String() + "=", key.String() + "AAAA"} {
		if _, err := ParsePublicKey(bad); err == nil {
			t.Errorf("%q passed for a key", bad)
		}
	}
}

func TestRule1GarbageGetsNoAnswer(t *testing.T) {
	w := newWorld(t, "perfect", 1)
	for first := range 256 {
		for _, size := range []int{1, 23, 100, 1200, 1500} {
			packet := randomBytes(uint64(first), size)
			if packet[0] = byte(first); w.ask(clientAddr, packet) != nil {
				t.Fatalf("%d random bytes that start with %#x were answered", size, first)
			}
		}
	}
	if _, hello := w.knock(clientAddr); w.ask(clientAddr, append(hello, 0)) != nil || w.ask(clientAddr, nil) != nil {
		t.Error("a packet of 1,201 bytes, or of none, was answered")
	}
}

func TestRule2AShortHelloGetsNoAnswerAndTheLongestRefusalIsSmallerThanAHello(t *testing.T) {
	w := newWorld(t, "perfect", 1)
	long := string(bytes.Repeat([]byte("é"), 2000))
	w.gate.refusal = &fault.Error{Code: fault.Code(long), Detail: long, Limit: long}
	_, hello := w.knock(clientAddr)
	if len(hello) != lane.MaxPacket || w.ask(clientAddr, hello[:len(hello)-1]) != nil {
		t.Errorf("a hello is %d bytes, or a shorter one was answered", len(hello))
	}
	if reply := w.ask(clientAddr, hello); reply[0] != kindRefusal {
		t.Errorf("the reply is of kind %#x", reply[0])
	}
}

func TestRule3ACookieIsGoodForOneAddressAndTenSeconds(t *testing.T) {
	w := newWorld(t, "perfect", 1)
	_, old := w.knock(clientAddr)
	firstSecret := w.acceptor.cookies.secrets[0]
	w.run(9 * time.Second)
	_, recent := w.knock(clientAddr)
	if w.ask(elsewhere, old)[0] != kindCookie {
		t.Error("a cookie worked from another address")
	}
	w.run(time.Second)
	if w.ask(clientAddr, old)[0] != kindCookie {
		t.Error("a cookie worked after 10 s")
	}
	if a := w.acceptor; w.gate.admitted != 0 || len(a.byCaller)+a.rates.Origins() != 0 || a.Advance(w.now) != lane.Never {
		t.Error("the server kept state before a good cookie came back")
	}
	if *w.acceptor.cookies.secrets[0] == *firstSecret || w.ask(clientAddr, recent)[0] != kindWelcome {
		t.Error("the secret did not rotate, or that spoiled a young cookie")
	}
}

func TestRule4AResendIsTheSameBytesAndAnAbandonedHandshakeExpires(t *testing.T) {
	w := newWorld(t, "perfect", 1)
	d, hello := w.knock(clientAddr)
	welcome := w.ask(clientAddr, hello)
	var again capture
	d.Flush(time.Second, &again)
	if !bytes.Equal(again.packets[0], hello) || !bytes.Equal(w.ask(clientAddr, hello), welcome) || w.gate.admitted != 1 {
		t.Error("a resend differed, or was admitted again")
	}
	a := w.acceptor
	if next := a.Advance(a.Advance(w.now)); next != lane.Never || !slices.Equal(w.gate.released, []ConnID{1}) {
		t.Errorf("after its deadline the acceptor wants %v and has released %v", next, w.gate.released)
	}
	if len(a.byCaller)+len(a.pending)+a.rates.Origins() != 0 {
		t.Error("the acceptor's tables are not empty")
	}
}

func TestRule4BadRepliesDoNotSpoilAHandshake(t *testing.T) {
	w := newWorld(t, "perfect", 1)
	d, hello := w.knock(clientAddr)
	welcome := w.ask(clientAddr, hello)
	for i := range welcome {
		bent := bytes.Clone(welcome)
		bent[i] ^= 0x10
		d.Receive(0, serverAddr, bent)
		d.Receive(0, serverAddr, welcome[:i])
	}
	lowOrder := bytes.Clone(welcome)
	clear(lowOrder[1+attemptSize:][:keySize])
	d.Receive(0, serverAddr, lowOrder)
	d.Receive(0, elsewhere, welcome)
	d.Receive(0, serverAddr, refusal{version: 9, reason: wrongProtocol(1, 9)}.appendTo(nil, attempt{1}))
	if conn, err := d.Result(); conn != nil || err != nil {
		t.Fatalf("bad replies ended the dial with %v, %v", conn, err)
	}
	d.Receive(0, serverAddr, welcome)
	if conn := must(d.Result()); conn == nil || conn.ServerKey() != w.key.Public() {
		t.Fatal("the true welcome no longer worked")
	}
}

func TestRule4ALimitMakesTheClientRetryAndThenNamesItself(t *testing.T) {
	for _, limit := range []limits.Limit{limits.HandshakeRate, limits.AddressHandshakeRate, limits.PendingHandshakes} {
		t.Run(limit.String(), func(t *testing.T) {
			w := newWorld(t, "rtt=10ms", 1)
			w.limits[limit] = 1
			// A neighbour in the same /64 takes every chance the moment that it comes up.
			neighbour := netip.MustParseAddrPort("[2001:db8::1]:1")
			hog := func() {
				for admitted := true; admitted; {
					_, hello := w.knock(neighbour)
					admitted = w.ask(neighbour, hello)[0] == kindWelcome
				}
			}
			stop := w.every(time.Second, hog)
			w.run(ms)
			unlucky := w.dial(netip.MustParseAddrPort("[2001:db8::2]:1"), DialConfig{})
			w.await("the dial to fail", 16*time.Second, func() bool { return unlucky.dialErr != nil })
			if err := wantFault(t, unlucky.dialErr, fault.LimitReached, limit.String()); err.Limit != limit.String() {
				t.Errorf("the error names the limit %q", err.Limit)
			}
			patient := w.dial(netip.MustParseAddrPort("[2001:db8::3]:1"), DialConfig{})
			stop()
			w.await("a retry to get in", 10*time.Second, func() bool { return patient.Conn != nil })
		})
	}
}

func TestCrowdsGetIn(t *testing.T) {
	for _, crowd := range []struct {
		from    string
		clients int
		within  time.Duration
	}{{"198.51.100.7", 256, 100 * ms}, {"127.0.0.1", 2400, time.Second}} {
		w := newWorld(t, "rtt=10ms", 1)
		for port := range crowd.clients {
			w.dial(netip.AddrPortFrom(netip.MustParseAddr(crowd.from), uint16(port)), DialConfig{})
		}
		w.await("everyone from "+crowd.from, crowd.within, func() bool { return len(w.accepted) == crowd.clients })
	}
}

func TestRule5AWrongKeyIsNamedAndNothingIsSentUnderIt(t *testing.T) {
	w := newWorld(t, "rtt=10ms", 1)
	w.tap = func(d datagram) bool {
		if d.data[0] == kindToServer {
			t.Error("the client sent data")
		}
		return true
	}
	pin := must(NewKey(seeded(2))).Public()
	wantFault(t, w.dialFails(time.Second, DialConfig{Pin: &pin}), fault.WrongKey, pin.String(), w.key.Public().String())

	w.tap, pin = nil, w.key.Public()
	client := w.dial(elsewhere, DialConfig{Pin: &pin})
	w.await("the right pin to pass", time.Second, func() bool { return client.Conn != nil })
}

func TestRule5AnotherVersionIsRefusedClearly(t *testing.T) {
	w := newWorld(t, "perfect", 1)
	d, hello := w.knock(clientAddr)
	binary.LittleEndian.PutUint16(hello[1+len(magic):], 7)
	reply := w.ask(clientAddr, hello)
	f, _ := parseRefusal(reply[1+attemptSize:])
	wantFault(t, f.reason, fault.WrongProtocol, "version 7", "version 1")

	binary.LittleEndian.PutUint16(reply[1+attemptSize:], 9)
	d.Receive(0, serverAddr, reply)
	_, err := d.Result()
	wantFault(t, err, fault.WrongProtocol, "version 9", "version 1")
}

func TestTheGatesRefusalReachesTheClient(t *testing.T) {
	w := newWorld(t, "rtt=10ms", 1)
	w.gate.refusal = w.limits.Exceeded(limits.Sessions, fault.LimitReached, "the server is full")
	if got := wantFault(t, w.dialFails(100*ms, DialConfig{}), fault.LimitReached); got != *w.gate.refusal {
		t.Errorf("the client got %#v", got)
	}
}

func TestSilenceIsReportedAfterFiveSeconds(t *testing.T) {
	w := newWorld(t, "perfect", 1)
	wantFault(t, w.dialFails(5*time.Second, DialConfig{Addrs: []netip.AddrPort{elsewhere}}), fault.Unreachable, elsewhere.String(), "firewall")
	if w.now != 5*time.Second {
		t.Errorf("the dialer gave up after %v", w.now)
	}
}

func TestTheAddressThatAnswersIsKept(t *testing.T) {
	w := newWorld(t, "rtt=10ms", 1)
	client := w.dial(clientAddr, DialConfig{Addrs: []netip.AddrPort{netip.MustParseAddrPort("[::1]:7777"), serverAddr}})
	w.await("two round trips", 20*ms, func() bool { return client.Conn != nil })
	if client.Remote() != serverAddr {
		t.Errorf("the client talks to %v", client.Remote())
	}
}

func TestBadLinksStillConnect(t *testing.T) {
	for _, link := range []string{"rtt=600ms,loss=20%", "awful"} {
		for seed := range uint64(100) {
			w := newWorld(t, link, seed)
			w.connect()
			if w.run(time.Second); w.gate.admitted != 1 {
				t.Fatalf("%s, seed %d: one client was admitted %d times", link, seed, w.gate.admitted)
			}
		}
	}
}

func TestAHelloWithAUselessKeyGivesItsIDBack(t *testing.T) {
	w := newWorld(t, "perfect", 1)
	h := hello{version: Version} // the ephemeral key is zero, a point of low order
	h.cookie = cookie(w.ask(clientAddr, h.appendTo(nil))[1+attemptSize:])
	if reply := w.ask(clientAddr, h.appendTo(nil)); reply != nil || !slices.Equal(w.gate.released, []ConnID{1}) {
		t.Errorf("the server answered %x and released %v", reply, w.gate.released)
	}
}
