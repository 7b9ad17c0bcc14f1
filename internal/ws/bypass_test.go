package ws

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/lane"
)

// bypassed gives both ends a bypass with the pipe's delay and rate, which loses the
// packets that lose picks.
func bypassed(t testing.TB, rate int, lose func() bool) *world {
	w := newWorld(t, false, 40*time.Millisecond, rate)
	for _, e := range []*end{w.client, w.server} {
		e.Bypass(func(packet []byte) {
			if len(packet) > MaxPacket {
				t.Errorf("a packet has %d bytes", len(packet))
			}
			if e.freeAt = max(e.freeAt, w.now); rate > 0 {
				e.freeAt += time.Second * time.Duration(len(packet)) / time.Duration(rate)
			}
			if packet := bytes.Clone(packet); !lose() {
				w.events.Push(e.freeAt+w.delay, func() { e.other.ReceivePacket(packet) })
			}
		})
	}
	return w
}

func TestALastValueArrivesHoweverManyPacketsAreLost(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		w := bypassed(t, 0, func() bool { return random.Float64() < 0.3 })
		w.client.streamBytes, w.client.streamDue, w.client.resends = lane.MinFreshRoom, true, true
		if w.run(14 * time.Second); len(w.server.ages) == 0 || w.client.Err() != nil {
			t.Errorf("with seed %d, %d values came: %v", seed, len(w.server.ages), w.client.Err())
		}
	}
}

func TestABypassSkipsValuesThatASlowPathHasNoRoomFor(t *testing.T) {
	w := bypassed(t, 30_000, func() bool { return false })
	w.client.stream(900, 5*time.Millisecond)
	w.run(20 * time.Second)
	ages := w.server.ages
	if len(ages) < 500 || ages[len(ages)-1] > 400*time.Millisecond || w.client.Stats().PacketsLost > 0 {
		t.Errorf("%d values came, the last %v old; %+v", len(ages), ages[len(ages)-1], w.client.Stats())
	}
}

func TestOnlyALargeDatagramTakesThePipe(t *testing.T) {
	w := bypassed(t, 0, func() bool { return true })
	w.client.SendDatagram(0, randomBytes(lane.MinFreshRoom))
	w.client.SendDatagram(0, randomBytes(10_000))
	if w.run(time.Second); len(w.server.datagrams) != 1 || !bytes.Equal(w.server.datagrams[0], randomBytes(10_000)) {
		t.Errorf("%d datagrams came", len(w.server.datagrams))
	}
	if w.run(20 * time.Second); w.client.Err() == nil {
		t.Error("a link whose packets all vanish goes on")
	}
}

func TestAnAckNamesWhatCameInAnyOrder(t *testing.T) {
	var b bypass
	came := map[uint64]bool{1: true, 2: true, 4: true, 7: true}
	for _, number := range []uint64{1, 4, 7, 2} {
		b.note(0, packetHeader{number: number}, 1)
	}
	for number := uint64(1); number <= 7; number++ {
		if b.seen.arrived(number) != came[number] {
			t.Errorf("%+v is wrong about %d", b.seen, number)
		}
	}
	if b.note(0, packetHeader{number: 1000}, 1); b.seen.arrived(999) || b.seen.arrived(968) || b.seen.arrived(7) {
		t.Errorf("after a gap the ack is %+v", b.seen)
	}
}

func FuzzPacket(f *testing.F) {
	f.Add([]byte("\x02\x00\x00\x00hi"))
	f.Add([]byte{0, 1, 0, 0})
	f.Add(append(binary.AppendUvarint(nil, 1<<40), 9, 0, 0))
	f.Fuzz(func(t *testing.T, packet []byte) {
		w := bypassed(t, 0, func() bool { return false })
		w.client.SendDatagram(0, []byte("hi"))
		w.run(time.Millisecond)
		w.client.ReceivePacket(packet)
		w.run(time.Second)
		if _, _, ok := parsePacket(packet); !ok && len(packet) <= MaxPacket && w.client.Err() == nil {
			t.Error("a malformed packet was let pass")
		}
	})
}
