package pump

import (
	"net"
	"net/netip"
	"strconv"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/udp"
)

// DefaultPort is the port of an address that names none.
const DefaultPort = "7777"

// ParseAddress splits host[:port][#KEY]. An empty host is this machine.
func ParseAddress(address string) (hostPort string, pin *udp.PublicKey, problem *fault.Error) {
	bad := func(cause string) *fault.Error {
		return fault.New(fault.BadRequest, "the address %q %s; write it as host:port or host:port#KEY", address, cause)
	}
	hostPort, key, pinned := strings.Cut(strings.TrimSpace(address), "#")
	if pinned {
		parsed, err := udp.ParsePublicKey(key)
		if err != nil {
			return "", nil, bad("has a key that is not one that a server prints")
		}
		pin = &parsed
	}
	if strings.Contains(hostPort, "/") {
		return "", nil, bad("is a URL")
	}
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		host, port = strings.Trim(hostPort, "[]"), DefaultPort
		if _, err := netip.ParseAddr(host); err != nil && strings.Contains(host, ":") {
			return "", nil, bad("has too many colons")
		}
	}
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return "", nil, bad("has no port from 1 to 65535")
	}
	if host == "" {
		host = "localhost"
	}
	return net.JoinHostPort(host, port), pin, nil
}
