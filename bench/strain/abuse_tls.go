package main

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/netip"
	"os"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
)

// writeCertificate puts a self-signed certificate and its key in one file.
func writeCertificate(path string) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{DNSNames: []string{"localhost"}, NotAfter: time.Now().AddDate(0, 3, 0)}
	public, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return err
	}
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: public}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})...)
	return os.WriteFile(path, both, 0o600)
}

// leaveTLSOpen makes the server sign a key exchange on each connection, and never answers.
func leaveTLSOpen(ctx context.Context, o *offender) {
	near, far := net.Pipe()
	go func() { _ = tls.Client(near, &tls.Config{ServerName: "localhost"}).Handshake() }()
	hello := make([]byte, 16<<10)
	size, err := far.Read(hello)
	if far.Close(); err == nil {
		holdConnections(ctx, o, string(hello[:size]))
	}
}

// retriesOnly hears nothing of QUIC but the Retry that validates its address.
type retriesOnly struct {
	net.PacketConn
	heard func()
}

func (c retriesOnly) ReadFrom(packet []byte) (int, net.Addr, error) {
	const retry = 0xf0
	for {
		size, from, err := c.PacketConn.ReadFrom(packet)
		if err != nil {
			return size, from, err
		}
		if size > 0 && packet[0]&retry == retry {
			c.heard()
			return size, from, nil
		}
	}
}

func (retriesOnly) SetReadBuffer(int) error  { return nil }
func (retriesOnly) SetWriteBuffer(int) error { return nil }

// leaveQUICOpen starts 250 handshakes a second from a validated address, and finishes none.
func leaveQUICOpen(ctx context.Context, o *offender) {
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		return
	}
	defer socket.Close()
	transport := &quic.Transport{Conn: retriesOnly{socket, func() { o.note(nil) }}}
	defer transport.Close()
	server := net.UDPAddrFromAddrPort(netip.MustParseAddrPort(o.hostPort))
	var all sync.WaitGroup
	for tick := time.Tick(4 * time.Millisecond); ctx.Err() == nil; <-tick {
		all.Go(func() {
			briefly, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
			defer cancel()
			_, _ = transport.Dial(briefly, server, &tls.Config{ServerName: "localhost", NextProtos: []string{"h3"}}, nil)
		})
	}
	all.Wait()
}
