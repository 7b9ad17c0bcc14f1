package server

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path"
	"syscall"
	"time"

	"github.com/tandem/tandem/internal/socket"
	"github.com/tandem/tandem/internal/webtrans"
)

const (
	httpTimeout     = 5 * time.Second
	httpConnections = 1024
	httpHeaderBytes = 8 << 10
	// pageTimeout lets a game of many megabytes through a slow link.
	pageTimeout = 2 * time.Minute
	// A port that is free for UDP may be taken for TCP.
	freePortTries = 20
)

// A listener is one port number, for both UDP and TCP. A nil one does nothing.
type listener struct {
	udp  *socket.Socket
	tcp  net.Listener
	http *http.Server
}

func listen(address string) (*listener, error) {
	addr, err := net.ResolveUDPAddr("udp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q: %w; write it as host:port", address, err)
	}
	l, err := bind(addr)
	for try := 0; err != nil && addr.Port == 0 && try < freePortTries; try++ {
		l, err = bind(addr)
	}
	const windowsAddressInUse = syscall.Errno(10048)
	if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsAddressInUse) {
		return nil, fmt.Errorf("cannot listen on %s: the port is in use; stop what is using it, or pick another port", address)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", address, err)
	}
	return l, nil
}

func bind(addr *net.UDPAddr) (*listener, error) {
	conn, err := net.ListenUDP("udp", addr)
	if err != nil {
		return nil, err
	}
	l := new(listener)
	if l.udp, err = socket.New(conn); err == nil {
		l.tcp, err = net.ListenTCP("tcp", &net.TCPAddr{IP: addr.IP, Zone: addr.Zone, Port: conn.LocalAddr().(*net.UDPAddr).Port})
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return l, nil
}

func (l *listener) serve(webSockets, offers, pages http.Handler) {
	if l == nil {
		return
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		// A proxy may or may not strip its prefix.
		switch last := path.Base(r.URL.Path); {
		case last == "ws" && r.Method == http.MethodGet:
			webSockets.ServeHTTP(w, r)
		case last == webtrans.Name && r.Method == http.MethodGet:
			offers.ServeHTTP(w, r)
		case pages != nil:
			// It fails only for a connection that is gone.
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(pageTimeout))
			pages.ServeHTTP(w, r)
		default:
			http.NotFound(w, r)
		}
	})
	limited := newRequestLimit(l.tcp, httpConnections)
	l.http = &http.Server{
		Handler: routes, MaxHeaderBytes: httpHeaderBytes, ConnState: limited.release,
		// A connection that becomes a WebSocket loses these deadlines.
		ReadTimeout: httpTimeout, WriteTimeout: httpTimeout, IdleTimeout: httpTimeout,
	}
	// It returns only when the listener is closed.
	go func() { _ = l.http.Serve(limited) }()
}

func (l *listener) closeTCP() {
	if l == nil {
		return
	}
	if l.http != nil {
		l.http.Close()
	}
	l.tcp.Close()
}

func (l *listener) close() {
	if l != nil {
		l.closeTCP()
		l.udp.Close()
	}
}
