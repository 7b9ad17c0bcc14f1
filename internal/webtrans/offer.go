// Package webtrans is what both ends of WebTransport share, without QUIC itself: the
// offer that names a server's certificates, a session as a socket, and the client's dial.
// docs/protocol-webtransport.md is its specification.
package webtrans

import (
	"crypto/sha256"
	"math"

	"github.com/tandem/tandem/internal/wire"
)

const (
	// Name is what statistics call this transport, and the end of the offer's path.
	Name = "webtransport"
	// SessionPath is where a session is opened. It carries the protocol's version.
	SessionPath = "/tandem.v1"

	offerVersion = 1
	mostHashes   = 8
)

// A Hash names a certificate.
type Hash = [sha256.Size]byte

// An Offer says how to reach a server over WebTransport.
//
//	version 1 | host text | port varint | count varint | hashes
type Offer struct {
	// Host and Port are for a client whose own address is a proxy's. Host may be empty.
	Host string
	Port uint16
	// Hashes is empty if the server has no WebTransport.
	Hashes []Hash
}

func (o Offer) bytes() []byte {
	b := wire.AppendUint(wire.AppendBytes([]byte{offerVersion}, o.Host), int(o.Port))
	b = wire.AppendUint(b, len(o.Hashes))
	for _, hash := range o.Hashes {
		b = append(b, hash[:]...)
	}
	return b
}

func parseOffer(b []byte) (o Offer, ok bool) {
	r := wire.NewReader(b)
	version := r.Byte()
	o.Host, o.Port = r.Text(), uint16(r.UintUpTo(math.MaxUint16))
	for range r.UintUpTo(mostHashes) {
		var hash Hash
		copy(hash[:], r.Take(sha256.Size))
		o.Hashes = append(o.Hashes, hash)
	}
	return o, version == offerVersion && r.Err() == nil
}
