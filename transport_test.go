package tandem_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/tandemtest"
)

func (w world) joinOverWebSocket(link string) (*tandemtest.Client, *tandem.Room) {
	w.t.Helper()
	client := w.ConnectOver(link, tandem.Options{Transport: tandem.WebSocketOnly})
	return client, result(w.t, client.JoinOrCreate("arena", usual))
}

func TestAClientFallsBackWithinTwoSeconds(t *testing.T) {
	onLinks(t, 3, []string{"perfect", "wifi", "rtt=200ms"}, func(t *testing.T, w world) {
		client := w.Connect(tandem.Options{})
		client.BlockUDP(true)
		same(t, "connected in time", w.Until(2*time.Second, client.Connected), true)
		same(t, "transport", client.Stats().Transport, "websocket")
	})
}

func TestAClientKeepsToTheTransportThatItIsGiven(t *testing.T) {
	w := newWorld(t)
	client := w.Connect(tandem.Options{Transport: tandem.UDPOnly})
	client.BlockUDP(true)
	is(t, failure(client.QuickJoin(usual)), tandem.ErrUnreachable)
	client, _ = w.joinOverWebSocket("lan")
	same(t, "transport", client.Stats().Transport, "websocket")
	same(t, "the best transport", w.connect("Ada").Stats().Transport, "udp")
}

func TestAServerThatIsNotThereIsReportedInFiveSeconds(t *testing.T) {
	for _, transport := range []tandem.Transport{tandem.BestTransport, tandem.UDPOnly, tandem.WebSocketOnly} {
		w := newWorld(t)
		err := failure(w.ConnectOver("loss=100%", tandem.Options{Transport: transport}).QuickJoin(usual))
		if is(t, err, tandem.ErrUnreachable); w.Now() > 5100*time.Millisecond || !strings.Contains(err.Error(), "no answer") {
			t.Errorf("transport %d: after %v: %v", transport, w.Now(), err)
		}
	}
}

func TestASessionMovesToWebSocketAndBackWithNothingLostOrDoubled(t *testing.T) {
	onLinks(t, 3, []string{"perfect", "wifi", "mobile"}, func(t *testing.T, w world) {
		ada, bo, _ := w.trio()
		dog := result(t, bo.Spawn("dog", tandem.SpawnOptions{}))
		var sent, toAda, toBo []string
		chat.Handle(ada.Room, func(_ tandem.Peer, line string) { toAda = append(toAda, line) })
		chat.Handle(bo.Room, func(_ tandem.Peer, line string) { toBo = append(toBo, line) })
		seen := 0
		spot.Handle(ada.Room, func(_ tandem.Object, v int) { seen = v })
		bo.client.OnFrame(func() {
			sent = append(sent, strconv.Itoa(len(sent)))
			chat.Send(bo.Room, tandem.Others, sent[len(sent)-1])
			chat.Send(ada.Room, tandem.Others, sent[len(sent)-1])
			_ = spot.Set(dog, len(sent))
		})
		w.Run(time.Second)
		bo.client.BlockUDP(true)
		w.Run(8 * time.Second)
		same(t, "transport while UDP is blocked", bo.client.Stats().Transport, "websocket")
		same(t, "Ada is up to date", len(sent)-len(toAda) < 60 && len(sent)-seen < 60, true)
		bo.client.BlockUDP(false)
		bo.client.ChangeAddress()
		w.Run(8 * time.Second)
		same(t, "transport on the next network", bo.client.Stats().Transport, "udp")
		bo.client.OnFrame(nil)
		w.settle()
		same(t, "what Ada got", toAda, sent)
		same(t, "what Bo got", toBo, sent)
		same(t, "the stream's last value", seen, len(sent))
		for _, e := range append(ada.events, bo.events...) {
			switch e.(type) {
			case tandem.Reset, tandem.PeerLeft:
				t.Errorf("somebody saw %T", e)
			}
		}
	})
}

func TestAWebSocketPeerThatStopsReadingHurtsOnlyItself(t *testing.T) {
	w := newWorld(t)
	_, ada := w.joinOverWebSocket("rtt=40ms")
	stuck, bo := w.joinOverWebSocket("rtt=40ms")
	_, cy := w.joinOverWebSocket("rtt=40ms")
	var sentAt []time.Duration
	var worst time.Duration
	got, resets := 0, 0
	blob.Handle(cy, func(tandem.Peer, []byte) {
		if got++; w.Now() > 3*time.Second {
			worst = max(worst, w.Now()-sentAt[got-1])
		}
	})
	tandem.On(bo, func(tandem.Reset) { resets++ })
	stuck.Stall(21 * time.Second)
	for range 400 {
		sentAt = append(sentAt, w.Now())
		blob.Send(ada, tandem.Others, make([]byte, 50_000))
		w.Run(50 * time.Millisecond)
	}
	w.settle()
	if got != 400 || worst > 100*time.Millisecond || resets != 1 || stuck.Err() != nil {
		t.Errorf("Cy got %d, the latest after %v; Bo had %d resets and the error %v", got, worst, resets, stuck.Err())
	}
}

func TestWebSocketsCountAgainstTheSessionLimit(t *testing.T) {
	w := worldWith(t, map[string]int{"sessions": 1})
	first, _ := w.joinOverWebSocket("lan")
	passes(t, failure(w.Connect(tandem.Options{Transport: tandem.WebSocketOnly}).QuickJoin(usual)), "sessions", 1)
	first.Close()
	w.Run(time.Second)
	w.joinOverWebSocket("lan")
}

func TestARunOverALossyWebSocketReplaysFromItsSeed(t *testing.T) {
	run := func() string {
		w := newWorld(t)
		_, room := w.joinOverWebSocket("rtt=100ms,jitter=20ms,loss=10%")
		succeeds(t, blob.Send(room, tandem.All, make([]byte, 200_000)))
		return fmt.Sprint(w.Now(), w.Digest())
	}
	same(t, "the second run", run(), run())
}
