package socket

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A busy server spends more on being woken than on packets, and a room's packets
// come within a moment of each other. So once it is busy it lets them gather, and
// it keeps its thread while it waits, which spares the Go scheduler a round.
const (
	busyRate   = 2000 // packets a second
	ratePeriod = 100 * time.Millisecond
	gathering  = 800 * time.Microsecond
	// longestHold bounds how long other goroutines go without this thread.
	longestHold = 5 * time.Millisecond
)

// A Socket is a descriptor that Go's poller does not know. The poller would be
// told of every packet that is sent too, and times out only by milliseconds.
type Socket struct {
	fd, alarm int
	isIPv4    bool
	// alone is set if other goroutines have no other thread to run on.
	alone bool

	batch
	slots [batchSize][slotSize]byte
	// full is set if the last Read may have left packets, and fed if it had any.
	full, fed, busy bool
	counted         int
	countedSince    time.Time
}

// New takes over conn, and closes it.
func New(conn *net.UDPConn) (*Socket, error) {
	defer conn.Close()
	widenBuffers(conn)
	s := &Socket{isIPv4: conn.LocalAddr().(*net.UDPAddr).IP.To4() != nil, alone: runtime.GOMAXPROCS(0) == 1}
	s.link()
	for i := range s.vectors {
		s.vectors[i].Base = &s.slots[i][0]
		s.vectors[i].SetLen(slotSize)
	}

	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	controlErr := raw.Control(func(fd uintptr) { s.fd, err = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
	if err := cmp.Or(controlErr, err); err != nil {
		return nil, err
	}
	if s.alarm, err = unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK); err != nil {
		return nil, errors.Join(err, unix.Close(s.fd))
	}
	// Packets fit any path, and one that may not be fragmented needs no IP id.
	_ = unix.SetsockoptInt(s.fd, unix.IPPROTO_IP, unix.IP_MTU_DISCOVER, unix.IP_PMTUDISC_DO)
	return s, nil
}

// Wait returns when there is a packet, after Interrupt, or after timeout. It may
// return early.
func (s *Socket) Wait(timeout time.Duration) {
	if s.alone {
		runtime.Gosched()
	}
	if s.full || timeout <= 0 {
		return
	}
	if elapsed := time.Since(s.countedSince); elapsed > ratePeriod {
		s.busy = float64(s.counted) > busyRate*elapsed.Seconds()
		s.counted, s.countedSince = 0, s.countedSince.Add(elapsed)
	}
	// More packets are likely on their way, and waking for the first of them would be wasted.
	if s.busy && s.fed {
		letGather()
		return
	}
	events := [...]unix.PollFd{{Fd: int32(s.fd), Events: unix.POLLIN}, {Fd: int32(s.alarm), Events: unix.POLLIN}}
	if s.busy {
		limit := unix.NsecToTimespec(int64(min(timeout, longestHold)))
		_, _, _ = unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&events)), uintptr(len(events)), uintptr(unsafe.Pointer(&limit)), 0, 0, 0)
	} else {
		limit := unix.NsecToTimespec(int64(min(timeout, time.Hour)))
		_, _ = unix.Ppoll(events[:], &limit, nil)
	}
	if events[1].Revents != 0 {
		var count [8]byte
		_, _ = unix.Read(s.alarm, count[:])
	} else if events[0].Revents != 0 && s.busy {
		letGather()
	}
}

func letGather() {
	nap := unix.NsecToTimespec(int64(gathering))
	_, _, _ = unix.RawSyscall(unix.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&nap)), 0, 0)
}

// Interrupt ends the present or the next Wait. Any goroutine may call it, until Close.
func (s *Socket) Interrupt() {
	one := uint64(1)
	_, _ = unix.Write(s.alarm, (*[8]byte)(unsafe.Pointer(&one))[:])
}

// Read returns how many packets have come, for Packet to give. It does not wait.
func (s *Socket) Read() int {
	n := s.call(unix.SYS_RECVMMSG, s.fd, 0, batchSize)
	s.full, s.fed, s.counted = n == batchSize, n > 0, s.counted+n
	return n
}

// Packet returns one of the packets of the last Read.
func (s *Socket) Packet(i int) (from netip.AddrPort, packet []byte) {
	return s.names[i].get(), s.slots[i][:s.headers[i].length]
}

// Close closes the socket. Nothing may be using it.
func (s *Socket) Close() error { return errors.Join(unix.Close(s.fd), unix.Close(s.alarm)) }
