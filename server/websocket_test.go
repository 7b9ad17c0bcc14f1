package server_test

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/ws"
	"github.com/tandem/tandem/server"
)

var parcel = tandem.Message[[]byte]("parcel")

func listening(t *testing.T, options server.Options) *server.Server {
	options.Listen, options.Loops = "127.0.0.1:0", 3
	return start(t, options)
}

// A gateway forwards only TCP, and only what is under its prefix.
type gateway struct {
	*httptest.Server
	mu   sync.Mutex
	cuts []func()
}

func newGateway(t *testing.T, srv *server.Server, prefix string, serve func(http.Handler) *httptest.Server) *gateway {
	g, proxy := new(gateway), httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: srv.Addr()})
	proxy.ModifyResponse = func(r *http.Response) error {
		g.mu.Lock()
		defer g.mu.Unlock()
		body := r.Body
		g.cuts = append(g.cuts, func() { body.Close() })
		return nil
	}
	g.Server = serve(http.StripPrefix(prefix, proxy))
	t.Cleanup(g.Close)
	return g
}

func (g *gateway) cut() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, cut := range g.cuts {
		cut()
	}
}

// echo sends a large message to the whole room, and checks that it comes back once.
func echo(t *testing.T, room *tandem.Room) {
	t.Helper()
	sent, copies := bytes.Repeat([]byte("parcel"), 40_000), 0
	defer parcel.Handle(room, func(from tandem.Peer, got []byte) {
		if bytes.Equal(got, sent) {
			copies++
		}
	})()
	if err := parcel.Send(room, tandem.All, sent).Wait(patience(t)); err != nil || copies != 1 {
		t.Errorf("%d copies came back: %v", copies, err)
	}
}

// knock opens a bare WebSocket, as a page would.
func knock(t *testing.T, srv *server.Server, path, subprotocol, origin string) (*websocket.Conn, int) {
	t.Helper()
	options := &websocket.DialOptions{Subprotocols: []string{subprotocol}, HTTPHeader: http.Header{"Origin": {origin}}}
	defer http.DefaultClient.CloseIdleConnections()
	socket, response, err := websocket.Dial(patience(t), "ws://"+srv.Addr()+path, options)
	if response == nil {
		t.Fatal(err)
	}
	if socket != nil {
		t.Cleanup(func() { _ = socket.CloseNow() })
	}
	return socket, response.StatusCode
}

func next(t *testing.T, socket *websocket.Conn) string {
	t.Helper()
	_, message, err := socket.Read(patience(t))
	if err != nil {
		t.Fatal(err)
	}
	return string(message)
}

func TestEveryTransportMeetsInTheSameRooms(t *testing.T) {
	srv := listening(t, server.Options{})
	addresses := []string{srv.Addr(), "ws://" + srv.Addr(), "ws://" + srv.Addr() + "#" + srv.Key()}
	var peers sync.WaitGroup
	for _, room := range []string{"one", "two", "three"} {
		for _, address := range addresses {
			peers.Go(func() { play(t, address, nil, room, len(addresses)) })
		}
	}
	peers.Wait()
}

func TestAClientFallsBackWhenOnlyTCPIsForwarded(t *testing.T) {
	t.Parallel()
	srv := listening(t, server.Options{})
	g := newGateway(t, srv, "", httptest.NewServer)
	client, room, err := join(t, g.Listener.Addr().String()+"#"+srv.Key(), nil, "arena")
	if err != nil || client.Stats().Transport != "websocket" {
		t.Fatalf("it came over %q: %v", client.Stats().Transport, err)
	}
	echo(t, room)
	g.cut()
	echo(t, room)
}

func TestAWrongPinOverWebSocketIsRefused(t *testing.T) {
	srv, other := listening(t, server.Options{}), start(t, server.Options{})
	client := tandem.Connect(srv.Addr()+"#"+other.Key(), tandem.Options{Transport: tandem.WebSocketOnly})
	defer client.Close()
	if _, err := client.QuickJoin(tandem.RoomOptions{}).Wait(patience(t)); !errors.Is(err, tandem.ErrWrongKey) || client.Stats().BytesSent != 0 {
		t.Errorf("it sent %d bytes, and ended with %v", client.Stats().BytesSent, err)
	}
}

func TestOnlyAllowedOriginsAndPathsAreUpgraded(t *testing.T) {
	srv := listening(t, server.Options{Origins: []string{"https://game.example"}})
	for _, c := range []struct {
		path, origin string
		status       int
	}{
		{"/ws", "https://game.example", http.StatusSwitchingProtocols},
		{"/games/rt/ws/", "http://" + srv.Addr(), http.StatusSwitchingProtocols},
		{"/ws", "https://other.example", http.StatusForbidden},
		{"/news", "", http.StatusNotFound},
	} {
		if _, status := knock(t, srv, c.path, ws.Plain, c.origin); status != c.status {
			t.Errorf("%s from %q gets %d", c.path, c.origin, status)
		}
	}
	if _, err := server.Start(server.Options{Listen: "127.0.0.1:0", Origins: []string{"a b"}}); err == nil {
		t.Error("a server started with a malformed origin")
	}
}

func TestAPageIsToldWhatItDidWrong(t *testing.T) {
	srv := listening(t, server.Options{})
	newer, _ := knock(t, srv, "/ws", "tandem.v2.plain", "")
	if got := next(t, newer); !strings.HasPrefix(got, "\x04\x0ewrong_protocol") || newer.Subprotocol() != "tandem.v2.plain" {
		t.Errorf("another version gets %q", got)
	}
	for kind, size := range map[websocket.MessageType]int{websocket.MessageText: 1, websocket.MessageBinary: ws.MaxMessage + 1} {
		socket, _ := knock(t, srv, "/ws", ws.Plain, "")
		if err := socket.Write(patience(t), kind, make([]byte, size)); err != nil || next(t, socket) != "\x06" {
			t.Fatal("the link did not open:", err)
		}
		got := next(t, socket)
		for got == "\x02" {
			got = next(t, socket)
		}
		if !strings.HasPrefix(got, "\x04\x0eprotocol_error") {
			t.Errorf("%d bytes of %v get %q", size, kind, got)
		}
	}
}

func TestAClientWaitsItsTurnWhileTheServerIsBusy(t *testing.T) {
	t.Parallel()
	srv := listening(t, server.Options{Limits: map[string]int{"handshakes_per_second": 1}})
	for range 2 {
		if _, _, err := join(t, "ws://"+srv.Addr(), nil, "arena"); err != nil {
			t.Fatal(err)
		}
	}
}

func TestWebSocketsAreNotCappedAsRequestsAre(t *testing.T) {
	if testing.Short() {
		t.Skip("it opens over a thousand sockets")
	}
	srv := listening(t, server.Options{})
	_, room, err := join(t, "ws://"+srv.Addr(), nil, "arena")
	if err != nil {
		t.Fatal(err)
	}
	for range 1100 {
		knock(t, srv, "/ws", ws.Plain, "")
	}
	echo(t, room)
}

func TestClosingTellsTheOtherEndOfAWebSocket(t *testing.T) {
	srv := listening(t, server.Options{})
	stays, room, err := join(t, "ws://"+srv.Addr(), nil, "arena")
	leaves, _, other := join(t, "ws://"+srv.Addr(), nil, "arena")
	if err := errors.Join(err, other); err != nil {
		t.Fatal(err)
	}
	var first tandem.Event
	tandem.On(room, func(e tandem.Event) {
		switch e.(type) {
		case tandem.PeerAway, tandem.PeerLeft:
			first = e
		}
	})
	leaves.Close()
	pollUntil(t, stays, func() bool { return first != nil })
	if _, left := first.(tandem.PeerLeft); !left {
		t.Errorf("a client that closed is seen as %T", first)
	}
	srv.Close()
	if pollUntil(t, stays, func() bool { return stays.Err() != nil }); !errors.Is(stays.Err(), tandem.ErrClosed) || !strings.Contains(stays.Err().Error(), "shutting down") {
		t.Errorf("the client ended with %v", stays.Err())
	}
}
