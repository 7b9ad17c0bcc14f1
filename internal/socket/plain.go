//go:build !linux

package socket

import (
	"net"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem/internal/lane"
)

// A Socket reads one packet at a time, in Wait.
type Socket struct {
	conn        *net.UDPConn
	interrupted atomic.Bool
	slot        [slotSize]byte
	from        netip.AddrPort
	size, count int
}

// New takes over conn.
func New(conn *net.UDPConn) (*Socket, error) {
	widenBuffers(conn)
	return &Socket{conn: conn}, nil
}

// Wait returns when there is a packet, after Interrupt, or after timeout. It may
// return early.
func (s *Socket) Wait(timeout time.Duration) {
	// With a deadline that has passed, Go would not even look.
	const glance = 50 * time.Microsecond
	_ = s.conn.SetReadDeadline(time.Now().Add(min(max(timeout, glance), time.Hour)))
	if s.interrupted.Swap(false) {
		return
	}
	var err error
	if s.size, s.from, err = s.conn.ReadFromUDPAddrPort(s.slot[:]); err == nil {
		s.count = 1
	}
}

// Interrupt ends the present or the next Wait. Any goroutine may call it, until Close.
func (s *Socket) Interrupt() {
	s.interrupted.Store(true)
	_ = s.conn.SetReadDeadline(time.Unix(1, 0))
}

// Read returns how many packets have come, for Packet to give. It does not wait.
func (s *Socket) Read() (n int) {
	n, s.count = s.count, 0
	return n
}

// Packet returns one of the packets of the last Read.
func (s *Socket) Packet(int) (from netip.AddrPort, packet []byte) {
	return netip.AddrPortFrom(s.from.Addr().Unmap(), s.from.Port()), s.slot[:s.size]
}

// Close closes the socket. Nothing may be using it.
func (s *Socket) Close() error { return s.conn.Close() }

// A Writer is one goroutine's way to send. It implements lane.Output.
type Writer struct {
	conn   *net.UDPConn
	buffer [lane.MaxPacket]byte
}

// NewWriter returns a Writer to s.
func (s *Socket) NewWriter() *Writer { return &Writer{conn: s.conn} }

// Buffer implements lane.Output.
func (w *Writer) Buffer() []byte { return w.buffer[:0] }

// Send implements lane.Output. A packet that cannot be sent is a lost one.
func (w *Writer) Send(to netip.AddrPort, packet []byte) { _, _ = w.conn.WriteToUDPAddrPort(packet, to) }

// Flush has nothing to do: packets are sent one by one.
func (*Writer) Flush() {}
