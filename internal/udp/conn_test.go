package udp

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/netsim"
	"github.com/tandem/tandem/internal/wire"
)

// settled returns a connection whose first packet has been acknowledged.
func settled(t testing.TB, link string) (w *world, client, server *end) {
	w = newWorld(t, link, 1)
	client, server = w.connect()
	w.await("the first ack", 5*time.Second, func() bool { return client.recovery.ackedBelow > 0 })
	return w, client, server
}

func loseAll(datagram) bool { return false }

func TestTheSameSeedGivesTheSameBytes(t *testing.T) {
	digest := func() string {
		w, hash := newWorld(t, "awful", 5), sha256.New()
		w.tap = func(d datagram) bool {
			fmt.Fprintln(hash, w.now, d)
			return true
		}
		client, server := w.connect()
		client.stream(50)
		server.write(randomBytes(1, 50_000))
		w.run(5 * time.Second)
		return string(hash.Sum(nil))
	}
	if first, second := digest(), digest(); first != second {
		t.Error("two runs differed")
	}
}

func TestRule6EveryBitIsAuthenticatedAndEachWayHasItsKey(t *testing.T) {
	w, client, server := settled(t, "perfect")
	packet := client.forge(frame(frameDatagram, 1))
	for bit := range 8 * len(packet) {
		bent := bytes.Clone(packet)
		bent[bit/8] ^= 1 << (bit % 8)
		server.Receive(w.now, clientAddr, bent, server)
	}
	if _, ok := client.opener.open(nil, packet, toServerHeader, client.recovery.next-1); ok || len(server.datagrams) > 0 {
		t.Error("a bent packet, or one under the other direction's key, was opened")
	}
	if server.receive(clientAddr, packet); len(server.datagrams) != 1 {
		t.Error("the true packet was not delivered")
	}
}

func TestRule6NoNumberRepeatsAndARestartedServerHasNewKeys(t *testing.T) {
	w, _, server := settled(t, "rtt=20ms,loss=20%")
	headers := map[string]bool{}
	w.tap = func(d datagram) bool {
		header := string(d.data[:toClientHeader])
		if d.from == serverAddr && headers[header] {
			t.Fatalf("the header %x was sent twice", header)
		}
		headers[header] = true
		return true
	}
	server.write(make([]byte, 200_000))
	w.await("the transfer", 10*time.Second, func() bool { return server.Unacked() == 0 })

	h := hello{version: Version, ephemeral: must(NewKey(seeded(2))).Public()}
	_, before, _ := writeWelcome(&h, w.key, 1, seeded(3))
	_, after, _ := writeWelcome(&h, w.key, 1, seeded(4))
	if before.toClient == after.toClient || before.toServer == after.toServer {
		t.Error("a replayed hello gave the same keys")
	}
}

func TestRule6KeysChangeUnnoticedWhilePacketsOvertakeEachOther(t *testing.T) {
	w, client, server := settled(t, "rtt=60ms,jitter=20ms")
	firstKey := client.sealer.current
	// Two bytes name a packet only near the last one, so the numbers get there in hops.
	for client.recovery.next < 1<<keyPhaseBits-100 {
		client.recovery.next = min(client.recovery.next+30_000, 1<<keyPhaseBits-100)
		server.receive(clientAddr, client.forge(nil))
	}
	data := randomBytes(1, 2*mib)
	client.write(data)
	w.await("the transfer", 5*time.Second, func() bool { return client.Unacked() == 0 })
	if !bytes.Equal(server.ordered, data) || server.Stats().PacketsReceived < 1500 {
		t.Error("the bytes did not survive the change of keys")
	}
	if client.sealer.current == firstKey || server.opener.phase != 1 || server.opener.previous != nil {
		t.Error("the key did not change, or the old one was kept")
	}
}

func TestRule7APacketCountsOnceAndOnlyWithinTheWindow(t *testing.T) {
	w, client, server := settled(t, "perfect")
	var packets [][]byte
	for i := range replayWindowSize + 1 {
		packets = append(packets, client.forge(frame(frameDatagram, 0, byte(i), byte(i>>8))))
	}
	forged := bytes.Clone(packets[0])
	forged[toServerHeader-1] += 100 // far ahead
	server.Receive(w.now, clientAddr, forged, server)
	for range 2 {
		for _, packet := range slices.Backward(packets) {
			server.Receive(w.now, clientAddr, bytes.Clone(packet), server)
		}
	}
	if len(server.datagrams) != replayWindowSize {
		t.Errorf("%d of %d datagrams arrived; want all but the oldest, once", len(server.datagrams), len(packets))
	}
}

func TestRule7CopiesAndForgeriesDoNotKeepAConnectionAlive(t *testing.T) {
	w, client, server := settled(t, "perfect")
	w.tap = loseAll
	packet, start := client.forge(frame(framePing)), w.now
	w.every(time.Second, func() {
		forged := client.forge(frame(framePing))
		forged[len(forged)-1]++
		server.receive(clientAddr, forged)
		server.receive(clientAddr, bytes.Clone(packet))
	})
	w.await("the timeout", 16*time.Second, func() bool { return server.Err() != nil && client.Err() != nil })
	wantFault(t, server.Err(), fault.Unreachable, "15s")
	if w.now-start < idleTimeout {
		t.Errorf("the server gave up after %v", w.now-start)
	}
}

func TestRule8TrafficFollowsAClientThatMoves(t *testing.T) {
	for _, to := range []string{"198.51.100.1:2000", "[2001:db8::5]:1000"} {
		w, client, server := settled(t, "rtt=40ms,loss=10%,rate=10mbit")
		client.stream(50)
		data := randomBytes(1, mib)
		server.write(data)
		w.run(200 * ms)
		delete(w.clients, client.addr)
		client.addr = netip.MustParseAddrPort(to)
		w.clients[client.addr] = client
		w.await("the move", time.Second, func() bool { return server.Remote() == client.addr })
		w.await("the transfer", 5*time.Second, func() bool { return bytes.Equal(client.ordered, data) })
	}
}

func TestRule8ACopyFromElsewhereMovesNothingAndEarnsLessThanItCost(t *testing.T) {
	w, client, server := settled(t, "rtt=40ms")
	balance, challenges := 0, 0
	w.tap = func(d datagram) bool {
		switch {
		case d.from == clientAddr: // the copy wins every race
			balance += len(d.data)
			w.events.Push(w.now, func() { w.deliver(datagram{elsewhere, serverAddr, d.data}) })
		case d.to == elsewhere:
			challenges++
			if balance -= len(d.data); balance < 0 || len(d.data) != challengePacket {
				t.Fatalf("the stranger was sent %d bytes, leaving a balance of %d", len(d.data), balance)
			}
		}
		return true
	}
	tiny := client.forge(nil)
	balance += len(tiny)
	server.receive(elsewhere, tiny)
	server.stream(300)
	w.run(3 * time.Second)
	// Even the client cannot send the server's traffic to someone else.
	server.Receive(w.now, elsewhere, client.forge(frame(frameResponse, make([]byte, challengeSize)...)), server)
	if server.Remote() != clientAddr || challenges == 0 || len(client.delays) < 59 {
		t.Errorf("after %d challenges the server sends to %v, and the client has %d values", challenges, server.Remote(), len(client.delays))
	}
}

func TestRule10BreachesEndTheConnection(t *testing.T) {
	for name, frames := range map[string][]byte{
		"an ack of something unsent":  frame(frameAck, 100, 0, 0, 0, 0, 0),
		"an ack below zero":           frame(frameAck, 0, 0, 0, 0, 0, 1),
		"bytes beyond the credit":     frame(frameOrdered, append(wire.AppendUint(nil, 2*orderedWindow), 1)...),
		"an offset that overflows":    frame(frameOrdered, append(wire.AppendUint(nil, ^uint64(0)), 1, 2, 3)...),
		"a frame longer than packet":  frame(frameDatagram, 1, 2, 3)[:4],
		"a fragment beyond its count": frame(frameFragment, 0, 2, 2, 1),
		"too many fragments":          frame(frameFragment, 0, 199, 200, 1),
		"two credits":                 append(frame(frameCredit, 1), frame(frameCredit, 1)...),
	} {
		t.Run(name, func(t *testing.T) {
			w, client, server := settled(t, "rtt=10ms")
			server.receive(clientAddr, client.forge(append(frame(frameDatagram, 1), frames...)))
			w.run(5 * ms)
			wantFault(t, server.Err(), fault.Protocol)
			wantFault(t, client.Err(), fault.Protocol)
			if len(server.datagrams) > 0 {
				t.Error("a part of the packet took effect")
			}
		})
	}
}

func TestFramesFromALaterVersionAreSkipped(t *testing.T) {
	_, client, server := settled(t, "perfect")
	server.receive(clientAddr, client.forge(slices.Concat(frame(31, 1, 2, 3), frame(frameCredit, 1, 99), frame(frameDatagram, 7))))
	if server.Err() != nil || len(server.datagrams) != 1 {
		t.Errorf("the server has the error %v and the datagrams %v", server.Err(), server.datagrams)
	}
}

func TestCloseCarriesItsReasonPastALossAndSettlesReceipts(t *testing.T) {
	w, client, server := settled(t, "rtt=40ms")
	server.write([]byte("goodbye"))
	toLose := 3
	w.tap = func(datagram) bool { toLose--; return toLose < 0 }
	server.publish(100)
	reason := &fault.Error{Code: fault.Kicked, Detail: "you were kicked", Limit: "patience"}
	server.Close(fmt.Errorf("wrapped: %w", reason))
	server.flush()
	client.stopsReading = true
	w.run(20 * ms)
	if got := wantFault(t, client.Err(), fault.Kicked); got != *reason || string(client.Read(nil, 99)) != "goodbye" {
		t.Errorf("the client got %#v, or lost what came before", got)
	}
	if len(server.lost) != 1 || server.wakeAt != lane.Never || client.wakeAt != lane.Never {
		t.Errorf("the lost receipts are %v, and the deadlines %v and %v", server.lost, server.wakeAt, client.wakeAt)
	}
}

func TestAReasonIsCutToFitAndMadePrintable(t *testing.T) {
	w, client, server := settled(t, "perfect")
	client.Close(fmt.Errorf("\x1b%s", strings.Repeat("é", 2000)))
	client.flush()
	w.run(ms)
	if got := wantFault(t, server.Err(), fault.Closed); got.Detail != " "+strings.Repeat("é", 383) {
		t.Errorf("the server got %q", got.Detail)
	}
}

func TestAnIdleConnectionCostsOnePacketASecondAndKnowsItsRoundTrip(t *testing.T) {
	w, client, server := settled(t, "rtt=80ms")
	w.run(time.Minute)
	for _, e := range []*end{client, server} {
		if s := e.Stats(); e.Err() != nil || s.PacketsSent > 62 || e.wakeUps > 62 || (s.RTT-80*ms).Abs() > ms {
			t.Errorf("after a minute: error %v, %d wake-ups, %+v", e.Err(), e.wakeUps, s)
		}
	}
}

func TestStreamsAreCurrentSoonAfterTwelveSecondsOfNothing(t *testing.T) {
	w, client, server := settled(t, "rtt=100ms")
	client.stream(50)
	server.stream(900)
	w.run(time.Second)
	w.tap = loseAll
	server.write(make([]byte, 100_000))
	w.run(12 * time.Second)
	w.tap = nil
	back := w.now
	w.await("both ends to catch up", 2*time.Second, func() bool {
		return client.newest > back && server.newest > back && len(client.ordered) == 100_000
	})
}

func TestStreamsLiveThroughTheRecordedCellStall(t *testing.T) {
	link := must(netsim.Parse(sharedLink(t, "cell_verizon_driving_ping.csv")))
	w, probe := newWorldOn(t, link, 1), link.Down(2)
	client, server := w.connect()
	client.stream(50)
	server.stream(300)
	stalledAt, worst := w.now, time.Duration(0)
	w.every(100*ms, func() {
		if at := probe.Send(w.now, 100); len(at) == 0 || at[0]-w.now > 250*ms {
			stalledAt = w.now
		}
		age := w.now - min(client.newest, server.newest)
		if worst = max(worst, age); w.now-stalledAt > 2*time.Second && age > 500*ms {
			t.Fatalf("at %v, 2 s after a stall, the newest value is %v old", w.now, age)
		}
	})
	w.run(7 * time.Minute)
	if client.Err() != nil || server.Err() != nil || worst < 4*time.Second {
		t.Errorf("errors %v and %v, with a longest stall of %v", client.Err(), server.Err(), worst)
	}
}
