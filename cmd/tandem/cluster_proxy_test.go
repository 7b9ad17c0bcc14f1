//go:build unix

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"
)

// The nodes are exposed only under one proxy's prefixes, so UDP does not reach them.
func (d *deployment) behindProxy(t *testing.T) {
	routes := http.NewServeMux()
	proxy := httptest.NewServer(routes)
	defer proxy.Close()
	var clients atomic.Uint32
	var addresses []string
	for i, n := range d.nodes {
		prefix := fmt.Sprintf("/games/rt/%d", i)
		routes.Handle(prefix+"/", &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: n.listen})
			number := clients.Add(1)
			r.Out.Header.Set("X-Forwarded-For", fmt.Sprintf("198.18.%d.%d", byte(number>>8), byte(number)))
		}})
		public := "ws://" + proxy.Listener.Addr().String() + prefix
		addresses = append(addresses, public+[]string{"", "/"}[i%2])
		n.stop()
		n.args = append(n.args, "--public-url", public, "--trusted-proxies", "127.0.0.1")
		n.start()
	}
	c := gather(t, 400, 8, addresses...)
	c.during(func() { d.nodes[0].stop(); d.nodes[0].start() })
	c.lostNothing("restarting a node behind the proxy")
	for _, w := range c.walkers {
		if via := w.client.Stats().Transport; via != "websocket" {
			t.Fatalf("a client went round the proxy, over %s", via)
		}
	}
	c.close()
}
