package websock

import (
	"net"
	"sync"
	"syscall"
)

// A carrier is the TCP connection under a WebSocket. While corked it gathers
// writes, so that a batch costs one system call.
type carrier struct {
	net.Conn
	mu     sync.Mutex
	corked bool
	held   []byte
}

func newCarrier(conn net.Conn) *carrier {
	if socket, ok := bare(conn).(syscall.Conn); ok {
		if raw, err := socket.SyscallConn(); err == nil {
			_ = raw.Control(limitUnsent) // without it the link's window still bounds the queue
		}
	}
	return &carrier{Conn: conn}
}

// bare is the connection under any TLS.
func bare(conn net.Conn) net.Conn {
	if layer, ok := conn.(interface{ NetConn() net.Conn }); ok {
		return bare(layer.NetConn())
	}
	return conn
}

// Close must not block, as TLS's own may while it says goodbye.
func (c *carrier) Close() error { return bare(c.Conn).Close() }

func (c *carrier) Write(b []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.corked {
		return c.Conn.Write(b)
	}
	c.held = append(c.held, b...)
	return len(b), nil
}

func (c *carrier) cork() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.corked = true
}

func (c *carrier) uncork() (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.held) > 0 {
		_, err = c.Conn.Write(c.held)
	}
	if c.corked, c.held = false, c.held[:0]; cap(c.held) > maxIdleBuffer {
		c.held = nil
	}
	return err
}
