package pump

import (
	"cmp"
	"net"
	"net/url"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/info"
	"github.com/tandem/tandem/internal/udp"
	"github.com/tandem/tandem/internal/webtrans"
)

// A Transport says which transports a client may use.
type Transport uint8

// The choices, which package tandem explains.
const (
	BestTransport Transport = iota
	UDPOnly
	WebSocketOnly
	WebTransportOnly
)

// A Target is the ways to a server that an address and a Transport allow.
type Target struct {
	HostPort string
	Pin      *udp.PublicKey
	UDP      bool
	// Info, if set, is the URL that tells the UDP address and its key. HostPort is then TLS's.
	Info string
	// WebSocket is a URL, or empty if that transport may not be used.
	WebSocket string
	// WebTransport is that same URL if WebTransport may be used, whose offer is beside it.
	WebTransport string
	// Encrypt is set if the address promises Tandem's own encryption.
	Encrypt bool
}

// ParseTarget reads host[:port][#KEY], or an https://, ws:// or wss:// URL, which may
// have a #KEY too.
func ParseTarget(address string, transport Transport) (t Target, problem *fault.Error) {
	if strings.Contains(address, "://") {
		t, problem = parseURL(address)
	} else if t.HostPort, t.Pin, problem = ParseAddress(address); problem == nil {
		t.UDP, t.Encrypt = !inBrowser, true
		t.WebSocket = (&url.URL{Scheme: "ws", Host: t.HostPort, Path: "/ws"}).String()
	}
	if webtrans.Browser() != nil {
		t.WebTransport = t.WebSocket
	}
	switch {
	case problem != nil:
		return Target{}, problem
	case transport == UDPOnly && !t.UDP:
		return Target{}, fault.New(fault.BadRequest, "only UDP is allowed, but %q cannot be reached over UDP from here", address)
	case transport == UDPOnly:
		t.WebSocket = ""
	case transport == WebSocketOnly:
		t.UDP, t.WebTransport = false, ""
	case transport == WebTransportOnly && t.WebTransport == "":
		return Target{}, fault.New(fault.BadRequest, "only WebTransport is allowed, which needs a browser that has it, and a page from https:// or localhost")
	case transport == WebTransportOnly:
		t.WebSocket = ""
	case transport != BestTransport:
		return Target{}, fault.New(fault.BadRequest, "there is no transport %d", transport)
	}
	return t, nil
}

func parseURL(address string) (Target, *fault.Error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Scheme != "ws" && u.Scheme != "wss" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil {
		return Target{}, fault.New(fault.BadRequest, "the address %q is not a server's URL; write it as host:port, https://host/prefix, ws://host:port or wss://host/prefix", address)
	}
	defaultPort, anyTransport := "80", u.Scheme == "https"
	if u.Scheme != "ws" {
		u.Scheme, defaultPort = "wss", "443"
	}
	short := net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPort))
	if strings.Contains(address, "#") {
		short += "#" + u.Fragment
	}
	hostPort, pin, problem := ParseAddress(short)
	if u.Fragment = ""; !strings.HasSuffix(strings.TrimSuffix(u.Path, "/"), "/ws") {
		u = u.JoinPath("ws")
	}
	t := Target{HostPort: hostPort, Pin: pin, WebSocket: u.String()}
	if anyTransport {
		t.UDP, t.Info = !inBrowser, info.Beside(u, info.Name).String()
	}
	return t, problem
}
