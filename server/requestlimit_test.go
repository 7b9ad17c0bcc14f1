package server

import (
	"net"
	"net/http"
	"net/netip"
	"testing"
)

type caller struct {
	net.Conn
	from   net.Addr
	closed bool
}

func (c *caller) RemoteAddr() net.Addr { return c.from }
func (c *caller) Close() error         { c.closed = true; return nil }

type doorbell struct {
	net.Listener
	next *caller
}

func (d *doorbell) Accept() (net.Conn, error) { return d.next, nil }

func TestSilentConnectionsPushOutOnlyTheirOwn(t *testing.T) {
	bell := new(doorbell)
	limit := newRequestLimit(bell, 4)
	call := func(from string) *caller {
		bell.next = &caller{from: net.TCPAddrFromAddrPort(netip.AddrPortFrom(netip.MustParseAddr(from), 1))}
		_, _ = limit.Accept()
		return bell.next
	}
	player, download := call("192.0.2.1"), call("192.0.2.9")
	limit.note(download, http.StateActive)
	var silent []*caller
	for range 10 {
		silent = append(silent, call("192.0.2.9"))
	}
	if player.closed || download.closed {
		t.Errorf("closed another address's connection: %t; one that was being served: %t", player.closed, download.closed)
	}
	for i, c := range silent {
		if c.closed != (i < 8) {
			t.Errorf("silent connection %d: closed is %t", i, c.closed)
		}
		limit.note(c, http.StateClosed)
	}
	limit.note(player, http.StateHijacked)
	if len(limit.places) != 1 || len(limit.byOrigin) != 1 {
		t.Errorf("%d places and %d addresses are left, want the download's", len(limit.places), len(limit.byOrigin))
	}
}
