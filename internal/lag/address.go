package lag

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const resolveTimeout = 10 * time.Second

// addresses are those of one name, IPv4 first: a server's default is 127.0.0.1,
// while many systems put ::1 first for localhost.
type addresses []netip.AddrPort

func resolveEnds(listen, to string) (local netip.AddrPort, server addresses, err error) {
	locals, err := resolve(listen)
	if err != nil {
		return local, nil, fmt.Errorf("cannot listen on %q: %w", listen, err)
	}
	local = locals[0]

	to, _, _ = strings.Cut(to, "#")
	if server, err = resolve(to); err != nil {
		return local, nil, fmt.Errorf("cannot relay to %q: %w", to, err)
	}
	port := server[0].Port()
	if port == 0 {
		return local, nil, fmt.Errorf("cannot relay to %q: give the port that the server listens on", to)
	}
	if server[0].Addr().IsUnspecified() { // copied from the server's own --listen
		server = addresses{
			netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), port),
			netip.AddrPortFrom(netip.IPv6Loopback(), port),
		}
	}
	if slices.ContainsFunc(server, func(target netip.AddrPort) bool { return receives(local, target) }) {
		return local, nil, fmt.Errorf("%s and %s are the same address, so the proxy would relay to itself; listen on another port", listen, to)
	}
	return local, server, nil
}

func resolve(address string) (addresses, error) {
	host, portText, err := net.SplitHostPort(strings.TrimSpace(address))
	if err != nil {
		return nil, errors.New("give HOST:PORT, such as 127.0.0.1:7777 or [::1]:7777")
	}
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return nil, errors.New("give a port number up to 65535")
	}
	ips, err := lookUp(host)
	if err != nil {
		return nil, err
	}
	var found addresses
	for _, ip := range ips {
		found = append(found, netip.AddrPortFrom(ip.Unmap(), uint16(port)))
	}
	slices.SortStableFunc(found, func(a, b netip.AddrPort) int { return a.Addr().BitLen() - b.Addr().BitLen() })
	return found, nil
}

func lookUp(host string) ([]netip.Addr, error) {
	if host == "" {
		return []netip.Addr{netip.IPv4Unspecified()}, nil
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{ip}, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), resolveTimeout)
	defer cancel()
	return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
}

// receives reports whether a socket bound to local gets what is sent to target.
func receives(local, target netip.AddrPort) bool {
	return local == target ||
		local.Port() == target.Port() && local.Addr().IsUnspecified() && isThisMachine(target.Addr())
}

func isThisMachine(ip netip.Addr) bool {
	own, _ := net.InterfaceAddrs() // without the list, loopback is still known
	return ip.IsLoopback() || slices.ContainsFunc(own, func(address net.Addr) bool {
		network, ok := address.(*net.IPNet)
		return ok && network.IP.Equal(ip.AsSlice())
	})
}

// bind takes one port number for both UDP and TCP.
func bind(local netip.AddrPort) (*net.UDPConn, *net.TCPListener, error) {
	// The port that the system picks for UDP may be taken for TCP, so port 0 gets more tries.
	const tries = 20
	for try := 1; ; try++ {
		socket, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(local))
		if err != nil {
			return nil, nil, bindError(local, "UDP", err)
		}
		port := socket.LocalAddr().(*net.UDPAddr).AddrPort().Port()
		listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(netip.AddrPortFrom(local.Addr(), port)))
		if err == nil {
			return socket, listener, nil
		}
		socket.Close()
		if local.Port() != 0 || try == tries {
			return nil, nil, bindError(local, "TCP", err)
		}
	}
}

func bindError(local netip.AddrPort, protocol string, err error) error {
	const windowsAddressInUse = syscall.Errno(10048)
	if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsAddressInUse) {
		return fmt.Errorf("cannot listen on %s: the %s port is in use; stop the program that has it, or choose another", local, protocol)
	}
	if cause, ok := errors.AsType[*os.SyscallError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot listen on %s: %w", local, err)
}
