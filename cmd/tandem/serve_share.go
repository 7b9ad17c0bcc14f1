package main

import (
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"slices"

	"github.com/tandem/tandem/server"
)

// share prints the addresses to give to players.
func share(out io.Writer, log *slog.Logger, options server.Options, srv *server.Server) {
	address := options.PublicAddress
	if address == "" {
		own, _ := net.InterfaceAddrs() // without them there is still loopback
		guess, advice := guessAddress(netip.MustParseAddrPort(srv.Addr()), own)
		if address = guess.String(); advice != "" && options.PublicURL == "" {
			log.Info(advice)
		}
	}
	fmt.Fprintf(out, "%s#%s\n", address, srv.Key())
	if options.PublicURL != "" {
		fmt.Fprintln(out, options.PublicURL)
	}
}

// guessAddress picks the address that the most players can reach, and says who cannot.
func guessAddress(listening netip.AddrPort, own []net.Addr) (_ netip.AddrPort, advice string) {
	best := listening.Addr()
	if best.IsUnspecified() {
		candidates := []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}
		for _, addr := range own {
			if prefix, err := netip.ParsePrefix(addr.String()); err == nil && prefix.Addr().IsGlobalUnicast() {
				candidates = append(candidates, prefix.Addr())
			}
		}
		best = slices.MaxFunc(candidates, func(a, b netip.Addr) int { return cmp.Compare(reach(a), reach(b)) })
	}
	switch {
	case best.IsLoopback():
		advice = "only this machine can connect; for others, listen on 0.0.0.0"
	case isPrivate(best):
		advice = fmt.Sprintf("the address is for this network only; for players outside it, forward UDP and TCP port %d here and set --public-address", listening.Port())
	}
	return netip.AddrPortFrom(best, listening.Port()), advice
}

var carrierNAT = netip.MustParsePrefix("100.64.0.0/10")

func isPrivate(a netip.Addr) bool { return a.IsPrivate() || carrierNAT.Contains(a) }

// reach puts IPv4 first, which every player has.
func reach(a netip.Addr) (rank int) {
	if a.IsLoopback() {
		return 0
	}
	if rank = 1; !isPrivate(a) {
		rank++
	}
	if a.Is4() {
		rank += 2
	}
	return rank
}
