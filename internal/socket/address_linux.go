package socket

import (
	"encoding/binary"
	"net/netip"
	"strconv"

	"golang.org/x/sys/unix"
)

// A sockaddr is the kernel's sockaddr_in or sockaddr_in6.
type sockaddr [unix.SizeofSockaddrInet6]byte

const (
	portAt, addr4At  = 2, 4
	addr6At, scopeAt = 8, 24
)

func (a *sockaddr) get() netip.AddrPort {
	addr := netip.AddrFrom4([4]byte(a[addr4At:]))
	if binary.NativeEndian.Uint16(a[:]) == unix.AF_INET6 {
		addr = netip.AddrFrom16([16]byte(a[addr6At:])).Unmap()
		if scope := binary.NativeEndian.Uint32(a[scopeAt:]); scope != 0 {
			addr = addr.WithZone(strconv.Itoa(int(scope)))
		}
	}
	return netip.AddrPortFrom(addr, binary.BigEndian.Uint16(a[portAt:]))
}

// set reports false for an address that an IPv4 socket cannot send to.
func (a *sockaddr) set(to netip.AddrPort, forIPv4 bool) bool {
	binary.BigEndian.PutUint16(a[portAt:], to.Port())
	if forIPv4 {
		if to.Addr().Is4() {
			binary.NativeEndian.PutUint16(a[:], unix.AF_INET)
			*(*[4]byte)(a[addr4At:]) = to.Addr().As4()
		}
		return to.Addr().Is4()
	}
	var scope uint64
	if zone := to.Addr().Zone(); zone != "" {
		scope, _ = strconv.ParseUint(zone, 10, 32) // get wrote it
	}
	binary.NativeEndian.PutUint16(a[:], unix.AF_INET6)
	*(*[16]byte)(a[addr6At:]) = to.Addr().As16()
	binary.NativeEndian.PutUint32(a[scopeAt:], uint32(scope))
	return true
}
