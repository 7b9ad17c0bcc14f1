package webtransport_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/webtrans"
	"github.com/tandem/tandem/server"
	"github.com/tandem/tandem/webtransport"
)

func TestWebTransportAndUDPShareAPortAndARoom(t *testing.T) {
	srv := start(t, server.Options{Loops: 3})
	for _, address := range []string{srv.Addr(), srv.Addr() + "#" + srv.Key(), "ws://" + srv.Addr() + "/games/rt"} {
		t.Run(address, func(t *testing.T) {
			ada, bo := join(t, address, likePage{}, "ada"), join(t, srv.Addr(), nil, "bo")
			ada.say(1)
			bo.say(2)
			ada.until(func() bool { return ada.heard("bo", 2) })
			bo.until(func() bool { return bo.heard("ada", 1) })
			if a, b := ada.client.Stats().Transport, bo.client.Stats().Transport; a != "webtransport" || b != "udp" {
				t.Errorf("the transports are %s and %s", a, b)
			}
		})
	}
}

func TestAClientThatMayNotConnectIsToldWhy(t *testing.T) {
	srv := start(t, server.Options{Origins: []string{"https://game.example"}, Limits: map[string]int{"sessions": 1}})
	join(t, srv.Addr(), likePage{fetchOrigin: "https://game.example", sessionOrigin: "https://game.example"}, "ada")
	for reason, c := range map[string]struct {
		pin  string
		page likePage
	}{
		"not the pinned key":  {pin: "#" + start(t, server.Options{}).Key()},
		"not a Tandem server": {page: likePage{tamper: func(offer []byte) { offer[len(offer)-20]++ }}},
		"HTTP 403":            {page: likePage{fetchOrigin: "https://other.example"}},
		"status 403":          {page: likePage{sessionOrigin: "https://other.example"}},
		"the server is full":  {},
	} {
		if _, _, err := connect(t, srv.Addr()+c.pin, c.page, "bo"); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("the error is %v, want one with %q", err, reason)
		}
	}
}

func TestAConnectionWithNoSessionCountsAsAHandshakeUntilItIsEnded(t *testing.T) {
	t.Parallel()
	srv := start(t, server.Options{Limits: map[string]int{"pending_handshakes": 1}})
	join(t, srv.Addr(), likePage{}, "ada")
	text := offer(t, srv)
	current := webtrans.Hash([]byte(text[len(text)-64:]))
	idle, err := quic.DialAddr(patience(t), srv.Addr(), trusting([]webtrans.Hash{current}), &quic.Config{KeepAlivePeriod: time.Second})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = idle.CloseWithError(0, "") }()
	if _, _, err := connect(t, srv.Addr(), likePage{}, "bo"); !errors.Is(err, tandem.ErrUnreachable) {
		t.Errorf("a second handshake gives %v", err)
	}
	if testing.Short() {
		return
	}
	select {
	case <-idle.Context().Done():
		join(t, srv.Addr(), likePage{}, "bo")
	case <-patience(t).Done():
		t.Error("the connection was left open")
	}
}

func TestAServerThatStopsSaysSo(t *testing.T) {
	srv := start(t, server.Options{})
	ada := join(t, srv.Addr(), likePage{}, "ada")
	srv.Close()
	if ada.until(func() bool { return ada.client.Err() != nil }); !strings.Contains(ada.client.Err().Error(), "shutting down") {
		t.Error(ada.client.Err())
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for reason, options := range map[string]server.Options{
		"set Listen": {WebTransport: webtransport.New(webtransport.Options{})},
		"rotation":   {Listen: "127.0.0.1:0", WebTransport: webtransport.New(webtransport.Options{Rotation: 7 * 24 * time.Hour})},
		"host:port":  {Listen: "127.0.0.1:0", WebTransport: webtransport.New(webtransport.Options{PublicAddress: "play.example"})},
	} {
		if _, err := server.Start(options); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("the error is %v, want one with %q", err, reason)
		}
	}
}
