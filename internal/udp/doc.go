// Package udp is Tandem's encrypted UDP transport, as docs/protocol-udp.md
// specifies it. A Dialer and an Acceptor shake hands, and each ends up with a
// Conn, which is a lane.Link.
//
// Nothing here has a socket, a clock or a goroutine: time, randomness and
// packets are arguments, and the same arguments give the same bytes. One
// goroutine at a time uses a value, but no two values share anything mutable.
package udp
