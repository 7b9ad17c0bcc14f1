//go:build linux || darwin

package websock

import "golang.org/x/sys/unix"

func limitUnsent(socket uintptr) {
	_ = unix.SetsockoptInt(int(socket), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, unsentBytes)
}

// unsentBytes is how much the kernel should hold that it has not sent yet.
const unsentBytes = 8 << 10
