package main

import (
	"net"
	"net/netip"
	"strings"
	"testing"
)

func TestAWildcardListenerSharesTheAddressThatMostPlayersReach(t *testing.T) {
	for own, want := range map[string]string{
		"127.0.0.1/8 fe80::1/64":                   "127.0.0.1:7777 only this machine",
		"127.0.0.1/8 192.168.1.5/24 172.17.0.1/16": "192.168.1.5:7777 the address is for this network only",
		"10.0.0.2/8 2001:db8::1/64 192.0.2.7/24":   "192.0.2.7:7777 ",
		"fd00::1/64 2001:db8::1/64":                "[2001:db8::1]:7777 ",
	} {
		var addrs []net.Addr
		for cidr := range strings.FieldsSeq(own) {
			ip, network, _ := net.ParseCIDR(cidr)
			addrs = append(addrs, &net.IPNet{IP: ip, Mask: network.Mask})
		}
		if guess, advice := guessAddress(netip.MustParseAddrPort("[::]:7777"), addrs); !strings.HasPrefix(guess.String()+" "+advice, want) {
			t.Errorf("%s gives %v, %q", own, guess, advice)
		}
	}
}
