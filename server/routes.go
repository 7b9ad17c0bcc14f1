package server

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"net/http"
	"path"
	"time"

	"github.com/tandem/tandem/internal/info"
	"github.com/tandem/tandem/internal/udp"
	"github.com/tandem/tandem/internal/webtrans"
)

// pageTimeout lets a game of many megabytes through a slow link.
const pageTimeout = 2 * time.Minute

// routes answers the HTTP requests on the server's port.
func (s *Server) routes(options Options) http.Handler {
	own := map[string]http.Handler{
		"ws": s.acceptor, webtrans.Name: s.offers, info.Name: s.info(options), "healthz": http.HandlerFunc(s.health),
	}
	routes := http.NewServeMux()
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		// A proxy may or may not strip its prefix.
		switch handler := own[path.Base(r.URL.Path)]; {
		case handler != nil && (r.Method == http.MethodGet || r.Method == http.MethodHead):
			handler.ServeHTTP(w, r)
		case s.pages != nil:
			// It fails only for a connection that is gone.
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(pageTimeout))
			s.pages.ServeHTTP(w, r)
		default:
			http.NotFound(w, r)
		}
	})
	return routes
}

func (s *Server) health(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if !s.takingPlayers() {
		http.Error(w, "not taking players: the server is draining, or cannot reach its store", http.StatusServiceUnavailable)
		return
	}
	_, _ = io.WriteString(w, "ok\n")
}

func (s *Server) info(options Options) info.Info {
	samePort := fmt.Sprint(":", s.listener.tcp.Addr().(*net.TCPAddr).Port)
	return info.Info{Protocol: udp.Version, Key: s.key, UDP: cmp.Or(options.PublicAddress, samePort), Region: options.Region, URL: options.PublicURL}
}
