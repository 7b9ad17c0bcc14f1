package doctor

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/testca"
	"github.com/tandem/tandem/server"
	"github.com/tandem/tandem/webtransport"
)

func serve(t *testing.T, options server.Options) *server.Server {
	options.Listen, options.Loops = "127.0.0.1:0", 1
	options.WebTransport = webtransport.New(webtransport.Options{PublicAddress: options.PublicAddress})
	srv, err := server.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(srv.Close)
	return srv
}

func site(t *testing.T, security *tls.Config, handler http.Handler) string {
	s := httptest.NewUnstartedServer(handler)
	t.Cleanup(s.Close)
	if s.TLS, s.Config.ErrorLog = security, log.New(io.Discard, "", 0); security == nil {
		s.Start()
	} else {
		s.StartTLS()
	}
	return s.Listener.Addr().String()
}

func proxyTo(srv *server.Server) http.Handler {
	return httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: srv.Addr()})
}

// behindTLS is a proxy that answers one name itself.
func behindTLS(t *testing.T, srv *server.Server, name string, status int, body string) string {
	return "https://" + site(t, testca.Loopback(), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if path.Base(r.URL.Path) != name {
			proxyTo(srv).ServeHTTP(w, r)
			return
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})) + "/games/rt"
}

// silent is a UDP port that drops all. Its TCP twin is held too, and closes each connection.
func silent(t *testing.T) string {
	for {
		tcp, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { tcp.Close() })
		if conn, err := net.ListenPacket("udp", tcp.Addr().String()); err == nil {
			t.Cleanup(func() { conn.Close() })
			go func() {
				for c, err := tcp.Accept(); err == nil; c, err = tcp.Accept() {
					c.Close()
				}
			}()
			return tcp.Addr().String()
		}
	}
}

func showing(t *testing.T, c tls.Certificate) string {
	return "https://" + serve(t, server.Options{TLS: &tls.Config{Certificates: []tls.Certificate{c}}}).Addr()
}

type sharedStore struct{ *store.Memory }

func (sharedStore) Shared() bool { return true }

func pinned(srv *server.Server) string { return srv.Addr() + "#" + srv.Key() }

func TestEachFaultIsNamedAndNothingElse(t *testing.T) {
	testca.Trust(t)
	good, other, nowhere := serve(t, server.Options{}), serve(t, server.Options{}), silent(t)
	stopped := serve(t, server.Options{})
	stopped.Close()
	_, nowherePort, _ := net.SplitHostPort(nowhere)
	dropsUpgrade := site(t, testca.Loopback(), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Upgrade")
		proxyTo(good).ServeHTTP(w, r)
	}))
	shared := sharedStore{new(store.Memory)}
	serve(t, server.Options{Store: shared, PublicURL: "ws://" + nowhere})
	node := serve(t, server.Options{Store: shared})
	newer := `{"version":1,"protocol":2,"udp":":1","key":"` + good.Key() + `"}`

	// Each case has how the lines that are not ok or skipped begin, and a part of their fix after a |.
	var cases sync.WaitGroup
	for name, c := range map[string]struct {
		address string
		want    []string
	}{
		"all is well":             {pinned(good), nil},
		"all is well behind TLS":  {behindTLS(t, good, "", 0, "") + "/", nil},
		"no key in the address":   {good.Addr(), []string{"warning key|share " + pinned(good)}},
		"a wrong key":             {good.Addr() + "#" + other.Key(), []string{"failed key: the server's key is " + good.Key() + "|server.key"}},
		"nothing runs":            {stopped.Addr(), []string{"failed tcp|start the server", "failed udp|open UDP port"}},
		"only TCP is forwarded":   {site(t, nil, proxyTo(good)) + "#" + good.Key(), []string{"failed udp|open UDP port", "failed webtransport|open UDP port"}},
		"UDP is shut behind TLS":  {behindTLS(t, serve(t, server.Options{PublicAddress: nowhere}), "", 0, ""), []string{"failed udp|open UDP port " + nowherePort, "failed webtransport|--public-address"}},
		"UDP leads to a stranger": {behindTLS(t, serve(t, server.Options{PublicAddress: other.Addr()}), "", 0, ""), []string{"failed udp: a server with another key|--public-address", "failed webtransport: the certificate that answers|--public-address"}},
		"a wrong public address":  {pinned(serve(t, server.Options{PublicAddress: nowhere})), []string{"failed public address|set --public-address"}},
		"a wrong public URL":      {pinned(serve(t, server.Options{PublicURL: "https://" + nowhere})), []string{"failed public url|--public-url"}},
		"a region that is down":   {pinned(serve(t, server.Options{Region: "eu", Regions: map[string]string{"eu": good.Addr(), "us": "ws://" + nowhere}})), []string{"failed region us|[regions]"}},
		"a node that is hidden":   {pinned(node), []string{"failed node|--public-address"}},
		"Upgrade is dropped":      {"https://" + dropsUpgrade, []string{"failed websocket: a proxy drops the Upgrade|HTTP/1.1"}},
		"no route to ws":          {behindTLS(t, good, "ws", 404, ""), []string{"failed websocket|upgrades of /games/rt/ws"}},
		"no route to the offer":   {behindTLS(t, good, "webtransport", 404, ""), []string{"failed webtransport|pass /games/rt/webtransport"}},
		"no route to info":        {behindTLS(t, good, "info", 404, ""), []string{"warning protocol|no UDP"}},
		"a wrong prefix":          {"https://" + site(t, testca.Loopback(), nil), []string{"failed health: the answer was HTTP 404|prefix"}},
		"another web site":        {behindTLS(t, good, "healthz", 200, "<html>"), []string{"failed health: the answer is not a Tandem|port and prefix"}},
		"a proxy with no server":  {behindTLS(t, good, "healthz", 502, ""), []string{"failed health|the proxy cannot reach"}},
		"a draining server":       {behindTLS(t, good, "healthz", 503, "not taking players"), []string{"failed health|draining"}},
		"another protocol":        {behindTLS(t, good, "info", 200, newer), []string{"failed protocol: the server speaks version 2|upgrade"}},
		"TLS is wanted":           {"ws://" + dropsUpgrade, []string{"failed health|try https://"}},
		"TLS is absent":           {"https://" + good.Addr(), []string{"failed tls: the port does not speak TLS|--domain"}},
		"expired":                 {showing(t, testca.Issue("127.0.0.1", -time.Hour)), []string{"failed tls: the certificate is good only|renew"}},
		"about to expire":         {showing(t, testca.Issue("127.0.0.1", time.Hour)), []string{"warning tls|renew it soon"}},
		"for another name":        {showing(t, testca.Issue("a.example", time.Hour)), []string{`failed tls: the certificate is for ["a.example"]|get one for 127.0.0.1`}},
		"self-signed":             {showing(t, testca.SelfSigned("127.0.0.1")), []string{"failed tls: no trusted authority|full chain"}},
		"an app that is unlisted": {pinned(serve(t, server.Options{OnlyListedApps: true, Apps: map[string]server.App{"race": {}}})), []string{"failed join|--app"}},
	} {
		cases.Go(func() {
			findings, err := Examine(t.Context(), c.address, Options{Patience: 3 * time.Second})
			trouble := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Status == OK || f.Status == Skipped })
			joined := slices.ContainsFunc(findings, func(f Finding) bool { return f.Check == "join" })
			if err != nil || c.want == nil && !joined || !slices.EqualFunc(trouble, c.want, func(f Finding, want string) bool {
				start, fix, _ := strings.Cut(want, "|")
				return strings.HasPrefix(string(f.Status)+" "+f.Check+": "+f.Detail, start) && strings.Contains(f.Fix, fix)
			}) {
				t.Errorf("%s gave %q, %v", name, trouble, err)
			}
		})
	}
	cases.Wait()
}

func TestANameThatDoesNotResolveEndsTheExam(t *testing.T) {
	findings, err := Examine(t.Context(), "play.tandem.test", Options{
		Resolve: func(context.Context, string) ([]netip.AddrPort, error) { return nil, errors.New("no such host") },
	})
	if err != nil || len(findings) != 1 || findings[0].Status != Failed || !strings.Contains(findings[0].Fix, "A record") {
		t.Errorf("it gave %q, %v", findings, err)
	}
}
