package server

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"syscall"
	"time"

	"github.com/tandem/tandem/internal/socket"
)

const (
	httpTimeout     = 5 * time.Second
	httpConnections = 1024
	httpHeaderBytes = 8 << 10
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

func (l *listener) serve(routes http.Handler, secure *tls.Config, gate *tlsGate, log *slog.Logger) {
	limited := newRequestLimit(l.tcp, httpConnections)
	l.http = &http.Server{
		Handler: routes, MaxHeaderBytes: httpHeaderBytes, ConnState: limited.note,
		// A connection that becomes a WebSocket loses these deadlines.
		ReadTimeout: httpTimeout, WriteTimeout: httpTimeout, IdleTimeout: httpTimeout,
		// Anybody can cause these, with a bad handshake.
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelDebug),
	}
	// It returns only when the listener is closed.
	go func() { _ = l.http.Serve(withTLS(limited, secure, gate)) }()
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
