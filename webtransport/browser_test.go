package webtransport_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/browsertest"
	"github.com/tandem/tandem/server"
	"github.com/tandem/tandem/webtransport"
)

// A stage is a browser, the player's pages and a server that has them too.
type stage struct {
	*browsertest.Browser
	pages http.Handler
	srv   *server.Server
}

// A visit is how a page is opened. By default it comes from the stage's server, and
// connects to it.
type visit struct {
	name, site, address string
	transport           tandem.Transport
	scripts             []string
}

func (s *stage) load(t *testing.T, v visit) *browsertest.Page {
	if v.site == "" {
		v.site, v.address = "http://"+s.srv.Addr(), s.srv.Addr()+v.address
	}
	query := url.Values{"name": {v.name}, "room": {roomOf(t)}, "address": {v.address}, "transport": {fmt.Sprint(v.transport)}}
	return s.Open(t, v.site+"/?"+query.Encode(), v.scripts...)
}

func (s *stage) join(t *testing.T, v visit, over string) *browsertest.Page {
	t.Helper()
	page := s.load(t, v)
	page.WaitFor("window.seen?.ready || window.seen?.error")
	expect(t, page, "seen.error ?? seen.transport", over)
	return page
}

func expect[T comparable](t *testing.T, page *browsertest.Page, expression string, want T) {
	t.Helper()
	var got T
	if page.Eval(expression, &got); got != want {
		t.Fatalf("%s is %v, want %v", expression, got, want)
	}
}

func (s *stage) refused(t *testing.T, v visit, reason string) {
	t.Helper()
	page := s.load(t, v)
	page.WaitFor("window.seen?.ready || window.seen?.error")
	var got string
	if page.Eval("seen.error", &got); !strings.Contains(got, reason) {
		t.Errorf("the error is %q, want one with %q", got, reason)
	}
}

var choices = map[string]tandem.Transport{"webtransport": tandem.WebTransportOnly, "websocket": tandem.WebSocketOnly}

func TestInABrowser(t *testing.T) {
	s := &stage{pages: browsertest.Program(t, "./testdata/player"), Browser: browsertest.Start(t)}
	s.srv = start(t, server.Options{Pages: s.pages})
	_, port, _ := strings.Cut(s.srv.Addr(), ":")
	elsewhere := httptest.NewServer(s.pages)
	defer elsewhere.Close()

	for over := range choices {
		t.Run("two pages and a native client play over "+over, func(t *testing.T) { s.play(t, over) })
		t.Run("a hidden tab keeps its seat over "+over, func(t *testing.T) { s.hide(t, over) })
		t.Run("a page resumes from "+over, func(t *testing.T) { s.resume(t, over) })
		t.Run("a wrong pin is refused over "+over, func(t *testing.T) {
			s.refused(t, visit{address: "#" + start(t, server.Options{}).Key(), transport: choices[over]}, "not the pinned key")
		})
	}
	t.Run("a page plays offline", func(t *testing.T) {
		page := s.join(t, visit{name: "ada", site: elsewhere.URL}, "udp")
		page.Eval("send(200000)", nil)
		page.WaitFor("seen.parcels.ada == 200000")
	})
	t.Run("a page from another origin plays", func(t *testing.T) {
		s.join(t, visit{site: elsewhere.URL, address: "localhost:" + port}, "webtransport")
	})
	t.Run("a page from an origin that is not allowed does not", func(t *testing.T) {
		strict := start(t, server.Options{Origins: []string{"https://game.example"}})
		s.refused(t, visit{site: elsewhere.URL, address: strict.Addr()}, "origin")
	})
	t.Run("a page behind a proxy's prefix plays", func(t *testing.T) {
		strict := start(t, server.Options{Origins: []string{"https://game.example"}, Pages: s.pages})
		proxy := httptest.NewServer(http.StripPrefix("/games", httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: strict.Addr()})))
		defer proxy.Close()
		s.join(t, visit{site: proxy.URL + "/games", address: "ws://" + proxy.Listener.Addr().String() + "/games"}, "webtransport")
	})
	t.Run("a page that is no secure context uses WebSocket", func(t *testing.T) {
		lan := browsertest.InsecureHost + ":" + port
		expect(t, s.join(t, visit{site: "http://" + lan, address: lan}, "websocket"), "isSecureContext", false)
		s.refused(t, visit{site: "http://" + lan, address: lan, transport: tandem.WebTransportOnly}, "a page from https://")
	})
	t.Run("a server without WebTransport is reached over WebSocket", func(t *testing.T) {
		plain, err := server.Start(server.Options{Listen: "127.0.0.1:0"})
		if err != nil {
			t.Fatal(err)
		}
		defer plain.Close()
		quiet(t, s.join(t, visit{site: elsewhere.URL, address: plain.Addr()}, "websocket"))
	})
	t.Run("a page falls back when UDP is blocked", func(t *testing.T) {
		onlyTCP := httptest.NewServer(httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: s.srv.Addr()}))
		defer onlyTCP.Close()
		s.join(t, visit{site: onlyTCP.URL, address: onlyTCP.Listener.Addr().String()}, "websocket")
	})
	t.Run("a page falls back when ready hangs", func(t *testing.T) {
		hang := "WebTransport = class { ready = new Promise(() => {}); closed = this.ready; close() { window.gaveUp = true } }"
		s.join(t, visit{scripts: []string{hang}}, "websocket").WaitFor("window.gaveUp")
	})
	t.Run("datagrams go by createWritable where there is only that", func(t *testing.T) {
		onlyCreate := `{
			const datagrams = WebTransportDatagramDuplexStream.prototype;
			const writable = Object.getOwnPropertyDescriptor(datagrams, "writable").get;
			delete datagrams.writable;
			datagrams.createWritable = function () { return writable.call(this) };
		}`
		ada, bo := s.join(t, visit{name: "ada", scripts: []string{onlyCreate}}, "webtransport"), join(t, s.srv.Addr(), nil, "bo")
		ada.Eval("move(5)", nil)
		bo.until(func() bool { return bo.positions["ada"] == 5 })
	})
	t.Run("a long frame's datagrams do not wait for each other", func(t *testing.T) {
		keep := "WebTransport = class extends WebTransport { constructor(...args) { super(...args); window.opened = this.datagrams } }"
		page := s.join(t, visit{scripts: []string{keep}}, "webtransport")
		for _, way := range []string{"opened.incoming", "opened.outgoing"} {
			expect(t, page, "("+way+"MaxBufferedDatagrams ?? "+way+"HighWaterMark) >= 64", true)
		}
	})
	t.Run("pages stay and come across rotations of the certificate", func(t *testing.T) {
		rotating := start(t, server.Options{WebTransport: webtransport.New(webtransport.Options{Rotation: time.Second})})
		ada, before := s.join(t, visit{name: "ada", site: elsewhere.URL, address: rotating.Addr()}, "webtransport"), offer(t, rotating)
		for offer(t, rotating) == before {
			time.Sleep(100 * time.Millisecond)
		}
		s.join(t, visit{name: "bo", site: elsewhere.URL, address: rotating.Addr()}, "webtransport").Eval("send(9)", nil)
		ada.WaitFor("seen.parcels.bo == 9")
		rotating.Close()
		ada.WaitFor("seen.error?.includes('shutting down')")
	})
}

func quiet(t *testing.T, page *browsertest.Page) {
	t.Helper()
	if errors := page.Errors(); len(errors) > 0 {
		t.Errorf("the console has %q", errors)
	}
}
