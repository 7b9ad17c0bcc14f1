package webtrans

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"

	"github.com/tandem/tandem/internal/page"
	"github.com/tandem/tandem/internal/ws"
)

type object = map[string]any

// Browser is the page's own API, or nil if it has none, as outside a secure context.
func Browser() API {
	if !js.Global().Get("WebTransport").Truthy() {
		return nil
	}
	return browser{}
}

type browser struct{}

func (browser) Fetch(ctx context.Context, url string) ([]byte, error) {
	control := js.Global().Get("AbortController").New()
	defer context.AfterFunc(ctx, func() { control.Call("abort") })()
	response, err := page.Await(ctx, js.Global().Call("fetch", url, object{"redirect": "error", "signal": control.Get("signal")}))
	if err != nil {
		return nil, err
	}
	if !response.Get("ok").Bool() {
		return nil, fmt.Errorf("the answer was HTTP %d", response.Get("status").Int())
	}
	body, err := page.Await(ctx, response.Call("arrayBuffer"))
	if err != nil {
		return nil, err
	}
	if body.Get("byteLength").Int() > ws.MaxGreeting {
		return nil, errors.New("the answer is too long to be an offer")
	}
	return page.Bytes(body), nil
}

func (browser) Open(ctx context.Context, url string, hashes []Hash) (Session, error) {
	var trusted []any
	for _, hash := range hashes {
		trusted = append(trusted, object{"algorithm": "sha-256", "value": page.Array(hash[:])})
	}
	s := new(pageSession)
	if err := page.Try(func() {
		s.transport = js.Global().Get("WebTransport").New(url,
			object{"serverCertificateHashes": trusted, "requireUnreliable": true, "congestionControl": "low-latency"})
		page.Forget(s.transport.Get("closed"))
	}); err != nil {
		return nil, err
	}
	s.life, s.cancel = context.WithCancel(context.Background())
	if err := s.open(ctx); err != nil {
		s.Abort()
		return nil, err
	}
	return s, nil
}
