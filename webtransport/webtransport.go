// Package webtransport lets browsers reach a server over WebTransport, on its one port
// number and with a certificate that needs no set-up. It is a package of its own so that
// only programs that want it carry QUIC.
//
//	srv, err := server.Start(server.Options{Listen: ":7777", WebTransport: webtransport.New(webtransport.Options{})})
package webtransport

import (
	"cmp"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/webtrans"
	"github.com/tandem/tandem/server"
)

// Options configure WebTransport. The zero value suits most servers.
type Options struct {
	// PublicAddress is the host:port at which the server's UDP port is reached by pages
	// that connect through a proxy. Without it they try the proxy's host and the port
	// that the server listens on.
	PublicAddress string
	// Rotation is how long each certificate is used, at most 4 days. Zero is one day.
	Rotation time.Duration
}

// New returns the value for server.Options.WebTransport.
func New(options Options) server.WebTransport { return plugin{Options: options} }

type plugin struct {
	plug.IsWebTransport
	Options
}

func (p plugin) Listen(host webtrans.Host) (webtrans.Listener, error) {
	if p.Rotation < 0 || p.Rotation > longestRotation {
		return nil, fmt.Errorf("the rotation of certificates is %v, but must be from 0 to %v", p.Rotation, longestRotation)
	}
	public := webtrans.Offer{Port: host.Addr.Port()}
	if p.PublicAddress != "" {
		name, service, _ := net.SplitHostPort(p.PublicAddress) // an error leaves no port
		port, err := strconv.ParseUint(service, 10, 16)
		if err != nil || port == 0 {
			return nil, fmt.Errorf("the public address %q is not host:port", p.PublicAddress)
		}
		public.Host, public.Port = name, uint16(port)
	}
	return listen(host, public, &certificates{rotation: cmp.Or(p.Rotation, defaultRotation)})
}
