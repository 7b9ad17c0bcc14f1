package udp

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"math"
)

// A packetCipher seals or opens the packets of one direction. The high bits of
// a packet's number are its key phase, so keys change without a word about it.
type packetCipher struct {
	current cipher.AEAD
	phase   uint64
	// nonce is a field because a local would escape to the heap.
	nonce [12]byte
	// An opener holds these only while it is near the border of a phase.
	previous, next cipher.AEAD
}

func newAEAD(key [keySize]byte) cipher.AEAD {
	block, err := aes.NewCipher(key[:])
	if err != nil {
		panic(err) // only for a key of the wrong size
	}
	aead, err := cipher.NewGCM(block)
	if err != nil {
		panic(err) // only for a block of the wrong size
	}
	return aead
}

// nonceFor lays a counter out as Noise's AESGCM does.
func (c *packetCipher) nonceFor(number uint64) []byte {
	binary.BigEndian.PutUint64(c.nonce[4:], number)
	return c.nonce[:]
}

// rekey is Noise's REKEY of the current key.
func (c *packetCipher) rekey() cipher.AEAD {
	var zeros [keySize]byte
	return newAEAD([keySize]byte(c.current.Seal(nil, c.nonceFor(math.MaxUint64), zeros[:], nil)))
}

// seal encrypts what follows the header in place, and appends the tag.
func (c *packetCipher) seal(packet []byte, header int, number uint64) []byte {
	for c.phase < number>>keyPhaseBits {
		c.current = c.rekey()
		c.phase++
	}
	return c.current.Seal(packet[:header], c.nonceFor(number), packet[header:], packet[:header])
}

// open appends the frames of an authentic packet to dst. Nothing else moves the
// phase on.
func (c *packetCipher) open(dst, packet []byte, header int, number uint64) (frames []byte, ok bool) {
	var aead cipher.AEAD
	phase := number >> keyPhaseBits
	switch phase {
	case c.phase:
		aead = c.current
	case c.phase - 1:
		aead = c.previous
	case c.phase + 1:
		if c.next == nil {
			c.next = c.rekey()
		}
		aead = c.next
	}
	if aead == nil {
		return nil, false
	}
	frames, err := aead.Open(dst, c.nonceFor(number), packet[header:], packet[:header])
	if err != nil {
		return nil, false
	}
	if phase > c.phase {
		c.previous, c.current, c.next, c.phase = c.current, c.next, nil, phase
	}
	if c.previous != nil && number >= c.phase<<keyPhaseBits+replayWindowSize {
		c.previous = nil
	}
	return frames, true
}
