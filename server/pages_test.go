package server_test

import (
	"net/http"
	"testing"

	"github.com/tandem/tandem/server"
)

func TestPagesGetEveryRequestThatIsNotTheServersOwn(t *testing.T) {
	const page = http.StatusTeapot
	srv := listening(t, server.Options{Pages: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(page) })})
	defer http.DefaultClient.CloseIdleConnections()
	for path, want := range map[string]int{
		"/": page, "/news": page, "/ws/main.wasm": page,
		"/healthz": http.StatusOK, "/games/webtransport": http.StatusOK, "/games/ws": http.StatusUpgradeRequired,
	} {
		response, err := http.Get("http://" + srv.Addr() + path)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != want {
			t.Errorf("%s gives HTTP %d, want %d", path, response.StatusCode, want)
		}
	}
}
