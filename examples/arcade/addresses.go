package main

import (
	"fmt"
	"io"
	"net"
	"net/netip"
)

func printAddresses(out io.Writer, listening string, brief bool) {
	interfaces, _ := net.InterfaceAddrs() // without them, this machine can still play
	here, others := reachableAt(netip.MustParseAddrPort(listening), interfaces)
	query := ""
	if brief {
		query = "?brief"
	}
	fmt.Fprintf(out, "\n  Play at          http://%s/%s\n", here, query)
	for _, address := range others {
		fmt.Fprintf(out, "  On your network  http://%s/%s\n", address, query)
	}
	fmt.Fprint(out, "\nA second tab is a second player. ")
	if netip.MustParseAddrPort(listening).Addr().IsLoopback() {
		fmt.Fprintf(out, "With --listen :%s, so is a friend's machine. ", defaultPort)
	}
	fmt.Fprintln(out, "Ctrl-C ends it.")
}

// reachableAt returns the address for this machine's browser, and any further ones for other machines.
func reachableAt(listening netip.AddrPort, interfaces []net.Addr) (here netip.AddrPort, others []netip.AddrPort) {
	if !listening.Addr().IsUnspecified() {
		return listening, nil
	}
	for _, one := range interfaces {
		prefix, err := netip.ParsePrefix(one.String())
		if ip := prefix.Addr(); err == nil && ip.Is4() && ip.IsGlobalUnicast() {
			others = append(others, netip.AddrPortFrom(ip, listening.Port()))
		}
	}
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), listening.Port()), others
}
