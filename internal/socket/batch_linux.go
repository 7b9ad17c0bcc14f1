package socket

import (
	"encoding/binary"
	"net"
	"net/netip"
	"strconv"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tandem/tandem/internal/lane"
)

// The socket never blocks, so these are raw calls. An ordinary one wakes the
// runtime's monitor thread, which at light load costs more than the packets do.

// mmsghdr is the kernel's struct of that name.
type mmsghdr struct {
	unix.Msghdr
	length uint32
}

type batch struct {
	headers [batchSize]mmsghdr
	vectors [batchSize]unix.Iovec
	names   [batchSize][unix.SizeofSockaddrInet6]byte
}

func (b *batch) link() {
	for i := range b.headers {
		h := &b.headers[i]
		h.Name, h.Namelen, h.Iov = &b.names[i][0], unix.SizeofSockaddrInet6, &b.vectors[i]
		h.SetIovlen(1)
	}
}

func (b *batch) call(trap, fd uintptr, from, to int) (int, syscall.Errno) {
	n, _, errno := unix.RawSyscall6(trap, fd, uintptr(unsafe.Pointer(&b.headers[from])), uintptr(to-from), unix.MSG_DONTWAIT, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(n), 0
}

type reader struct {
	batch
	raw   syscall.RawConn
	slots [batchSize][slotSize]byte
	count int
	// The closures are made once.
	try  func(fd uintptr) bool
	once func(fd uintptr)
}

func (r *reader) init(conn *net.UDPConn) (err error) {
	r.link()
	for i := range r.vectors {
		r.vectors[i].Base = &r.slots[i][0]
		r.vectors[i].SetLen(slotSize)
	}
	r.try = func(fd uintptr) bool {
		var errno syscall.Errno
		r.count, errno = r.call(unix.SYS_RECVMMSG, fd, 0, batchSize)
		return errno != unix.EAGAIN
	}
	r.once = func(fd uintptr) { r.try(fd) }
	r.raw, err = conn.SyscallConn()
	return err
}

func (r *reader) read(wait bool) (n int, err error) {
	if r.count = 0; wait {
		err = r.raw.Read(r.try)
	} else {
		err = r.raw.Control(r.once)
	}
	return r.count, err
}

// Offsets in sockaddr_in and sockaddr_in6.
const (
	portAt, addr4At  = 2, 4
	addr6At, scopeAt = 8, 24
)

func (r *reader) packet(i int) (netip.AddrPort, []byte) {
	name := &r.names[i]
	addr := netip.AddrFrom4([4]byte(name[addr4At:]))
	if binary.NativeEndian.Uint16(name[:]) == unix.AF_INET6 {
		addr = netip.AddrFrom16([16]byte(name[addr6At:])).Unmap()
		if scope := binary.NativeEndian.Uint32(name[scopeAt:]); scope != 0 {
			addr = addr.WithZone(strconv.Itoa(int(scope)))
		}
	}
	return netip.AddrPortFrom(addr, binary.BigEndian.Uint16(name[portAt:])), r.slots[i][:r.headers[i].length]
}

// A Writer is one goroutine's way to send. It implements lane.Output.
type Writer struct {
	batch
	raw  syscall.RawConn
	isV4 bool
	// Packets lie end to end, so that small ones stay in few cache lines.
	bytes       [batchSize * lane.MaxPacket]byte
	used, count int
	sendAll     func(fd uintptr)
}

// NewWriter returns a Writer to s.
func (s *Socket) NewWriter() *Writer {
	w := &Writer{raw: s.in.raw, isV4: s.conn.LocalAddr().(*net.UDPAddr).IP.To4() != nil}
	w.link()
	w.sendAll = func(fd uintptr) {
		for sent := 0; sent < w.count; {
			// A packet that cannot be sent is skipped: to the protocol it is lost.
			n, _ := w.call(unix.SYS_SENDMMSG, fd, sent, w.count)
			sent += max(n, 1)
		}
	}
	return w
}

// Buffer implements lane.Output.
func (w *Writer) Buffer() []byte { return w.bytes[w.used : w.used : w.used+lane.MaxPacket] }

// Send implements lane.Output. The packet leaves by the next Flush.
func (w *Writer) Send(to netip.AddrPort, packet []byte) {
	if len(packet) == 0 || len(packet) > lane.MaxPacket || w.isV4 && !to.Addr().Is4() {
		return
	}
	if &packet[0] != &w.bytes[w.used] {
		copy(w.bytes[w.used:], packet)
	}
	w.vectors[w.count].Base = &w.bytes[w.used]
	w.vectors[w.count].SetLen(len(packet))

	name := &w.names[w.count]
	binary.BigEndian.PutUint16(name[portAt:], to.Port())
	if w.isV4 {
		binary.NativeEndian.PutUint16(name[:], unix.AF_INET)
		*(*[4]byte)(name[addr4At:]) = to.Addr().As4()
	} else {
		binary.NativeEndian.PutUint16(name[:], unix.AF_INET6)
		*(*[16]byte)(name[addr6At:]) = to.Addr().As16()
		binary.NativeEndian.PutUint32(name[scopeAt:], scopeOf(to.Addr()))
	}
	w.used += len(packet)
	if w.count++; w.count == batchSize {
		w.Flush()
	}
}

func scopeOf(addr netip.Addr) uint32 {
	if addr.Zone() == "" {
		return 0
	}
	scope, _ := strconv.ParseUint(addr.Zone(), 10, 32) // packet wrote it
	return uint32(scope)
}

// Flush sends the packets that are waiting.
func (w *Writer) Flush() {
	if w.count > 0 {
		_ = w.raw.Control(w.sendAll) // fails only once the socket is closed
		w.used, w.count = 0, 0
	}
}

// Nap lets packets gather for a fraction of a millisecond, without being woken by
// each. Go's own timers are too coarse for it.
func Nap(d time.Duration) {
	length := unix.NsecToTimespec(int64(d))
	_, _, _ = unix.RawSyscall(unix.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&length)), 0, 0)
}
