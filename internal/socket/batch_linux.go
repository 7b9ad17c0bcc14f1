package socket

import (
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tandem/tandem/internal/lane"
)

const batchSize = 64

// mmsghdr is the kernel's struct of that name.
type mmsghdr struct {
	unix.Msghdr
	length uint32
}

// A batch is the arguments of recvmmsg or sendmmsg.
type batch struct {
	headers [batchSize]mmsghdr
	vectors [batchSize]unix.Iovec
	names   [batchSize]sockaddr
}

func (b *batch) link() {
	for i := range b.headers {
		h := &b.headers[i]
		h.Name, h.Namelen, h.Iov = &b.names[i][0], uint32(len(b.names[i])), &b.vectors[i]
		h.SetIovlen(1)
	}
}

// call returns how many messages went through. It never blocks, so it is a raw
// call: an ordinary one wakes the runtime's monitor thread, which at light load
// costs more than the packets do.
func (b *batch) call(trap uintptr, fd, from, to int) int {
	n, _, errno := unix.RawSyscall6(trap, uintptr(fd), uintptr(unsafe.Pointer(&b.headers[from])), uintptr(to-from), unix.MSG_DONTWAIT, 0, 0)
	if errno != 0 {
		return 0
	}
	return int(n)
}

// A Writer is one goroutine's way to send. It implements lane.Output.
type Writer struct {
	batch
	socket *Socket
	// Packets lie end to end, so that small ones stay in few cache lines.
	bytes       [batchSize * lane.MaxPacket]byte
	used, count int
}

// NewWriter returns a Writer to s.
func (s *Socket) NewWriter() *Writer {
	w := &Writer{socket: s}
	w.link()
	return w
}

// Buffer implements lane.Output.
func (w *Writer) Buffer() []byte { return w.bytes[w.used : w.used : w.used+lane.MaxPacket] }

// Send implements lane.Output. The packet leaves by the next Flush.
func (w *Writer) Send(to netip.AddrPort, packet []byte) {
	if len(packet) == 0 || len(packet) > lane.MaxPacket || !w.names[w.count].set(to, w.socket.isIPv4) {
		return
	}
	if &packet[0] != &w.bytes[w.used] {
		copy(w.bytes[w.used:], packet)
	}
	w.vectors[w.count].Base = &w.bytes[w.used]
	w.vectors[w.count].SetLen(len(packet))
	w.used += len(packet)
	if w.count++; w.count == batchSize {
		w.Flush()
	}
}

// Flush sends the packets that are waiting. One that cannot be sent is skipped:
// to the protocol it is lost.
func (w *Writer) Flush() {
	for sent := 0; sent < w.count; {
		sent += max(w.call(unix.SYS_SENDMMSG, w.socket.fd, sent, w.count), 1)
	}
	w.used, w.count = 0, 0
}
