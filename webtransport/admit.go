package webtransport

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/tandem/tandem/internal/webtrans"
	"github.com/tandem/tandem/internal/ws"
)

// A handshake lasts from a connection's first validated packet until its link has a
// session. It holds a place at the gate for that long, and for 10 s at the most.
type handshake struct {
	startedAt time.Duration
	leave     func()
	// conn and timeout are set before the connection's first request.
	conn    *quic.Conn
	timeout *time.Timer
	taken   atomic.Bool
}

type handshakeKey struct{}

// admit is quic-go's ConnContext, whose context ends with the connection.
func (l *listener) admit(ctx context.Context, client *quic.ClientInfo) (context.Context, error) {
	now := l.host.Now()
	if busy := l.gate.Enter(now, addrPort(client.RemoteAddr).Addr()); busy != nil {
		return nil, busy
	}
	h := &handshake{startedAt: now, leave: sync.OnceFunc(l.gate.Leave)}
	context.AfterFunc(ctx, h.leave)
	return context.WithValue(ctx, handshakeKey{}, h), nil
}

func (l *listener) serve(conn *quic.Conn) {
	defer hangUp(conn)
	h := conn.Context().Value(handshakeKey{}).(*handshake)
	h.conn, h.timeout = conn, time.AfterFunc(h.startedAt+ws.HandshakeTimeout-l.host.Now(), func() { hangUp(conn) })
	defer h.timeout.Stop()
	_ = l.server.ServeQUICConn(conn) // whatever ended it, the client may dial again
}

// ServeHTTP takes a connection's one session, and that session's one stream.
func (l *listener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := r.Context().Value(handshakeKey{}).(*handshake)
	if r.URL.Path != webtrans.SessionPath || h.taken.Swap(true) {
		http.NotFound(w, r)
		return
	}
	opened, err := l.server.Upgrade(w, r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	stream, err := opened.AcceptStream(h.conn.Context())
	if err != nil {
		hangUp(h.conn)
		return
	}
	l.host.Acceptor.Carry(webtrans.NewSocket(newSession(h.conn, opened, stream)), addrPort(h.conn.RemoteAddr()), func() {
		h.timeout.Stop()
		h.leave()
	})
}

// allow is the rule for WebSocket, except that the server's own site may have any port:
// behind a proxy it is not the UDP port's. The offer is held to the whole rule.
func (l *listener) allow(r *http.Request) bool {
	origin, own := r.Header.Get("Origin"), r.Host
	name, _, _ := net.SplitHostPort(own)
	if page, err := url.Parse(origin); err == nil && (page.Hostname() == name || page.Hostname() == "localhost" && name == "127.0.0.1") {
		own = page.Host
	}
	return l.host.Origins.Allow(origin, own)
}
