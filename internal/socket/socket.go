// Package socket is the server's UDP socket. It reads and writes in batches and
// allocates nothing for a packet: with recvmmsg and sendmmsg on Linux, and with
// plain calls elsewhere.
package socket

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"time"

	"github.com/tandem/tandem/internal/lane"
)

const (
	batchSize = 64
	// slotSize has room to see that a packet is too long.
	slotSize = lane.MaxPacket + 16
	// bufferSize rides out a few beats of a full core. The system may cap it.
	bufferSize = 8 << 20
)

// A Socket has one reader, and any number of Writers.
type Socket struct {
	conn     *net.UDPConn
	deadline time.Time
	in       reader
}

// New takes over conn.
func New(conn *net.UDPConn) (*Socket, error) {
	_ = conn.SetReadBuffer(bufferSize)
	_ = conn.SetWriteBuffer(bufferSize)
	s := &Socket{conn: conn}
	return s, s.in.init(conn)
}

// SetDeadline bounds the wait of Read. The zero time is no bound.
func (s *Socket) SetDeadline(deadline time.Time) {
	if !deadline.Equal(s.deadline) {
		s.deadline = deadline
		_ = s.conn.SetReadDeadline(deadline) // fails only once the socket is closed
	}
}

// Interrupt ends the wait of the present or the next Read, unless SetDeadline
// comes between. Any goroutine may call it.
func (s *Socket) Interrupt() { _ = s.conn.SetReadDeadline(time.Unix(1, 0)) }

// Read returns how many packets have come, for Packet to give. If wait is set, it
// waits for one until the deadline.
func (s *Socket) Read(wait bool) int {
	n, err := s.in.read(wait)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		s.deadline = time.Unix(1, 0)
	}
	return n
}

// Packet returns one of the packets of the last Read.
func (s *Socket) Packet(i int) (from netip.AddrPort, packet []byte) { return s.in.packet(i) }

// Close closes the socket.
func (s *Socket) Close() error { return s.conn.Close() }
