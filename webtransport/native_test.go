package webtransport_test

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"testing"

	"github.com/quic-go/quic-go"
	wt "github.com/quic-go/webtransport-go"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/pump"
	"github.com/tandem/tandem/internal/session"
	"github.com/tandem/tandem/internal/websock"
	"github.com/tandem/tandem/internal/webtrans"
	"github.com/tandem/tandem/server"
	"github.com/tandem/tandem/webtransport"
)

// A likePage is a tandem.Network that dials as a page does, with quic-go for a browser.
type likePage struct {
	plug.IsNetwork
	// The two requests name these origins.
	fetchOrigin, sessionOrigin string
	// tamper, if set, changes the offer on its way.
	tamper func([]byte)
}

type pageWire struct {
	pump.RealTime
	route  websock.Route
	api    webtrans.API
	cancel func()
}

func (n likePage) Open(p *pump.Pump) pump.Wire {
	w := &pageWire{RealTime: pump.RealTime{Pump: p}, api: pageAPI(n), route: websock.Route{Now: pump.Now, Poke: p.Tick, Running: new(sync.WaitGroup)}}
	w.route.Life, w.cancel = context.WithCancel(context.Background())
	return w
}

func (w *pageWire) Routes(target pump.Target) ([]session.Route, *fault.Error) {
	w.route.Opener = webtrans.Dialer{API: w.api, WebSocket: target.WebSocket, Direct: target.Encrypt}
	return []session.Route{&w.route}, nil
}

func (*pageWire) Send(netip.AddrPort, []byte) {}

func (w *pageWire) Drain(ended <-chan struct{}) {
	<-ended
	w.route.Running.Wait()
}

func (w *pageWire) Close() {
	w.RealTime.Close()
	w.cancel()
}

type pageAPI likePage

func (a pageAPI) Fetch(ctx context.Context, url string) ([]byte, error) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	request.Close, request.Header = true, http.Header{"Origin": {a.fetchOrigin}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || response.Header.Get("Access-Control-Allow-Origin") != a.fetchOrigin {
		return nil, fmt.Errorf("HTTP %d, or no CORS", response.StatusCode)
	}
	body, err := io.ReadAll(response.Body)
	if a.tamper != nil {
		a.tamper(body)
	}
	return body, err
}

// trusting checks a certificate by its hash alone, as a browser does.
func trusting(hashes []webtrans.Hash) *tls.Config {
	return &tls.Config{NextProtos: []string{"h3"}, InsecureSkipVerify: true, VerifyPeerCertificate: func(chain [][]byte, _ [][]*x509.Certificate) error {
		if !slices.Contains(hashes, sha256.Sum256(chain[0])) {
			return errors.New("the certificate was not offered")
		}
		return nil
	}}
}

func (a pageAPI) Open(ctx context.Context, url string, hashes []webtrans.Hash) (webtrans.Session, error) {
	var conn *quic.Conn
	transport := &wt.Transport{
		TLSClientConfig: trusting(hashes),
		Config:          &wt.Config{MaxIncomingStreams: 1, MaxIncomingUniStreams: 1, MaxIncomingData: 1 << 20},
		DialAddr: func(ctx context.Context, addr string, security *tls.Config, config *quic.Config) (_ *quic.Conn, err error) {
			conn, err = quic.DialAddr(ctx, addr, security, config)
			return conn, err
		},
	}
	_, session, err := transport.Dial(ctx, url, http.Header{"Origin": {a.sessionOrigin}})
	if err != nil {
		return nil, err
	}
	stream, err := session.OpenStreamSync(ctx)
	if err != nil {
		return nil, err
	}
	return webtransport.NewSession(conn, session, stream), nil
}

// offer is a server's plain offer, which ends with its two hashes.
func offer(t *testing.T, srv *server.Server) string {
	t.Helper()
	body, err := pageAPI{}.Fetch(patience(t), "http://"+srv.Addr()+"/webtransport")
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}
