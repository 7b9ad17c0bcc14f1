package server

import (
	"net/netip"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/websock"
)

func TestOneAddressCannotUseUpTheTLSHandshakes(t *testing.T) {
	gate := tlsGate{limits: limits.Defaults(), proxies: websock.Proxies{netip.MustParsePrefix("10.0.0.0/8")}, now: func() time.Duration { return time.Hour }}
	admitted := func(from string) (count int) {
		for range 400 {
			if gate.admits(netip.MustParseAddr(from)) {
				count++
			}
		}
		return count
	}
	if first, second, proxy := admitted("192.0.2.1"), admitted("::ffff:192.0.2.2"), admitted("10.0.0.1"); first != 300 || second != 300 || proxy != 400 {
		t.Errorf("two addresses got %d and %d, and a proxy %d; want 300, 300 and 400", first, second, proxy)
	}
}
