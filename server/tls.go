package server

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"slices"
	"time"
)

// tlsHandshake starts every TLS connection, and no HTTP request.
const tlsHandshake = 0x16

// A tlsOrPlain lets one port speak both. Each connection waits for its first byte on a
// goroutine of its own, in a place that the requestLimit has given it.
type tlsOrPlain struct {
	*requestLimit
	config *tls.Config
	gate   *tlsGate
	sorted chan accepted
	life   context.Context
	end    func()
}

type accepted struct {
	conn net.Conn
	err  error
}

func withTLS(limited *requestLimit, config *tls.Config, gate *tlsGate) net.Listener {
	if config == nil {
		return limited
	}
	l := &tlsOrPlain{requestLimit: limited, config: config.Clone(), gate: gate, sorted: make(chan accepted)}
	// A WebSocket needs HTTP/1.1.
	others := slices.DeleteFunc(slices.Clone(config.NextProtos), func(name string) bool { return name == "h2" })
	l.config.NextProtos = append([]string{"http/1.1"}, others...)
	l.life, l.end = context.WithCancel(context.Background())
	go l.acceptAll()
	return l
}

func (l *tlsOrPlain) acceptAll() {
	for l.life.Err() == nil {
		if conn, err := l.requestLimit.Accept(); err == nil {
			go l.sort(conn)
		} else {
			l.pass(accepted{err: err}) // the HTTP server knows which errors to wait out
		}
	}
}

func (l *tlsOrPlain) sort(conn net.Conn) {
	defer context.AfterFunc(l.life, func() { conn.Close() })()
	first := make([]byte, 1)
	// The HTTP server sets deadlines of its own, and a connection that fails here fails to read.
	_ = conn.SetReadDeadline(time.Now().Add(httpTimeout))
	_, err := io.ReadFull(conn, first)
	var sorted net.Conn = &peeked{Conn: conn, unread: first}
	admitted := err == nil
	if first[0] == tlsHandshake {
		sorted, admitted = tls.Server(sorted, l.config), l.gate.admits(conn.RemoteAddr().(*net.TCPAddr).AddrPort().Addr())
	}
	if !admitted || !l.pass(accepted{conn: sorted}) {
		conn.Close()
		l.note(conn, http.StateClosed)
	}
}

func (l *tlsOrPlain) pass(a accepted) bool {
	select {
	case l.sorted <- a:
		return true
	case <-l.life.Done():
		return false
	}
}

func (l *tlsOrPlain) Accept() (net.Conn, error) {
	select {
	case a := <-l.sorted:
		return a.conn, a.err
	case <-l.life.Done():
		return nil, net.ErrClosed
	}
}

func (l *tlsOrPlain) Close() error {
	l.end()
	return l.requestLimit.Close()
}

// A peeked gives back what was read from its connection.
type peeked struct {
	net.Conn
	unread []byte
}

func (p *peeked) Read(b []byte) (int, error) {
	if len(p.unread) == 0 {
		return p.Conn.Read(b)
	}
	n := copy(b, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}

// NetConn is as tls.Conn's.
func (p *peeked) NetConn() net.Conn { return p.Conn }
