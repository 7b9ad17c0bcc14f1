//go:build !js

package websock

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"

	"github.com/coder/websocket"
)

const maxHeaderBytes = 32 << 10

func open(ctx context.Context, url, subprotocol string) (Socket, error) {
	var under atomic.Pointer[carrier]
	transport := &http.Transport{
		Proxy:                  tunnel,
		MaxResponseHeaderBytes: maxHeaderBytes,
		// The transport's own context outlives a request that is cancelled.
		DialContext: func(_ context.Context, network, address string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			under.Store(newCarrier(conn))
			return under.Load(), nil
		},
	}
	defer transport.CloseIdleConnections()
	// A redirect could lead to less security than the address asked for.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	socket, response, err := websocket.Dial(ctx, url, &websocket.DialOptions{
		Subprotocols: []string{subprotocol},
		HTTPClient:   &http.Client{Transport: transport, CheckRedirect: stay},
	})
	if err == nil {
		return newTCPSocket(socket, under.Load()), nil
	}
	if c := under.Load(); c != nil {
		c.Close()
	}
	if response != nil && response.StatusCode != http.StatusSwitchingProtocols {
		return nil, fmt.Errorf("the answer was HTTP %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil, cause(err)
}

// tunnel uses the environment's proxy for TLS only. A proxy does not pass on the
// upgrade of a plain request.
func tunnel(r *http.Request) (*url.URL, error) {
	if r.URL.Scheme != "https" {
		return nil, nil
	}
	return http.ProxyFromEnvironment(r)
}
