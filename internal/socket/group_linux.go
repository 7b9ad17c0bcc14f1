package socket

import (
	"net/netip"
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Group is many sockets that one goroutine reads.
type Group struct {
	epoll  int
	events [256]unix.EpollEvent
	slot   [slotSize]byte
}

// NewGroup returns a group with no sockets.
func NewGroup() (*Group, error) {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	return &Group{epoll: epoll}, err
}

// A Member is one socket of a Group, on a port of its own.
type Member struct {
	fd     int
	isIPv4 bool
	// connected spares the kernel a look for the route with each packet.
	connected netip.AddrPort
}

// Open adds a socket that can send to all of these addresses. Receive names it by
// the number given here.
func (g *Group) Open(to []netip.AddrPort, number int32) (m Member, err error) {
	family := unix.AF_INET
	for _, addr := range to {
		if addr.Addr().Is6() {
			family = unix.AF_INET6
		}
	}
	m.isIPv4 = family == unix.AF_INET
	if m.fd, err = unix.Socket(family, unix.SOCK_DGRAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0); err != nil {
		return m, err
	}
	m.Aim(to)
	event := unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(m.fd), Pad: number}
	if err = unix.EpollCtl(g.epoll, unix.EPOLL_CTL_ADD, m.fd, &event); err != nil {
		m.Close()
	}
	return m, err
}

// Aim has the socket hear from these addresses, in place of those before.
func (m *Member) Aim(to []netip.AddrPort) {
	var name sockaddr // of no family, which disconnects
	if m.connected = (netip.AddrPort{}); len(to) == 1 && name.set(to[0], m.isIPv4) {
		m.connected = to[0]
	}
	if _, _, errno := unix.RawSyscall(unix.SYS_CONNECT, uintptr(m.fd), uintptr(unsafe.Pointer(&name)), uintptr(len(name))); errno != 0 {
		m.connected = netip.AddrPort{}
	}
}

// Send sends a packet. One that cannot be sent is a lost one.
func (m Member) Send(to netip.AddrPort, packet []byte) {
	switch name := new(sockaddr); {
	case len(packet) == 0:
	case m.connected == to:
		_, _, _ = unix.RawSyscall6(unix.SYS_SENDTO, uintptr(m.fd), uintptr(unsafe.Pointer(&packet[0])), uintptr(len(packet)), 0, 0, 0)
	case name.set(to, m.isIPv4):
		_, _, _ = unix.RawSyscall6(unix.SYS_SENDTO, uintptr(m.fd), uintptr(unsafe.Pointer(&packet[0])), uintptr(len(packet)),
			0, uintptr(unsafe.Pointer(name)), uintptr(len(name)))
	}
}

// Close closes the socket. Receive must not be running.
func (m Member) Close() { unix.Close(m.fd) }

// Receive hands over the packets that have come. If there are none, it waits for
// up to timeout, rounded up to a millisecond, without giving up its thread.
func (g *Group) Receive(timeout time.Duration, deliver func(number int32, from netip.AddrPort, packet []byte)) {
	runtime.Gosched()
	milliseconds := (max(timeout, 0) + time.Millisecond - 1) / time.Millisecond
	ready, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(g.epoll), uintptr(unsafe.Pointer(&g.events)), uintptr(len(g.events)), uintptr(milliseconds), 0, 0)
	if errno != 0 {
		return
	}
	for _, event := range g.events[:ready] {
		var name sockaddr
		length := uint32(len(name))
		n, _, errno := unix.RawSyscall6(unix.SYS_RECVFROM, uintptr(event.Fd), uintptr(unsafe.Pointer(&g.slot)), slotSize,
			0, uintptr(unsafe.Pointer(&name)), uintptr(unsafe.Pointer(&length)))
		if errno == 0 {
			deliver(event.Pad, name.get(), g.slot[:n])
		}
	}
}

// Close closes the group, but not its sockets.
func (g *Group) Close() { unix.Close(g.epoll) }
