package ws

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/netsim"
	"github.com/tandem/tandem/internal/udp"
)

// A world joins two links by a pipe with a delay, a rate and a buffer that never
// fills, as a proxy's seems to.
type world struct {
	now            time.Duration
	events         netsim.Queue[func()]
	client, server *end
	delay          time.Duration
	rate           int // bytes a second; zero is no limit
}

// An end is a link with its shell and its session.
type end struct {
	*Link
	world  *world
	other  *end
	freeAt time.Duration
	wakeAt time.Duration
	// A mute end's messages are lost, and a deaf one leaves ordered bytes unread.
	mute, deaf bool
	batches    int
	read       []byte
	datagrams  [][]byte
	// A streaming end sends the time, padded to streamBytes, whenever it is due.
	streamBytes int
	streamDue   bool
	resends     bool
	ages        []time.Duration
}

func testKey(t testing.TB, seed byte) udp.Key {
	key, err := udp.NewKey(rand.NewChaCha8([32]byte{seed}))
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func agree(t testing.TB, encrypt bool) (client, server Agreement) {
	random := rand.NewChaCha8([32]byte{9})
	greeting, _ := Greet(encrypt, nil, random)
	reply, server, refused := Answer(greeting.Subprotocol, greeting.Hello, testKey(t, 1), random)
	client, err := greeting.Finish("there", reply)
	if refused != nil || err != nil {
		t.Fatal(refused, err)
	}
	return client, server
}

func newWorld(t testing.TB, encrypt bool, rtt time.Duration, rate int) *world {
	w := &world{delay: rtt / 2, rate: rate}
	w.client, w.server = &end{world: w}, &end{world: w}
	w.client.other, w.server.other = w.server, w.client
	client, server := agree(t, encrypt)
	w.client.Link, w.server.Link = NewLink(0, client, w.client), NewLink(0, server, w.server)
	w.client.Poke()
	w.server.Poke()
	return w
}

func (w *world) run(d time.Duration) {
	until := w.now + d
	for at, ok := w.events.Next(); ok && at <= until; at, ok = w.events.Next() {
		var call func()
		w.now, call = w.events.Pop()
		call()
	}
	w.now = until
}

func (e *end) flush() {
	if !e.deaf {
		e.read = e.Read(e.read, e.Readable())
	}
	if deadline := e.Flush(e.world.now, e, nil); deadline != lane.Never && (deadline < e.wakeAt || e.wakeAt <= e.world.now) {
		e.wakeAt = deadline
		e.world.events.Push(max(deadline, e.world.now), e.flush)
	}
}

func (e *end) stream(size int, period time.Duration) {
	e.streamBytes, e.streamDue = size, true
	e.Poke()
	e.world.events.Push(e.world.now+period, func() { e.stream(size, period) })
}

func (e *end) Poke()   { e.world.events.Push(e.world.now, e.flush) }
func (e *end) Resume() {}

func (e *end) Send(b *Batch) {
	w := e.world
	e.batches++
	for message := range b.Messages() {
		if e.freeAt = max(e.freeAt, w.now); w.rate > 0 {
			e.freeAt += time.Second * time.Duration(len(message)) / time.Duration(w.rate)
		}
		if message := bytes.Clone(message); !e.mute {
			w.events.Push(e.freeAt+w.delay, func() { e.other.Receive(message) })
		}
	}
	w.events.Push(w.now, e.Sent)
}

func (e *end) Datagram(now time.Duration, payload []byte) {
	if e.other.streamBytes > 0 {
		e.ages = append(e.ages, now-time.Duration(binary.LittleEndian.Uint64(payload)))
	} else {
		e.datagrams = append(e.datagrams, bytes.Clone(payload))
	}
}

func (e *end) HasFresh(time.Duration) bool { return e.streamDue }
func (e *end) Lost(lane.Receipt)           { e.streamDue = e.streamDue || e.resends }

func (e *end) AppendFresh(now time.Duration, packet []byte, _ int, _ lane.Receipt) []byte {
	if !e.streamDue {
		return packet
	}
	e.streamDue = false
	return append(binary.LittleEndian.AppendUint64(packet, uint64(now)), make([]byte, e.streamBytes-8)...)
}

func randomBytes(size int) []byte {
	b := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(b)
	return b
}
