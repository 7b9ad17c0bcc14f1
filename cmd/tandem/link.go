package main

import (
	"errors"
	"math/rand/v2"
	"strings"

	"github.com/tandem/tandem/internal/lag"
	"github.com/tandem/tandem/internal/netsim"
	"github.com/tandem/tandem/internal/pump"
)

const linkUsage = "a simulated link to put in the way (see above)"

// A route is the way to a server: direct, or through a simulated link.
type route struct {
	// address is what to connect to.
	address string
	server  string
	proxy   *lag.Proxy
}

// openRoute puts the link, if there is one, between this process and the server.
func openRoute(address, link string) (*route, error) {
	target, problem := pump.ParseTarget(address, pump.BestTransport)
	if problem != nil {
		return nil, problem
	}
	r := &route{address: address, server: target.HostPort}
	if link == "" {
		return r, nil
	}
	if strings.HasPrefix(target.WebSocket, "wss:") {
		return nil, errors.New("--link cannot be used with https:// or wss://, since the certificate would not fit the link's address; use ws:// or host:port")
	}
	parsed, err := netsim.Parse(link)
	if err != nil {
		return nil, err
	}
	if r.proxy, err = lag.Listen("127.0.0.1:0", r.server, parsed, rand.Uint64()); err != nil {
		return nil, err
	}
	r.address = r.proxy.Addr().String()
	if !target.UDP {
		_, path, _ := strings.Cut(strings.TrimPrefix(target.WebSocket, "ws://"), "/")
		r.address = "ws://" + r.address + "/" + path
	}
	if target.Pin != nil {
		r.address += "#" + target.Pin.String()
	}
	return r, nil
}

// explain makes an error's text name the server, and not the link's own address.
func (r *route) explain(text string) string {
	if r.proxy == nil {
		return text
	}
	return strings.ReplaceAll(text, r.proxy.Addr().String(), r.server)
}

func (r *route) close() {
	if r.proxy != nil {
		r.proxy.Close()
	}
}
