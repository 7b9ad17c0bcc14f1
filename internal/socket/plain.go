//go:build !linux

package socket

import (
	"net"
	"net/netip"
	"os"
	"time"

	"github.com/tandem/tandem/internal/lane"
)

type reader struct {
	conn *net.UDPConn
	slot [slotSize]byte
	from netip.AddrPort
	size int
}

func (r *reader) init(conn *net.UDPConn) error {
	r.conn = conn
	return nil
}

func (r *reader) read(wait bool) (n int, err error) {
	if !wait {
		// With a deadline that has passed, Go would not even look.
		const glance = 50 * time.Microsecond
		_ = r.conn.SetReadDeadline(time.Now().Add(glance))
	}
	if r.size, r.from, err = r.conn.ReadFromUDPAddrPort(r.slot[:]); err == nil {
		n = 1
	}
	if !wait {
		err = os.ErrDeadlineExceeded // the caller's deadline has been replaced
	}
	return n, err
}

func (r *reader) packet(int) (netip.AddrPort, []byte) {
	return netip.AddrPortFrom(r.from.Addr().Unmap(), r.from.Port()), r.slot[:r.size]
}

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

// Nap does nothing, since there are no batches to fill.
func Nap(time.Duration) {}
