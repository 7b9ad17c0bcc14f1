package main

import (
	"context"
	"crypto/rand"
	"io"
	mathrand "math/rand/v2"
	"net"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/udp"
	"github.com/tandem/tandem/internal/ws"
)

const upgradeRequest = "GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n" +
	"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Protocol: " + ws.Plain + "\r\n\r\n"

// sendGarbage sends 20,000 datagrams a second, a quarter with the first bits of Tandem's and the rest with QUIC's, and 100 TCP streams.
func sendGarbage(ctx context.Context, o *offender) {
	socket, err := net.Dial("udp", o.hostPort)
	if err != nil {
		return
	}
	defer socket.Close()
	garbage := make([]byte, 1400)
	for tick := time.Tick(10 * time.Millisecond); ctx.Err() == nil; <-tick {
		for range 200 {
			rand.Read(garbage[:64])
			_, err := socket.Write(garbage[:1+mathrand.IntN(len(garbage))])
			o.note(err)
		}
		if stream, err := net.Dial("tcp", o.hostPort); err == nil {
			_, _ = stream.Write(garbage)
			stream.Close()
		}
	}
}

type packetOutput struct{ net.Conn }

func (packetOutput) Buffer() []byte                         { return make([]byte, 0, lane.MaxPacket) }
func (p packetOutput) Send(_ netip.AddrPort, packet []byte) { _, _ = p.Write(packet) }

// leaveHandshakesOpen makes 50 key exchanges a second for each of five addresses' worth, and confirms none. Loopback has no limit of its own.
func leaveHandshakesOpen(ctx context.Context, o *offender) {
	server := netip.MustParseAddrPort(o.hostPort)
	reply := make([]byte, lane.MaxPacket)
	for tick := time.Tick(4 * time.Millisecond); ctx.Err() == nil; <-tick {
		socket, err := net.Dial("udp", o.hostPort)
		if err != nil {
			return
		}
		dialer := udp.NewDialer(0, udp.DialConfig{Addrs: []netip.AddrPort{server}, Rand: rand.Reader})
		dialer.Flush(0, packetOutput{socket})
		_ = socket.SetReadDeadline(time.Now().Add(100 * time.Millisecond))
		if size, err := socket.Read(reply); err == nil {
			dialer.Receive(0, server, reply[:size])
			dialer.Flush(0, packetOutput{socket})
			o.note(nil)
		}
		socket.Close()
	}
}

// holdConnections opens 500 a second, says its piece on each, and keeps the last 5,000 open.
func holdConnections(ctx context.Context, o *offender, piece string) {
	var held [5000]net.Conn
	hold := func(i int, conn net.Conn) {
		if held[i] != nil {
			held[i].Close()
		}
		held[i] = conn
	}
	for i, tick := 0, time.Tick(2*time.Millisecond); ctx.Err() == nil; i++ {
		if conn, err := net.DialTimeout("tcp", o.hostPort, time.Second); err == nil {
			_, err = io.WriteString(conn, piece)
			o.note(err)
			hold(i%len(held), conn)
		}
		<-tick
	}
	for i := range held {
		hold(i, nil)
	}
}
