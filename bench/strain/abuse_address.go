package main

import (
	"context"
	"log/slog"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"

	"github.com/tandem/tandem"
)

// crowdOneAddress connects 100 clients a second, who each guess a join code and stay. Loopback is exempt from
// the limits on an address, so they come through a trusted proxy that gives them one. Nothing is sent to it.
func crowdOneAddress(ctx context.Context, o *offender) {
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelError),
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: o.hostPort})
			r.Out.Header.Set("X-Forwarded-For", "203.0.113.7")
		},
	})
	defer proxy.Close()
	var all sync.WaitGroup
	for tick := time.Tick(10 * time.Millisecond); ctx.Err() == nil; <-tick {
		all.Go(func() {
			client := tandem.Connect("ws://"+proxy.Listener.Addr().String(), tandem.Options{App: "offender", Transport: tandem.WebSocketOnly})
			defer client.Close()
			_, err := client.Join(wrongCode, tandem.RoomOptions{}).Wait(ctx)
			o.note(err)
			<-ctx.Done()
		})
	}
	all.Wait()
}
