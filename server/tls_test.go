package server_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/info"
	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/pump"
	"github.com/tandem/tandem/internal/testca"
	"github.com/tandem/tandem/server"
)

func overTLS(handler http.Handler) *httptest.Server {
	s := httptest.NewUnstartedServer(handler)
	s.TLS = testca.Loopback()
	s.StartTLS()
	return s
}

func joinOver(t *testing.T, address, transport string) (*tandem.Client, *tandem.Room) {
	t.Helper()
	client, room, err := join(t, address, nil, "arena")
	if err != nil || client.Stats().Transport != transport {
		t.Fatalf("%s came over %q: %v", address, client.Stats().Transport, err)
	}
	return client, room
}

// holdSilent opens a connection that says no more than this.
func holdSilent(t *testing.T, srv *server.Server, start string) net.Conn {
	conn, err := net.Dial("tcp", srv.Addr())
	if err == nil {
		t.Cleanup(func() { conn.Close() })
		_, err = conn.Write([]byte(start))
	}
	if err != nil {
		t.Fatal(err)
	}
	return conn
}

func TestOnePortSpeaksTLSAndPlainBesideSlowClients(t *testing.T) {
	testca.Trust(t)
	srv := listening(t, server.Options{TLS: testca.Loopback()})
	for _, start := range []string{"", "\x16", "G"} {
		holdSilent(t, srv, start)
	}
	for _, scheme := range []string{"http://", "https://"} {
		if body, err := info.Get(patience(t), scheme+srv.Addr()+"/healthz"); err != nil {
			t.Errorf("%s gives %q, %v", scheme, body, err)
		}
	}
	for scheme, transport := range map[string]string{"https://": "udp", "wss://": "websocket", "ws://": "websocket", "": "udp"} {
		_, room := joinOver(t, scheme+srv.Addr(), transport)
		echo(t, room)
	}
	joinOver(t, "ws://"+srv.Addr()+"#"+srv.Key(), "websocket")
}

func TestARequestPastTheLimitOfConnectionsPushesOutASilentOne(t *testing.T) {
	if testing.Short() {
		t.Skip("it opens over a thousand sockets")
	}
	srv := listening(t, server.Options{TLS: testca.Loopback()})
	// The silent lose their places after 5 s.
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Second)
	defer cancel()
	first := holdSilent(t, srv, "")
	for range 1023 {
		holdSilent(t, srv, "")
	}
	if _, err := info.Get(ctx, "http://"+srv.Addr()+"/healthz"); err != nil {
		t.Error(err)
	}
	deadline, _ := ctx.Deadline()
	_ = first.SetReadDeadline(deadline)
	if _, err := first.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the oldest silent connection kept its place")
	}
}

// A breakable is the real network, with a hold on its one client.
type breakable struct {
	plug.IsNetwork
	client *pump.Pump
}

func (b *breakable) Open(p *pump.Pump) pump.Wire {
	b.client = p
	return pump.Sockets{}.Open(p)
}

func TestO3ListJoinAndResumeWorkUnderATLSProxysPrefix(t *testing.T) {
	testca.Trust(t)
	t.Parallel()
	site := newGateway(t, listening(t, server.Options{}), "/games/rt", overTLS).Listener.Addr().String()
	var players sync.WaitGroup
	for scheme, transport := range map[string]string{"https://": "udp", "wss://": "websocket"} {
		for _, prefix := range []string{"/games/rt", "/games/rt/"} {
			network := new(breakable)
			client, room, err := join(t, scheme+site+prefix, network, "arena")
			if err != nil {
				t.Fatal(err)
			}
			players.Go(func() {
				network.client.Drop()
				if page, err := client.List(tandem.ListOptions{}).Wait(patience(t)); err != nil || len(page.Rooms) != 1 {
					t.Errorf("the list is %+v, %v", page, err)
				}
				if client.Room() != room || client.Stats().Transport != transport {
					t.Errorf("%s resumed over %s, in %v", scheme, client.Stats().Transport, client.Room())
				}
			})
		}
		if _, _, err := join(t, scheme+site+"/elsewhere", nil, "arena"); !errors.Is(err, tandem.ErrUnreachable) || !strings.Contains(err.Error(), "HTTP 404") {
			t.Errorf("a wrong prefix gives %v", err)
		}
	}
	players.Wait()
}

// A portForward carries one client's UDP, until it is blocked.
type portForward struct {
	*net.UDPConn
	blocked atomic.Bool
	carried atomic.Int64
}

func newPortForward(t *testing.T) *portForward {
	conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return &portForward{UDPConn: conn}
}

func (f *portForward) carry(inside netip.AddrPort) {
	var client netip.AddrPort
	for packet := make([]byte, 2048); ; {
		n, from, err := f.ReadFromUDPAddrPort(packet)
		if err != nil {
			return
		}
		to := client
		if from != inside {
			client, to = from, inside
		}
		if !f.blocked.Load() {
			f.carried.Add(1)
			_, _ = f.WriteToUDPAddrPort(packet[:n], to)
		}
	}
}

func TestO4BehindAPortForwardOnlyThePublicAddressIsToldAndWebSocketTakesOver(t *testing.T) {
	testca.Trust(t)
	t.Parallel()
	forward := newPortForward(t)
	srv := listening(t, server.Options{PublicAddress: forward.LocalAddr().String(), Region: "eu"})
	go forward.carry(netip.MustParseAddrPort(srv.Addr()))
	g := newGateway(t, srv, "", overTLS)

	var told map[string]any
	body, err := info.Get(patience(t), g.URL+"/info")
	want := fmt.Sprintf("map[key:%s protocol:1 region:eu udp:%s version:1]", srv.Key(), forward.LocalAddr())
	if err := errors.Join(err, json.Unmarshal(body, &told)); err != nil || fmt.Sprint(told) != want {
		t.Errorf("it tells %s, %v", body, err)
	}
	client, room := joinOver(t, g.URL, "udp")
	if forward.blocked.Store(true); forward.carried.Load() == 0 {
		t.Error("the client went past the port forward")
	}
	if echo(t, room); client.Stats().Transport != "websocket" {
		t.Errorf("with UDP blocked it is on %s", client.Stats().Transport)
	}
}

func TestAStrangerAtThePublicAddressIsPassedOverForTLS(t *testing.T) {
	testca.Trust(t)
	stranger := listening(t, server.Options{})
	srv := listening(t, server.Options{PublicAddress: stranger.Addr(), TLS: testca.Loopback()})
	if joinOver(t, "https://"+srv.Addr(), "websocket"); stranger.Stats().Rooms != 0 || srv.Stats().Rooms != 1 {
		t.Error("the room is on the wrong server")
	}
}

// crowdThroughAProxy returns the addresses that the server took its players to have.
func crowdThroughAProxy(t *testing.T, players int, trusted string) map[netip.Addr]bool {
	var mu sync.Mutex
	seen := map[netip.Addr]bool{}
	srv := listening(t, server.Options{TrustedProxies: []string{trusted}, Hooks: server.Hooks{
		Login: func(_ context.Context, v server.Visitor, a server.Account) (server.Account, error) {
			mu.Lock()
			defer mu.Unlock()
			seen[v.From] = true
			return a, nil
		}}})
	// All really come from loopback, so the path tells the proxy where each is meant to be.
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(&url.URL{Scheme: "http", Host: srv.Addr()})
		r.Out.Header.Set("X-Forwarded-For", "203.0.113.9, "+strings.Split(r.In.URL.Path, "/")[1])
	}})
	t.Cleanup(proxy.Close)
	var crowd sync.WaitGroup
	for i := range players {
		crowd.Go(func() {
			address := fmt.Sprintf("ws://%s/198.18.%d.%d", proxy.Listener.Addr(), i/200, i%200)
			if _, _, err := join(t, address, nil, fmt.Sprint("room", i/8)); err != nil {
				t.Error(err)
			}
		})
	}
	crowd.Wait()
	if got := srv.Stats().Sessions; got != players {
		t.Errorf("%d of %d are in", got, players)
	}
	return seen
}

func TestFourHundredPlayersGetInThroughOneTrustedProxy(t *testing.T) {
	if testing.Short() {
		t.Skip("it opens over a thousand sockets")
	}
	if seen := crowdThroughAProxy(t, 400, "127.0.0.1"); len(seen) != 400 {
		t.Errorf("they had %d addresses", len(seen))
	}
}

func TestForwardedAddressesFromAnybodyElseAreIgnored(t *testing.T) {
	if seen := fmt.Sprint(crowdThroughAProxy(t, 3, "10.0.0.0/8")); seen != "map[127.0.0.1:true]" {
		t.Errorf("they had the addresses %s", seen)
	}
}
