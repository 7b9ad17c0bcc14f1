package webtransport

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	wt "github.com/quic-go/webtransport-go"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/webtrans"
	"github.com/tandem/tandem/internal/ws"
)

const (
	// The link notices silence sooner. This ends a connection that has none.
	idleTimeout = 20 * time.Second
	headerBytes = 8 << 10
	// A connection needs two streams, and HTTP/3 three or four that go one way.
	mostStreams = 8
	// receiveWindow is the most that a connection can have sent and unread.
	receiveWindow = 1 << 20
)

// A listener is a webtrans.Listener.
type listener struct {
	host         webtrans.Host
	public       webtrans.Offer
	certificates *certificates
	gate         *ws.Gate

	port      *port
	transport *quic.Transport
	server    *wt.Server
	running   sync.WaitGroup
}

func listen(host webtrans.Host, public webtrans.Offer, c *certificates) (webtrans.Listener, error) {
	l := &listener{host: host, public: public, certificates: c, gate: ws.NewGate(host.Limits), port: newPort(host)}
	l.transport = &quic.Transport{
		Conn: l.port, ConnContext: l.admit,
		// As over UDP: no state and no key exchange for an address that may be forged.
		VerifySourceAddress:              func(net.Addr) bool { return true },
		DisableVersionNegotiationPackets: true,
	}
	l.server = &wt.Server{
		H3: &http3.Server{Handler: l, MaxHeaderBytes: headerBytes},
		// Safari refuses a server that leaves any of these out.
		Config:      &wt.Config{MaxIncomingStreams: 1, MaxIncomingUniStreams: 1, MaxIncomingData: 1 << 60},
		CheckOrigin: l.allow,
	}
	conns, err := l.transport.Listen(
		&tls.Config{NextProtos: []string{http3.NextProtoH3}, GetCertificate: l.certificate, SessionTicketsDisabled: true},
		&quic.Config{
			EnableDatagrams: true, EnableStreamResetPartialDelivery: true, RequireStreamCreditRelease: true,
			InitialPacketSize: lane.MaxPacket, DisablePathMTUDiscovery: true,
			HandshakeIdleTimeout: ws.HandshakeTimeout / 2, MaxIdleTimeout: idleTimeout,
			MaxIncomingStreams: mostStreams, MaxIncomingUniStreams: mostStreams,
			MaxStreamReceiveWindow: receiveWindow, MaxConnectionReceiveWindow: receiveWindow,
		})
	if err != nil {
		return nil, errors.Join(err, l.transport.Close())
	}
	l.running.Go(func() { l.acceptAll(conns) })
	return l, nil
}

func (l *listener) certificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	current, _, err := l.certificates.at(time.Now())
	return current, err
}

func (l *listener) acceptAll(conns *quic.Listener) {
	for {
		conn, err := conns.Accept(context.Background())
		if err != nil {
			return // it is closed
		}
		l.running.Go(func() { l.serve(conn) })
	}
}

func (l *listener) Receive(from netip.AddrPort, packet []byte) { l.port.receive(from, packet) }

// Offer has no hashes if no certificate can be made, which sends pages to WebSocket.
func (l *listener) Offer() webtrans.Offer {
	offer := l.public
	if current, next, err := l.certificates.at(time.Now()); err == nil {
		offer.Hashes = []webtrans.Hash{sha256.Sum256(current.Leaf.Raw), sha256.Sum256(next.Leaf.Raw)}
	}
	return offer
}

func (l *listener) Close() {
	l.server.Close()
	l.transport.Close()
	l.running.Wait()
}
