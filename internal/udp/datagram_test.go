package udp

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/lane"
)

func TestDatagramsOfEverySizeArrive(t *testing.T) {
	w, client, server := settled(t, "rtt=50ms,jitter=20ms,dup=20%")
	for i, size := range []int{0, 1, 999, 1000, 1001, 1150, 1171, 1172, 1173, 2000, 2001, 16 << 10, lane.MaxDatagram} {
		payload := randomBytes(uint64(size), size)
		client.SendDatagram(w.now, payload)
		client.publish(50)
		w.run(400 * ms)
		if len(server.datagrams) != i+1 || !bytes.Equal(server.datagrams[i], payload) {
			t.Fatalf("a datagram of %d bytes did not arrive once and whole", size)
		}
	}
	if client.SendDatagram(w.now, make([]byte, lane.MaxDatagram+1)); client.Stats().DatagramsDropped != 1 {
		t.Error("an oversized datagram was not dropped")
	}
}

func TestOnALossyLinkADatagramArrivesWholeOrNotAtAll(t *testing.T) {
	w, client, server := settled(t, "rtt=50ms,jitter=20ms,loss=10%,dup=10%")
	for i := range 200 {
		server.SendDatagram(w.now, bytes.Repeat([]byte{byte(i)}, 4500))
		server.flush()
		w.run(beat)
	}
	w.run(5 * time.Second)
	seen := map[byte]bool{}
	for _, d := range client.datagrams {
		if seen[d[0]] || !bytes.Equal(d, bytes.Repeat(d[:1], 4500)) {
			t.Fatalf("datagram %d came twice or damaged", d[0])
		}
		seen[d[0]] = true
	}
	if len(seen) < 100 || len(seen) > 140 || client.reassembly.partial != nil {
		t.Errorf("%d of 200 arrived, and %d parts are still held", len(seen), len(client.reassembly.partial))
	}
}

func TestRule9StaleDatagramsAreDroppedAndCounted(t *testing.T) {
	w, client, server := settled(t, "rtt=50ms,rate=1mbit")
	for range 1000 {
		server.SendDatagram(w.now, make([]byte, 1000))
	}
	if server.flush(); server.Conn.datagrams.bytes > datagramQueueBytes {
		t.Errorf("the queue holds %d bytes", server.Conn.datagrams.bytes)
	}
	w.run(600 * ms)
	if arrived, dropped := len(client.datagrams), int(server.Stats().DatagramsDropped); arrived+dropped != 1000 || arrived < 20 {
		t.Errorf("%d arrived and %d were dropped", arrived, dropped)
	}
}

func TestRule10FragmentsThatPromiseMuchTakeLittle(t *testing.T) {
	var r reassembly
	for serial := range uint32(1000) {
		r.add(0, fragment{serial: serial, index: maxFragments - 1, count: maxFragments, payload: []byte{1}})
	}
	if len(r.partial) != reassemblyDatagrams || r.bytes != reassemblyDatagrams {
		t.Errorf("%d datagrams hold %d bytes", len(r.partial), r.bytes)
	}
	for i := range 5000 {
		r.add(0, fragment{serial: uint32(i / 60), index: uint8(i % 60), count: maxFragments, payload: make([]byte, fragmentSize)})
		if r.bytes > reassemblyBytes {
			t.Fatalf("%d bytes are held", r.bytes)
		}
	}
}

func TestRule9NoKindOfDataStarvesAnother(t *testing.T) {
	w, client, server := settled(t, "rtt=40ms,rate=2mbit")
	server.saturates = true
	server.Write(make([]byte, 4*mib))
	w.every(10*ms, func() {
		server.SendDatagram(w.now, make([]byte, 3000))
		server.publish(900)
	})
	w.run(10 * time.Second)
	shares := []int{900 * len(client.delays), 3000 * len(client.datagrams), len(client.ordered)}
	if slices.Min(shares) < 400_000 {
		t.Errorf("of 2.5 MB, fresh data, datagrams and ordered bytes got %v", shares)
	}
}
