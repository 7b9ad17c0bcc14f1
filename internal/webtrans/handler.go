package webtrans

import (
	"crypto/rand"
	"encoding/base64"
	"net/http"

	"github.com/tandem/tandem/internal/websock"
	"github.com/tandem/tandem/internal/ws"
)

// OfferHandler serves the offer to the pages that may open a WebSocket.
func OfferHandler(c websock.Config, offer func() Offer) http.Handler {
	gate := ws.NewGate(c.Limits)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Vary", "Origin")
		if !c.Origins.Admit(w, r) {
			return
		}
		if page := r.Header.Get("Origin"); page != "" {
			w.Header().Set("Access-Control-Allow-Origin", page)
		}
		hello, err := base64.RawURLEncoding.DecodeString(r.URL.Query().Get("hello"))
		if err != nil {
			http.Error(w, "hello is not unpadded base64url", http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/octet-stream")
		if busy := gate.Enter(c.Now(), c.Proxies.Client(r).Addr()); busy != nil {
			_, _ = w.Write(ws.Busy(busy))
			return
		}
		reply := ws.Vouch(hello, offer().bytes(), c.Key, rand.Reader)
		gate.Leave()
		_, _ = w.Write(reply)
	})
}
