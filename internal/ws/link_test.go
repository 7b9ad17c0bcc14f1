package ws

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/fault"
)

const ms = time.Millisecond

func TestBothLanesCarryTheirDataInBothSubprotocols(t *testing.T) {
	for _, encrypt := range []bool{false, true} {
		w, data := newWorld(t, encrypt, 40*ms, 0), randomBytes(3<<20)
		w.client.Write(data[:5])
		w.client.Write(data[5:])
		w.server.SendDatagram(0, data[:maxPayload])
		w.server.SendDatagram(0, nil)
		w.server.SendDatagram(0, data[:maxPayload+1])
		w.run(2 * time.Second)
		if !bytes.Equal(w.server.read, data) || w.client.Unacked() != 0 {
			t.Errorf("%d of %d bytes came, and %d are unacknowledged", len(w.server.read), len(data), w.client.Unacked())
		}
		if got := w.client.datagrams; len(got) != 2 || !bytes.Equal(got[0], data[:maxPayload]) || w.server.Stats().DatagramsDropped != 1 {
			t.Errorf("%d datagrams came, and the sender counts %+v", len(got), w.server.Stats())
		}
		sent, received := w.client.Stats(), w.server.Stats()
		if (sent.RTT-40*ms).Abs() > ms || sent.BytesSent != received.BytesReceived || sent.BytesSent < 3<<20 {
			t.Errorf("the sender counts %+v, and the receiver %+v", sent, received)
		}
	}
}

func TestAFlushIsOneBatch(t *testing.T) {
	w := newWorld(t, true, 40*ms, 0)
	w.client.Write([]byte("one"))
	w.client.Write([]byte("two"))
	w.client.SendDatagram(0, []byte("three"))
	w.run(30 * ms)
	if w.client.batches != 1 || string(w.server.read) != "onetwo" || len(w.server.datagrams) != 1 {
		t.Errorf("%d batches carried %q and %q", w.client.batches, w.server.read, w.server.datagrams)
	}
}

func TestAReceiverThatDoesNotReadStopsOrderedDataAndNothingElse(t *testing.T) {
	w, data := newWorld(t, false, 40*ms, 0), randomBytes(4<<20)
	w.client.deaf = true
	w.server.Write(data)
	w.server.stream(32, 50*ms)
	w.run(time.Minute)
	if w.client.Readable() != orderedWindow || len(w.client.ages) < 1190 || w.server.Err() != nil || w.now-w.server.HeardAt() > time.Second {
		t.Fatalf("%d bytes wait, %d values came, and the sender's error is %v", w.client.Readable(), len(w.client.ages), w.server.Err())
	}
	w.client.deaf = false
	if w.run(time.Second); !bytes.Equal(w.client.read, data) {
		t.Errorf("%d of %d bytes came", len(w.client.read), len(data))
	}
}

func TestATransferUsesThePipeAndLeavesStreamsFresh(t *testing.T) {
	for _, rate := range []int{100_000, 1_000_000} {
		w := newWorld(t, false, 60*ms, rate)
		w.server.Write(randomBytes(20 * rate))
		w.server.stream(200, 50*ms)
		w.run(10 * time.Second)
		ages := slices.Sorted(slices.Values(w.client.ages))
		if len(w.client.read) < 8*rate || len(ages) < 170 || ages[len(ages)*9/10] > 130*ms {
			t.Errorf("at %d B/s, %d bytes and %d values came, a tenth of them older than %v", rate, len(w.client.read), len(ages), ages[len(ages)*9/10])
		}
	}
}

func TestAStreamFasterThanThePipeSkipsValuesAndLetsOrderedDataThrough(t *testing.T) {
	w := newWorld(t, false, 60*ms, 50_000)
	w.server.stream(900, 2*ms)
	w.run(10 * time.Second)
	w.server.Write(randomBytes(50_000))
	w.run(10 * time.Second)
	if last := w.client.ages[len(w.client.ages)-1]; last > 300*ms || len(w.client.read) != 50_000 {
		t.Errorf("the last value was %v old, and %d ordered bytes came", last, len(w.client.read))
	}
}

func TestAStalledPipeIsGivenNoStaleData(t *testing.T) {
	w := newWorld(t, false, 40*ms, 0)
	w.server.stream(32, 50*ms)
	w.run(time.Second)
	w.client.ages, w.server.freeAt = nil, w.now+10*time.Second
	w.run(5 * time.Second)
	w.server.SendDatagram(w.now, make([]byte, 8))
	w.run(6 * time.Second)
	stale := slices.DeleteFunc(slices.Clone(w.client.ages), func(age time.Duration) bool { return age < time.Second })
	if len(stale) > 10 || len(w.client.ages)-len(stale) < 18 || w.server.Stats().DatagramsDropped != 1 {
		t.Errorf("%d of %d values were stale, and the sender counts %+v", len(stale), len(w.client.ages), w.server.Stats())
	}
}

func TestTheWindowOpensAgainOnAPathThatBecameLonger(t *testing.T) {
	w := newWorld(t, false, 20*ms, 0)
	w.run(3 * time.Second)
	w.delay = 100 * ms
	w.server.Write(randomBytes(2 << 20))
	if w.run(8 * time.Second); len(w.client.read) != 2<<20 {
		t.Errorf("only %d bytes came", len(w.client.read))
	}
}

func TestAQuietLinkLivesAndASilentOneTimesOut(t *testing.T) {
	w := newWorld(t, true, 40*ms, 0)
	w.run(time.Minute)
	w.server.mute = true
	if w.run(13 * time.Second); w.client.Err() != nil {
		t.Fatal(w.client.Err())
	}
	if w.run(3 * time.Second); !errors.Is(w.client.Err(), fault.Unreachable) {
		t.Errorf("the error is %v", w.client.Err())
	}
}

func TestCloseCarriesItsReasonBehindWhatWasSent(t *testing.T) {
	w := newWorld(t, true, 40*ms, 0)
	reason := &fault.Error{Code: fault.LimitReached, Detail: "too many", Limit: "sessions"}
	w.server.Write([]byte("last words"))
	w.server.flush()
	w.server.Close(reason)
	w.run(time.Second)
	if got := fault.From(w.client.Err(), ""); *got != *reason || string(w.client.read) != "last words" {
		t.Errorf("the client read %q and has the error %+v", w.client.read, got)
	}
}

func TestABrokenPipeAndAChangedMessageAreUnreachable(t *testing.T) {
	w := newWorld(t, true, 40*ms, 0)
	w.client.Broken(io.EOF)
	w.server.Receive(make([]byte, 20))
	w.run(ms)
	if !errors.Is(w.client.Err(), fault.Unreachable) || !errors.Is(w.server.Err(), fault.Unreachable) {
		t.Errorf("the errors are %v and %v", w.client.Err(), w.server.Err())
	}
}

func TestABreachEndsBothEndsWithAProtocolError(t *testing.T) {
	for name, messages := range map[string][][]byte{
		"empty":             {{}},
		"short ack":         {{kindAck, 0}},
		"ack of the unsent": {{kindAck, 9, 0, 0}},
		"credit for unsent": {{kindAck, 0, 9, 0}},
		"short close":       {{kindClose, 5}},
		"past its credit":   slices.Repeat([][]byte{make([]byte, MaxMessage)}, 17),
	} {
		w := newWorld(t, false, 40*ms, 0)
		for _, message := range messages {
			w.server.Receive(message)
		}
		if w.run(time.Second); !errors.Is(w.server.Err(), fault.Protocol) || !errors.Is(w.client.Err(), fault.Protocol) {
			t.Errorf("%s: the errors are %v and %v", name, w.server.Err(), w.client.Err())
		}
	}
}

func TestAFloodOfDatagramsPausesTheReaderAndLosesNone(t *testing.T) {
	w, count := newWorld(t, false, 40*ms, 0), 1
	for message := append([]byte{kindDatagram}, make([]byte, 1022)...); !w.server.Receive(message); {
		count++
	}
	if w.run(ms); count != datagramQueueBytes/1024 || len(w.server.datagrams) != count || w.server.Receive([]byte{kindPing}) {
		t.Errorf("the reader paused after %d datagrams, and %d were handed over", count, len(w.server.datagrams))
	}
}

func TestAPeerThatNeverAcknowledgesCostsBoundedMemory(t *testing.T) {
	w := newWorld(t, false, 0, 0)
	w.client.mute = true
	for range 2 * maxTracked {
		w.server.Receive([]byte{kindPing})
		w.run(time.Second)
	}
	if len(w.server.flight.messages) != maxTracked || w.server.Err() != nil {
		t.Errorf("%d messages are tracked, and the error is %v", len(w.server.flight.messages), w.server.Err())
	}
}

func FuzzMessages(f *testing.F) {
	f.Add([]byte("\x00abc|\x01def|\x02|\x03\x01\x05\x00|\x07|\x04\x01a\x01b\x00"))
	f.Fuzz(func(t *testing.T, input []byte) {
		w := newWorld(t, false, 0, 0)
		w.client.mute = true
		w.server.Write(make([]byte, 40_000))
		for message := range bytes.SplitSeq(input[:min(len(input), 4096)], []byte("|")) {
			w.server.Receive(message)
			w.run(10 * ms)
		}
		if l := w.server; l.Unacked() < l.Unsent() || l.Unsent() < 0 || l.flight.bytes < 0 || l.Stats().RTT < 0 {
			t.Errorf("%d bytes are unacknowledged, %d unsent and %d in flight", l.Unacked(), l.Unsent(), l.flight.bytes)
		}
	})
}

func TestOrderedBytesThatComeJustBeforeAFlushAskForAnother(t *testing.T) {
	w := newWorld(t, false, 40*ms, 0)
	w.server.Receive(make([]byte, 2*ackBytes))
	if first, second := w.server.Flush(ms, w.server, nil), w.server.Flush(ms, w.server, nil); first != ms || second == ms {
		t.Errorf("the deadlines are %v and %v", first, second)
	}
}
