package udp

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/lane"
)

func TestRule10AnAckIsTrueAndLeavesRoomForFreshData(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 2))
	var seen replayWindow
	var k acker
	arrived := map[uint64]bool{}
	for range 3000 {
		reach := 1 << chance.IntN(12)
		number := uint64(max(int(seen.next)+chance.IntN(2*reach)-reach, 0))
		if isNew := !arrived[number] && number+replayWindowSize >= seen.next; seen.isNew(number) != isNew {
			t.Fatalf("packet %d is new: %v, but the window says otherwise", number, isNew)
		} else if !isNew {
			continue
		}
		k.note(0, &seen, number, 1<<framePing)
		seen.add(number)
		arrived[number] = true

		p := builder{b: make([]byte, toServerHeader)}
		k.appendAck(time.Hour, &p, &seen)
		var in contents
		if !in.parse(p.b[toServerHeader:]) || in.ack.lowest() > number && seen.next-number <= maxAckSpan {
			t.Fatalf("the ack %+v is malformed or leaves out %d", in.ack, number)
		}
		for n := in.ack.lowest(); n <= in.ack.largest; n++ {
			if in.ack.covers(n) != arrived[n] {
				t.Fatalf("the ack is wrong about packet %d", n)
			}
		}
		p.add(frameResponse, make([]byte, challengeSize))
		(&orderedReader{credit: 1 << 62}).appendCredit(&p)
		if p.add(frameHurry, nil); p.room() < lane.MinFreshRoom+8 {
			t.Fatalf("only %d bytes are left", p.room())
		}
	}
}

func TestOrderedDataIsAcknowledgedSoonAndOtherDataLazily(t *testing.T) {
	for name, c := range map[string]struct {
		packets [][]byte // nil is lost
		want    time.Duration
	}{
		"an ack":              {[][]byte{frame(frameAck, 0, 0, 0, 0, 0, 0)}, idleTimeout},
		"datagrams and a gap": {[][]byte{frame(frameDatagram), nil, frame(frameDatagram), frame(frameDatagram)}, lazyAckDelay},
		"one piece":           {[][]byte{frame(frameOrdered, 0, 1)}, promptAckDelay},
		"two pieces":          {[][]byte{frame(frameOrdered, 0, 1), frame(frameOrdered, 2, 1)}, 0},
		"a piece after a gap": {[][]byte{nil, frame(frameOrdered, 2, 1)}, 0},
	} {
		w, client, server := settled(t, "perfect")
		for _, frames := range c.packets {
			if packet := client.forge(frames); frames != nil {
				server.Receive(w.now, clientAddr, packet, server)
			}
		}
		var out capture
		wait := server.Flush(w.now, server, &out) - w.now
		if len(out.packets) > 0 {
			wait = 0
		}
		if wait != c.want {
			t.Errorf("after %s the server waits %v, want %v", name, wait, c.want)
		}
	}
}

func TestHeartbeatsEndWhenAPromiseIsNotKept(t *testing.T) {
	w, client, server := settled(t, "rtt=20ms")
	client.stream(50)
	server.stream(300)
	server.receive(clientAddr, client.forge(frame(frameOrdered, 0<<1|1, 'a')))
	sentIn := func(d time.Duration) uint64 {
		before := server.Stats().PacketsSent
		w.run(d)
		return server.Stats().PacketsSent - before
	}
	if during, _, after := sentIn(maxCoast), sentIn(beat), sentIn(time.Second); during < 80 || after != 20 {
		t.Errorf("the server sent %d packets while it waited, and %d in a second after that", during, after)
	}
}

func TestRule10APeerThatNeverAcknowledgesCostsBoundedMemory(t *testing.T) {
	w, client, server := settled(t, "perfect")
	w.tap = loseAll
	server.publish(100)
	for range 3 * maxTracked {
		client.recovery.next++ // a gap, so that each is answered at once
		server.receive(clientAddr, client.forge(frame(frameHurry)))
	}
	if n := server.recovery.packets.size(); n > maxTracked || len(server.lost) == 0 {
		t.Errorf("%d packets are tracked, and %d values were reported lost", n, len(server.lost))
	}
}
