package main

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
)

func TestAServerIsReadyOnlyOnceHealthzAnswers200(t *testing.T) {
	var takesPlayers atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/healthz" || !takesPlayers.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer server.Close()
	address := server.Listener.Addr().String()

	if isHealthy(t.Context(), nil, address) {
		t.Error("a server that is still starting counts as ready")
	}
	takesPlayers.Store(true)
	if !isHealthy(t.Context(), nil, address) {
		t.Error("a server that takes players does not count as ready")
	}
}
