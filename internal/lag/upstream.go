package lag

import (
	"errors"
	"net"
	"os"
	"sync"
	"time"
)

// An upstream is one client's UDP socket to the server. If the server's name has
// several addresses, a refusal from one moves it on to the next.
type upstream struct {
	server addresses

	mu     sync.Mutex
	conn   *net.UDPConn
	index  int // in server, of the address that conn is connected to
	closed bool
}

func dialUpstream(server addresses) (*upstream, error) {
	u := &upstream{server: server}
	return u, u.connectFrom(0)
}

// connectFrom connects to the first address, from that one round, that has a route.
func (u *upstream) connectFrom(first int) (err error) {
	for i := range u.server {
		index := (first + i) % len(u.server)
		var conn *net.UDPConn
		if conn, err = net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(u.server[index])); err == nil {
			u.conn, u.index = conn, index
			return nil
		}
	}
	return err
}

func (u *upstream) current() *net.UDPConn {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.conn
}

// write sends a packet, or loses it as a network would.
func (u *upstream) write(packet []byte) {
	// The error may be the refusal of an earlier packet, which this one should not pay for.
	if _, err := u.current().Write(packet); err != nil {
		_, _ = u.current().Write(packet)
	}
}

// read waits for a packet. It outlasts a server that is down, and fails only
// when the upstream is closed or the wait is over.
func (u *upstream) read(buffer []byte, wait time.Duration) (int, error) {
	deadline := time.Now().Add(wait)
	for {
		conn := u.current()
		_ = conn.SetReadDeadline(deadline) // if it is closed, Read says so
		n, err := conn.Read(buffer)
		if err == nil || errors.Is(err, net.ErrClosed) || errors.Is(err, os.ErrDeadlineExceeded) {
			return n, err
		}
		u.tryNextAddress()
	}
}

func (u *upstream) tryNextAddress() {
	u.mu.Lock()
	defer u.mu.Unlock()
	if refused := u.conn; len(u.server) > 1 && !u.closed && u.connectFrom(u.index+1) == nil {
		refused.Close()
	}
}

func (u *upstream) close() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.closed = true
	u.conn.Close()
}
