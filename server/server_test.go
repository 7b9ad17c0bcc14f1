package server_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/server"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var position = tandem.Stream[int]("dog")

func start(t *testing.T, options server.Options) *server.Server {
	t.Helper()
	srv, err := server.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(srv.Close)
	return srv
}

func patience(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func join(t *testing.T, address string, network tandem.Network, name string) (*tandem.Client, *tandem.Room, error) {
	client := tandem.Connect(address, tandem.Options{Network: network})
	t.Cleanup(client.Close)
	room, err := client.JoinOrCreate(name, tandem.RoomOptions{}).Wait(patience(t))
	return client, room, err
}

func pollUntil(t *testing.T, client *tandem.Client, done func() bool) bool {
	ctx := patience(t)
	for client.Poll(); !done(); client.Poll() {
		select {
		case <-client.Ready():
		case <-ctx.Done():
			t.Error("nothing came for a minute")
			return false
		}
	}
	return true
}

// play has a peer stream a value, and waits for those of all the others.
func play(t *testing.T, address string, network tandem.Network, name string, peers int) {
	client, room, err := join(t, address, network, name)
	if err != nil {
		t.Error(err)
		return
	}
	dog, err := room.Spawn("dog", tandem.SpawnOptions{}).Wait(patience(t))
	if err := errors.Join(err, position.Set(dog, int(dog.ID()))); err != nil {
		t.Error(err)
		return
	}
	pollUntil(t, client, func() bool {
		seen := 0
		for object := range room.Objects() {
			if at, _ := position.Get(object); at == int(object.ID()) {
				seen++
			}
		}
		return seen == peers
	})
}

func TestPeersMeetOverEveryKindOfAddress(t *testing.T) {
	ipv6, err := net.ListenPacket("udp6", "[::1]:0")
	if err == nil {
		ipv6.Close()
	}
	for _, c := range []struct{ listen, first, second string }{
		{"127.0.0.1:0", "127.0.0.1", "localhost"},
		{"[::1]:0", "[::1]", "[::1]"},
		{"127.0.0.1:0", "127.0.0.1", "in process"},
		{"", "in process", "in process"},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			if err != nil && c.first == "[::1]" {
				t.Skip("this machine has no IPv6 loopback")
			}
			srv := start(t, server.Options{Listen: c.listen})
			_, port, _ := net.SplitHostPort(srv.Addr())
			var peers sync.WaitGroup
			for _, host := range []string{c.first, c.second} {
				if host == "in process" {
					peers.Go(func() { play(t, "", srv.Network(), "park", 2) })
				} else {
					peers.Go(func() { play(t, host+":"+port+"#"+srv.Key(), nil, "park", 2) })
				}
			}
			peers.Wait()
		})
	}
}

func TestManyRoomsFillAtOnceAcrossLoops(t *testing.T) {
	const rooms, size = 12, 8
	srv := start(t, server.Options{Listen: "127.0.0.1:0", Loops: 4})
	var peers sync.WaitGroup
	for i := range rooms * size {
		peers.Go(func() { play(t, srv.Addr(), nil, fmt.Sprint("room ", i%rooms), size) })
	}
	peers.Wait()
	if stats := srv.Stats(); stats.Rooms != rooms || stats.Sessions != rooms*size {
		t.Errorf("the server has %+v", stats)
	}
}

func TestClosingTheServerTellsItsClients(t *testing.T) {
	srv := start(t, server.Options{Listen: "127.0.0.1:0"})
	for _, network := range []tandem.Network{nil, srv.Network()} {
		client, room, err := join(t, srv.Addr(), network, "park")
		if err != nil {
			t.Fatal(err)
		}
		defer func() {
			srv.Close()
			if pollUntil(t, client, func() bool { return room.Err() != nil }); !errors.Is(room.Err(), tandem.ErrClosed) {
				t.Errorf("the room ended with %v", room.Err())
			}
		}()
	}
}

func TestHealthIsServedOnTheSamePort(t *testing.T) {
	srv := start(t, server.Options{Listen: "127.0.0.1:0"})
	defer http.DefaultClient.CloseIdleConnections()
	response, err := http.Get("http://" + srv.Addr() + "/healthz")
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatal(response, err)
	}
	response.Body.Close()
}

func TestAWrongPinAndABadAddressFailClearly(t *testing.T) {
	srv, other := start(t, server.Options{Listen: "127.0.0.1:0"}), start(t, server.Options{})
	for address, want := range map[string]tandem.Code{
		srv.Addr() + "#" + other.Key(): tandem.ErrWrongKey,
		srv.Addr() + "#short":          tandem.ErrBadRequest,
		"localhost:99999":              tandem.ErrBadRequest,
		"http://localhost":             tandem.ErrBadRequest,
	} {
		if _, _, err := join(t, address, nil, "park"); !errors.Is(err, want) {
			t.Errorf("%s gave %v, not %v", address, err, want)
		}
	}
}

func TestBadOptionsFailWithTheirCause(t *testing.T) {
	busy := start(t, server.Options{Listen: "127.0.0.1:0"})
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for cause, options := range map[string]server.Options{
		"in use":       {Listen: busy.Addr()},
		"host:port":    {Listen: "7777"},
		"data folder":  {Listen: "127.0.0.1:0", Data: file},
		"room_dogs":    {Limits: map[string]int{"room_dogs": 1}},
		"stream_bytes": {Limits: map[string]int{"stream_bytes": 5000}},
		"loops":        {Loops: -1},
	} {
		if _, err := server.Start(options); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("the error %v does not say %q", err, cause)
		}
	}
}

func TestTheKeyOutlivesARestartAndAnEditor(t *testing.T) {
	options := server.Options{Data: filepath.Join(t.TempDir(), "new", "folder")}
	key := start(t, options).Key()
	path := filepath.Join(options.Data, "server.key")
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rewrite := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	rewrite("\ufeff" + strings.ReplaceAll(string(text), "\n", "\r\n"))
	if again := start(t, options).Key(); again != key {
		t.Errorf("the key went from %s to %s", key, again)
	}
	for broken, cause := range map[string]string{"": "not a server key", strings.Replace(string(text), " 1", " 2", 1): "upgrade"} {
		rewrite(broken)
		_, err := server.Start(options)
		if kept, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), cause) || string(kept) != broken {
			t.Errorf("the file %q gave %v, and now holds %q", broken, err, kept)
		}
	}
}
