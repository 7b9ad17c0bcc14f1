// Package socket is UDP for processes that handle many packets: the server's one
// Socket, and the load generator's Group of many. It allocates nothing for a
// packet. On Linux it calls the kernel itself, in batches; elsewhere it uses
// package net.
//
// A Socket has one reader, which alternates Wait and Read, and any number of
// Writers.
package socket

import "net"

const (
	// slotSize holds QUIC's packets, which fill an Ethernet frame. Tandem's own are
	// shorter, so one that is too long is seen to be.
	slotSize = 1472
	// bufferSize rides out a few beats of a full core. The system may cap it.
	bufferSize = 8 << 20
)

func widenBuffers(conn *net.UDPConn) {
	_ = conn.SetReadBuffer(bufferSize)
	_ = conn.SetWriteBuffer(bufferSize)
}
