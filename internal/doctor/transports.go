package doctor

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/pump"
	"github.com/tandem/tandem/internal/session"
	"github.com/tandem/tandem/internal/ws"
)

func (e *exam) probe(address string, transport pump.Transport) session.Reading {
	ended := make(chan struct{})
	probe := pump.StartProbe(pump.Sockets{}, address, transport, e.Patience, func() { close(ended) })
	if _, done := probe.Reading(); !done {
		select {
		case <-ended:
		case <-e.ctx.Done():
			probe.Stop()
		}
	}
	reading, _ := probe.Reading()
	return reading
}

func pinged(check, address string, roundTrip time.Duration) Finding {
	address, _, _ = strings.Cut(address, "#")
	return passed(check, "%s answers in %.1f ms", address, roundTrip.Seconds()*1000)
}

// judge has the fixes that are the same for every transport. silence is the fix for no answer.
func judge(check, address string, r session.Reading, silence string, args ...any) Finding {
	switch {
	case r.Err == nil:
		return pinged(check, address, r.RoundTrip)
	case r.Err.Code == fault.WrongKey:
		return failed(check, "a server with another key answers", "correct --public-address, the port forward or the key in the address")
	case r.Err.Code == fault.WrongProtocol:
		return failed(check, r.Err.Detail, "upgrade the older one")
	case r.Err.Code == fault.LimitReached:
		return failed(check, r.Err.Detail, "raise the limit %s, and list any proxy in trusted_proxies", r.Err.Limit)
	}
	return failed(check, r.Err.Detail, silence, args...)
}

// udpAddress is where a native client sends its packets, or empty if it has no way to know.
func (e *exam) udpAddress() string {
	switch {
	case e.direct():
		return e.target.HostPort
	case e.server != nil:
		return e.server.UDP
	}
	return ""
}

func (e *exam) withKey(hostPort string) string {
	if e.server != nil {
		return hostPort + "#" + e.server.Key.String()
	} else if e.target.Pin != nil {
		return hostPort + "#" + e.target.Pin.String()
	}
	return hostPort
}

func (e *exam) udpFix() string {
	_, port, _ := net.SplitHostPort(e.udpAddress()) // an error leaves no port
	fix := fmt.Sprintf("open UDP port %s in the firewall, and forward it if there is a router", cmp.Or(port, e.port))
	if !e.direct() {
		fix += "; a proxy does not carry UDP, so --public-address must lead to the server itself"
	}
	return fix
}

func (e *exam) checkUDP() Finding {
	address := e.udpAddress()
	if address == "" {
		return skipped("udp", "the server has not told its address")
	}
	reading := e.probe(e.withKey(address), pump.UDPOnly)
	if reading.Err != nil {
		reading.Err = fault.New(reading.Err.Code, "%s", strings.Replace(reading.Err.Detail, e.withKey(address), address, 1))
	}
	return judge("udp", address, reading, "%s", e.udpFix())
}

func (e *exam) checkWebSocket() Finding {
	if !e.speaksHTTP {
		return skipped("websocket", "it needs HTTP")
	}
	reading := e.probe(e.address, pump.WebSocketOnly)
	if reading.Err == nil || reading.Err.Code != fault.Unreachable {
		return judge("websocket", e.target.WebSocket, reading, "see the server's log")
	}
	switch status := e.upgrade(); status {
	case http.StatusUpgradeRequired, http.StatusBadRequest:
		return failed("websocket", "a proxy drops the Upgrade header", "have it use HTTP/1.1 and pass Upgrade and Connection to the server")
	case http.StatusSwitchingProtocols:
		return failed("websocket", reading.Err.Detail, "a proxy lets the upgrade through but not what follows: turn its buffering off, and have it pass Sec-WebSocket-Protocol")
	default:
		return failed("websocket", reading.Err.Detail, "have the proxy pass WebSocket upgrades of %s to the server", e.webSocket.Path)
	}
}

// upgrade is the HTTP status of a bare WebSocket, or zero.
func (e *exam) upgrade() int {
	ctx, cancel := e.patiently()
	defer cancel()
	stay := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	defer stay.CloseIdleConnections()
	socket, response, _ := websocket.Dial(ctx, e.target.WebSocket, &websocket.DialOptions{HTTPClient: stay, Subprotocols: []string{ws.Noise}})
	if socket != nil {
		_ = socket.CloseNow() // it has told all that it can
	}
	if response == nil {
		return 0
	}
	return response.StatusCode
}

// advertised checks the addresses that the server gives to clients, but for those that
// have been tried.
func (e *exam) advertised() (checks []func() Finding) {
	if e.server == nil {
		return nil
	}
	if public := e.server.UDP; e.direct() && e.server.Public && public != e.target.HostPort {
		checks = append(checks, func() Finding {
			return judge("public address", public, e.probe(e.withKey(public), pump.UDPOnly),
				"clients are sent to %s: set --public-address to where players reach this server, or open that UDP port", public)
		})
	}
	public, problem := pump.ParseTarget(e.server.URL, pump.BestTransport)
	if e.server.URL != "" && problem == nil && public.WebSocket != e.target.WebSocket {
		checks = append(checks, func() Finding {
			return judge("public url", e.server.URL, e.probe(e.withKey(e.server.URL), pump.WebSocketOnly),
				"correct --public-url, or run tandem doctor %s", e.server.URL)
		})
	}
	return checks
}
