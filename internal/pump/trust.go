package pump

import (
	"net"
	"net/netip"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/login"
)

// CheckToken refuses a login token that must not be sent to the pump's server.
func (p *Pump) CheckToken(token string) *fault.Error { return p.checkTokenFor(p.target, token) }

func (p *Pump) checkTokenFor(target Target, token string) *fault.Error {
	if _, real := p.wire.(*socketWire); real {
		return target.CheckToken(token)
	}
	return login.CheckTokenSize(token)
}

// CheckToken refuses a login token if whoever is on the way to t could pose as t and take it.
func (t Target) CheckToken(token string) *fault.Error {
	host, _, _ := net.SplitHostPort(t.HostPort) // ParseTarget has joined them
	addr, _ := netip.ParseAddr(host)
	local := strings.EqualFold(host, "localhost") || addr.IsLoopback() || addr.IsUnspecified()
	overTLS := t.Info != "" || strings.HasPrefix(t.WebSocket, "wss:") || strings.HasPrefix(t.WebTransport, "wss:")
	if token == "" || local || overTLS || t.Pin != nil {
		return login.CheckTokenSize(token)
	}
	return fault.New(fault.Unauthorized, "a login token goes only to a verified server; write the address as %s#KEY, with the key that the server prints, or as https://host", t.HostPort)
}
