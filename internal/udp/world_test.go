package udp

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/netsim"
)

const (
	ms   = time.Millisecond
	beat = 50 * ms
	mib  = 1 << 20
)

var (
	serverAddr = netip.MustParseAddrPort("192.0.2.1:7777")
	clientAddr = netip.MustParseAddrPort("198.51.100.1:1000")
	elsewhere  = netip.MustParseAddrPort("203.0.113.9:999")
)

func seeded(seed uint64) io.Reader {
	var b [32]byte
	binary.LittleEndian.PutUint64(b[:], seed)
	return rand.NewChaCha8(b)
}

func randomBytes(seed uint64, n int) []byte {
	b := make([]byte, n)
	_, _ = seeded(seed).Read(b)
	return b
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// sharedLink is the path of a recorded link, which is kept beside the repository.
func sharedLink(t testing.TB, name string) string {
	path := filepath.Join("..", "..", "..", "shared", "data", "links", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the recorded link ../shared/data/links/%s is absent", name)
	}
	return path
}

// A datagram is a packet on the network.
type datagram struct {
	from, to netip.AddrPort
	data     []byte
}

// A world is a server, its clients and one link between them, in virtual time.
type world struct {
	t      testing.TB
	now    time.Duration
	rand   io.Reader
	up     *netsim.Path
	down   *netsim.Path
	events netsim.Queue[func()]
	// tap sees each packet as it leaves, and loses it by returning false.
	tap func(datagram) bool

	key      Key
	limits   *limits.Set
	gate     gate
	acceptor *Acceptor
	accepted map[ConnID]*end
	clients  map[netip.AddrPort]*end
}

func newWorld(t testing.TB, link string, seed uint64) *world {
	return newWorldOn(t, must(netsim.Parse(link)), seed)
}

func newWorldOn(t testing.TB, link netsim.Link, seed uint64) *world {
	w := &world{
		t: t, rand: seeded(seed), up: link.Up(seed), down: link.Down(seed), limits: limits.Defaults(),
		accepted: map[ConnID]*end{}, clients: map[netip.AddrPort]*end{},
	}
	w.key = must(NewKey(w.rand))
	w.acceptor = NewAcceptor(w.key, w.limits, &w.gate, w.rand)
	return w
}

type gate struct {
	admitted ConnID
	released []ConnID
	refusal  *fault.Error
}

func (g *gate) Admit(netip.AddrPort) (ConnID, *fault.Error) {
	if g.refusal != nil {
		return 0, g.refusal
	}
	g.admitted++
	return g.admitted, nil
}

func (g *gate) Release(id ConnID) { g.released = append(g.released, id) }

// A socket is a lane.Output on the world's network.
type socket struct {
	w    *world
	addr netip.AddrPort
}

func (s *socket) Buffer() []byte { return make([]byte, 0, lane.MaxPacket) }

func (s *socket) Send(to netip.AddrPort, packet []byte) {
	w, d := s.w, datagram{s.addr, to, bytes.Clone(packet)}
	if len(packet) > lane.MaxPacket || packet[0]>>6 != 0 {
		w.t.Fatalf("sent a packet of %d bytes that starts with %08b", len(packet), packet[0])
	}
	if w.tap != nil && !w.tap(d) {
		return
	}
	path := w.up
	if d.from == serverAddr {
		path = w.down
	}
	for _, at := range path.Send(w.now, len(packet)) {
		w.events.Push(at, func() { w.deliver(d) })
	}
}

func (w *world) deliver(d datagram) {
	packet := bytes.Clone(d.data)
	e := w.clients[d.to]
	if d.to == serverAddr {
		id, _ := Route(packet)
		if e = w.accepted[id]; e == nil {
			if conn := w.acceptor.Receive(w.now, d.from, packet, &socket{w, serverAddr}); conn != nil {
				e = &end{socket: socket{w, serverAddr}, Conn: conn}
				w.accepted[id] = e
			}
		}
	}
	if e != nil {
		e.receive(d.from, packet)
	}
}

// until runs the world until done, and reports whether that took less than limit.
func (w *world) until(limit time.Duration, done func() bool) bool {
	stop := w.now + limit
	for !done() {
		if at, ok := w.events.Next(); !ok || at > stop {
			w.now = stop
			return false
		}
		var event func()
		w.now, event = w.events.Pop()
		event()
	}
	return true
}

func (w *world) run(d time.Duration) { w.until(d, func() bool { return false }) }

func (w *world) await(what string, limit time.Duration, done func() bool) {
	w.t.Helper()
	if !w.until(limit, done) {
		w.t.Fatalf("waited %v in vain for %s", limit, what)
	}
}

// every calls step now and at each interval, until stop is called.
func (w *world) every(interval time.Duration, step func()) (stop func()) {
	stopped := false
	var tick func()
	tick = func() {
		if !stopped {
			step()
			w.events.Push(w.now+interval, tick)
		}
	}
	tick()
	return func() { stopped = true }
}

func (w *world) dial(from netip.AddrPort, c DialConfig) *end {
	if c.Rand = w.rand; c.Addrs == nil {
		c.Addrs = []netip.AddrPort{serverAddr}
	}
	e := &end{socket: socket{w, from}, dialer: NewDialer(w.now, c)}
	w.clients[from] = e
	e.flush()
	return e
}

// connect returns both ends of a new connection.
func (w *world) connect() (client, server *end) {
	w.t.Helper()
	client = w.dial(netip.AddrPortFrom(clientAddr.Addr(), clientAddr.Port()+uint16(len(w.clients))), DialConfig{})
	w.await("the handshake", 20*time.Second, func() bool { return client.Conn != nil && w.accepted[client.ID()] != nil })
	return client, w.accepted[client.ID()]
}

// An end is a Conn, or a Dialer on the way to one, with a small session on top:
// one stream whose values start with the time at which they were written.
type end struct {
	socket
	*Conn
	dialer  *Dialer
	dialErr error
	wakeAt  time.Duration
	wakeUps int

	value     []byte
	hasFresh  bool
	saturates bool // there is always another value
	urgency   lane.Urgency
	receipt   lane.Receipt
	lost      []lane.Receipt

	stopsReading bool
	ordered      []byte
	datagrams    [][]byte
	newest       time.Duration   // when the newest value to arrive was written
	delays       []time.Duration // of the values that arrived
}

const valueMark = 0xfe

func (e *end) Datagram(now time.Duration, payload []byte) {
	if len(payload) < 9 || payload[0] != valueMark {
		e.datagrams = append(e.datagrams, bytes.Clone(payload))
		return
	}
	written := time.Duration(binary.LittleEndian.Uint64(payload[1:]))
	e.newest, e.delays = max(e.newest, written), append(e.delays, now-written)
}

func (e *end) HasFresh(time.Duration) bool { return e.hasFresh }

func (e *end) AppendFresh(_ time.Duration, packet []byte, room int, receipt lane.Receipt) []byte {
	if room < lane.MinFreshRoom || receipt <= e.receipt {
		e.w.t.Fatalf("offered %d bytes under receipt %d, after receipt %d", room, receipt, e.receipt)
	}
	if !e.hasFresh {
		return packet
	}
	e.hasFresh, e.receipt = e.saturates, receipt
	e.SetUrgency(e.urgency)
	return append(packet, e.value...)
}

func (e *end) Lost(receipt lane.Receipt) {
	e.lost = append(e.lost, receipt)
	e.hasFresh = e.hasFresh || receipt == e.receipt
}

// publish writes a new value of the stream.
func (e *end) publish(size int) {
	e.value = binary.LittleEndian.AppendUint64(append(make([]byte, 0, size), valueMark), uint64(e.w.now))[:size]
	e.hasFresh = true
	e.flush()
}

func (e *end) stream(size int) (stop func()) { return e.w.every(beat, func() { e.publish(size) }) }

func (e *end) write(data []byte) {
	e.Write(data)
	e.flush()
}

func (e *end) receive(from netip.AddrPort, packet []byte) {
	if e.Conn == nil {
		e.dialer.Receive(e.w.now, from, packet)
	} else {
		e.Receive(e.w.now, from, packet, e)
	}
	e.flush()
}

func (e *end) flush() {
	w, deadline := e.w, lane.Never
	if e.Conn == nil {
		deadline = e.dialer.Flush(w.now, &e.socket)
		e.Conn, e.dialErr = e.dialer.Result()
	}
	if e.Conn != nil {
		if !e.stopsReading {
			e.ordered = e.Read(e.ordered, e.Readable())
		}
		deadline = e.Flush(w.now, e, &e.socket)
	}
	if deadline <= w.now {
		w.t.Fatalf("at %v, Flush asked to be called at %v", w.now, deadline)
	}
	if deadline != e.wakeAt && deadline != lane.Never {
		// Real timers fire on whole milliseconds.
		w.events.Push((deadline + ms - 1).Truncate(ms), func() {
			if e.wakeAt == deadline {
				e.wakeUps++
				e.flush()
			}
		})
	}
	e.wakeAt = deadline
}

// forge returns an authentic packet from e that holds whatever frames it is given.
func (e *end) forge(frames []byte) []byte {
	var out capture
	p := e.newPacket(&out)
	p.b = append(p.b, frames...)
	e.transmit(e.remote, &p, sentPacket{sentAt: e.w.now}, &out)
	return out.packets[0]
}

func frame(frameType int, body ...byte) []byte {
	var p builder
	p.add(frameType, body)
	return p.b
}

// A capture is a lane.Output that keeps what it is given.
type capture struct{ packets [][]byte }

func (c *capture) Buffer() []byte { return make([]byte, 0, lane.MaxPacket) }
func (c *capture) Send(_ netip.AddrPort, packet []byte) {
	c.packets = append(c.packets, bytes.Clone(packet))
}

func quantile(samples []time.Duration, q float64) time.Duration {
	return slices.Sorted(slices.Values(samples))[int(q*float64(len(samples)-1))]
}

func wantFault(t testing.TB, err error, code fault.Code, words ...string) fault.Error {
	t.Helper()
	typed, ok := errors.AsType[*fault.Error](err)
	if !ok || typed.Code != code {
		t.Fatalf("got the error %#v, want the code %s", err, code)
	}
	for _, word := range words {
		if !bytes.Contains([]byte(typed.Detail), []byte(word)) {
			t.Errorf("the error %q does not mention %q", typed.Detail, word)
		}
	}
	return *typed
}
