package udp

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/wire"
)

func TestOrderedBytesSurviveEveryLink(t *testing.T) {
	for _, link := range []string{"perfect", "lan", "wifi", "mobile", "satellite", "awful", "rtt=100ms,jitter=40ms,loss=20%,dup=10%"} {
		t.Run(link, func(t *testing.T) {
			for seed := range uint64(3) {
				w := newWorld(t, link, seed)
				client, server := w.connect()
				client.stream(50)
				server.stream(300)
				data, chance := randomBytes(seed, 300_000), rand.New(rand.NewPCG(seed, 0))
				for rest := data; len(rest) > 0; {
					n := min(len(rest), 1<<chance.IntN(15))
					client.write(rest[:n])
					server.write(rest[:n])
					rest = rest[n:]
					w.run(time.Duration(chance.IntN(5)) * ms)
				}
				w.await("the acks", 30*time.Second, func() bool { return client.Unacked()+server.Unacked() == 0 })
				if !bytes.Equal(client.ordered, data) || !bytes.Equal(server.ordered, data) {
					t.Fatalf("seed %d: the bytes read are not those written", seed)
				}
			}
		})
	}
}

func TestSmallWritesShareAPacketAndTheAnswerCarriesTheAck(t *testing.T) {
	w, client, server := settled(t, "rtt=40ms")
	before := client.Stats().PacketsSent + server.Stats().PacketsSent
	for range 100 {
		client.Write([]byte("0123456789"))
	}
	client.flush()
	w.run(22 * ms)
	server.write([]byte("ok"))
	w.run(21 * ms)
	if sent := client.Stats().PacketsSent + server.Stats().PacketsSent - before; sent != 2 || client.Unacked() != 0 {
		t.Errorf("a question and its answer took %d packets, and left %d bytes unacknowledged", sent, client.Unacked())
	}
}

func TestAReaderThatPausesStopsTheWriterUntilALostCreditIsResent(t *testing.T) {
	w, client, server := settled(t, "rtt=20ms")
	client.stopsReading = true
	data := randomBytes(1, 2*mib)
	server.write(data)
	w.run(20 * time.Second)
	if client.Readable() != orderedWindow || server.Unsent() != mib || server.Unacked() != mib {
		t.Fatalf("%d bytes are readable, %d unsent and %d unacknowledged", client.Readable(), server.Unsent(), server.Unacked())
	}
	w.tap, client.stopsReading = loseAll, false
	client.flush()
	w.run(100 * ms)
	w.tap = nil
	w.await("the rest", time.Second, func() bool { return len(client.ordered) == len(data) })
}

func TestOverlappingPiecesInAnyOrderAreStoredOnce(t *testing.T) {
	data := randomBytes(1, 2000)
	for seed := range uint64(50) {
		r, chance := orderedReader{}, rand.New(rand.NewPCG(seed, 0))
		got := make([]bool, len(data))
		for distinct := 0; distinct < len(data); {
			start := max(chance.IntN(len(data)+20)-20, 0)
			end := min(start+chance.IntN(100), len(data))
			r.receive(uint64(start), data[start:end])
			for i := start; i < end; i++ {
				if !got[i] {
					got[i], distinct = true, distinct+1
				}
			}
			stored := r.ready.Len()
			for _, piece := range r.early {
				stored += len(piece.data)
			}
			if stored != distinct {
				t.Fatalf("seed %d: %d bytes are stored for %d received", seed, stored, distinct)
			}
		}
		if !bytes.Equal(r.read(nil, len(data)), data) {
			t.Fatalf("seed %d: the bytes are wrong", seed)
		}
	}
}

func TestRule10ScatteredBytesTakeLittleMemoryAndDoNotJamTheLane(t *testing.T) {
	w, client, server := settled(t, "rtt=10ms")
	data := randomBytes(1, orderedWindow)
	before := liveHeap()
	for offset := len(data) - 1; offset > 0; offset -= 200 {
		piece := append(wire.AppendUint(nil, offset<<1), data[offset])
		server.Receive(w.now, clientAddr, client.forge(frame(frameOrdered, piece...)), server)
	}
	if grown := liveHeap() - before; len(server.reader.early) != maxEarlyPieces || grown > 128<<10 {
		t.Errorf("%d pieces take %d bytes", len(server.reader.early), grown)
	}
	client.write(data)
	w.await("the transfer", 5*time.Second, func() bool { return client.Unacked() == 0 })
	if !bytes.Equal(server.ordered, data) {
		t.Error("the bytes are wrong")
	}
}
