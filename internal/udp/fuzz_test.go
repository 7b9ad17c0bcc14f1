package udp

import (
	"bytes"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/wire"
)

// These targets are rule 11: no packet can cause a panic.

func FuzzAcceptor(f *testing.F) {
	w := newWorld(f, "perfect", 1)
	d, hello := w.knock(clientAddr)
	d.Receive(0, serverAddr, w.ask(clientAddr, hello))
	f.Add(hello[:80], true)
	f.Add((&end{socket: socket{w: w}, Conn: must(d.Result())}).forge(frame(framePing)), false)
	f.Fuzz(func(t *testing.T, packet []byte, pad bool) {
		if pad && len(packet) < helloSize {
			packet = slices.Concat(packet, make([]byte, helloSize-len(packet)))
		}
		w := newWorld(t, "perfect", 1)
		_, hello := w.knock(clientAddr)
		w.ask(clientAddr, hello)
		before := bytes.Clone(packet)
		w.ask(clientAddr, packet) // fails if the answer is larger
		if w.ask(elsewhere, packet); w.gate.admitted != 1 || !bytes.Equal(packet, before) {
			t.Error("a packet got in without its cookie, or was changed")
		}
	})
}

func FuzzDialer(f *testing.F) {
	w := newWorld(f, "perfect", 1)
	knocked, hello := w.knock(clientAddr)
	f.Add(w.ask(clientAddr, hello))
	f.Add(w.ask(elsewhere, hello))
	f.Add(refusal{Version, false, fault.New(fault.Closed, "no")}.appendTo(nil, knocked.hello.attempt))
	f.Fuzz(func(t *testing.T, packet []byte) {
		d := *knocked
		d.Receive(ms, serverAddr, packet)
		d.Flush(time.Second, &capture{})
		if conn, _ := d.Result(); conn != nil && conn.ServerKey() != w.key.Public() {
			t.Error("a welcome was forged")
		}
	})
}

func FuzzPacket(f *testing.F) {
	p := newPair()
	up, down := newPipes()
	p.beat(up, down)
	f.Add(bytes.Clone(up.packet))
	f.Add(bytes.Clone(down.packet))
	f.Fuzz(func(t *testing.T, packet []byte) {
		p := newPair()
		for _, c := range []*Conn{p.client, p.server} {
			if c.Receive(ms, elsewhere, bytes.Clone(packet), up); c.Err() != nil || c.Stats().PacketsReceived > 0 {
				t.Error("a packet that was never sealed had an effect")
			}
		}
	})
}

// FuzzFrames has a peer with valid keys send anything, in the midst of a
// transfer. The script is a row of steps: a byte of choices, then a packet's frames.
func FuzzFrames(f *testing.F) {
	var script []byte
	for i, frames := range [][]byte{
		frame(frameAck, 9, 1, 0, 0, 4, 2, 0b0101),
		frame(frameOrdered, 21, 1, 2, 3),
		frame(frameOrdered, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11),
		slices.Concat(frame(frameDatagram, 1), frame(frameCredit, 5), frame(frameHurry), frame(framePing)),
		frame(frameFragment, 0, 1, 2, 9),
		frame(frameFragment, append([]byte{0, 0, 2}, make([]byte, fragmentSize)...)...),
		slices.Concat(frame(frameChallenge, 1, 2, 3, 4, 5, 6, 7, 8), frame(frameResponse, 1, 2, 3, 4, 5, 6, 7, 8)),
		frame(frameClose, 1, 'a', 1, 'b', 0),
	} {
		step := wire.AppendBytes([]byte{byte(i * 37)}, frames)
		script = append(script, step...)
		f.Add(step, i%2 == 0)
	}
	f.Add(script, false)
	f.Fuzz(func(t *testing.T, script []byte, toClient bool) {
		w, p := &world{t: t, tap: loseAll}, newPair()
		peer, victim := &end{socket: socket{w: w}, Conn: p.client}, &end{socket: socket{w: w}, Conn: p.server}
		if toClient {
			peer, victim = victim, peer
		}
		victim.Write(snapshot[:100_000])
		victim.publish(300)
		for r := wire.NewReader(script); r.Len() > 0; {
			choices, frames := r.Byte(), r.Bytes()
			from := []netip.AddrPort{clientAddr, elsewhere}[choices&1]
			peer.recovery.next += uint64(choices>>1&3) * 400
			w.now += time.Duration(choices>>3) * time.Duration(choices>>3) * ms
			victim.receive(from, peer.forge(frames[:min(len(frames), lane.MaxPacket-toServerHeader-tagSize)]))
			victim.publish(300)
			if victim.recovery.inFlight < 0 || victim.Unacked() < victim.Unsent() || victim.Stats().RTT < 0 {
				t.Fatalf("%d bytes are in flight, %d unsent and %d unacknowledged", victim.recovery.inFlight, victim.Unsent(), victim.Unacked())
			}
		}
	})
}
