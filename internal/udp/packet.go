package udp

// Data packets. Integers are little-endian.
//
//	to the server:  0x00 | id u32 | number u16 | sealed frames | tag 16
//	to the client:  0x01 |          number u16 | sealed frames | tag 16
//
// number is the low bits of the 64-bit packet number. What comes before the
// frames is the header, which the tag covers too.

import (
	"encoding/binary"
	"net/netip"

	"github.com/tandem/tandem/internal/lane"
)

// A ConnID names a connection to its server, which chooses it. It is never 0.
type ConnID uint32

// Route returns the id in a data packet on its way to a server.
func Route(packet []byte) (id ConnID, ok bool) {
	if len(packet) < toServerHeader+tagSize || len(packet) > lane.MaxPacket || packet[0] != kindToServer {
		return 0, false
	}
	id = ConnID(binary.LittleEndian.Uint32(packet[1:]))
	return id, id != 0
}

func (c *Conn) appendHeader(b []byte, number uint64) []byte {
	if c.isClient {
		b = binary.LittleEndian.AppendUint32(append(b, kindToServer), uint32(c.id))
	} else {
		b = append(b, kindToClient)
	}
	return binary.LittleEndian.AppendUint16(b, uint16(number))
}

// parseHeader returns the size of the header of a packet for c, and its number.
func (c *Conn) parseHeader(packet []byte) (size int, number uint64, ok bool) {
	if c.isClient {
		size = toClientHeader
		ok = len(packet) >= size+tagSize && len(packet) <= lane.MaxPacket && packet[0] == kindToClient
	} else {
		id, routed := Route(packet)
		size, ok = toServerHeader, routed && id == c.id
	}
	if !ok {
		return 0, 0, false
	}
	return size, expandNumber(binary.LittleEndian.Uint16(packet[size-2:]), c.seen.next), true
}

// expandNumber returns the number with these low bits that is nearest to expected.
func expandNumber(low uint16, expected uint64) uint64 {
	number := int64(expected) + int64(int16(low-uint16(expected)))
	if number < 0 {
		return uint64(low)
	}
	return uint64(number)
}

// wireSize is a packet's size with its IP and UDP headers.
func wireSize(addr netip.AddrPort, packet []byte) uint64 {
	if addr.Addr().Unmap().Is4() {
		return uint64(len(packet) + ipv4Overhead)
	}
	return uint64(len(packet) + ipv6Overhead)
}

// sameAddress looks past the ways in which sockets spell one address.
func sameAddress(a, b netip.AddrPort) bool {
	return a == b || a.Port() == b.Port() && a.Addr().As16() == b.Addr().As16()
}
