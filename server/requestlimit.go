package server

import (
	"net"
	"net/http"
	"sync"
)

// A requestLimit bounds the connections that speak HTTP. One that becomes a
// WebSocket gives its place back: the limits on handshakes and sessions have it.
type requestLimit struct {
	net.Listener
	places, closed chan struct{}
	once           sync.Once
}

func newRequestLimit(l net.Listener, most int) *requestLimit {
	return &requestLimit{Listener: l, places: make(chan struct{}, most), closed: make(chan struct{})}
}

func (l *requestLimit) Accept() (net.Conn, error) {
	select {
	case l.places <- struct{}{}:
	case <-l.closed:
		return nil, net.ErrClosed
	}
	conn, err := l.Listener.Accept()
	if err != nil {
		<-l.places
	}
	return conn, err
}

// release is the HTTP server's ConnState.
func (l *requestLimit) release(_ net.Conn, state http.ConnState) {
	if state == http.StateHijacked || state == http.StateClosed {
		<-l.places
	}
}

func (l *requestLimit) Close() error {
	l.once.Do(func() { close(l.closed) })
	return l.Listener.Close()
}
