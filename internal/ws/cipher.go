package ws

import (
	"slices"

	"github.com/flynn/noise"
)

// A cipher seals or opens the messages of one direction. The zero one, which the
// plain subprotocol has, leaves them as they are.
type cipher struct{ state *noise.CipherState }

// seal encrypts b from start on, in place.
func (c cipher) seal(b []byte, start int) []byte {
	if c.state == nil {
		return b
	}
	b = slices.Grow(b, tagSize)
	sealed, err := c.state.Encrypt(b[:start], nil, b[start:])
	if err != nil {
		return b[:start] // after 2^64 messages; the other end refuses an empty one
	}
	c.renew()
	return sealed
}

// open decrypts a message in place.
func (c cipher) open(message []byte) (plain []byte, ok bool) {
	if c.state == nil {
		return message, true
	}
	plain, err := c.state.Decrypt(message[:0], nil, message)
	if err != nil {
		return nil, false
	}
	c.renew()
	return plain, true
}

func (c cipher) renew() {
	if c.state.Nonce()%messagesPerKey == 0 {
		c.state.Rekey()
	}
}
