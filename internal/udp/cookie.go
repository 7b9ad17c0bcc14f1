package udp

// A cookie, which only its server reads:
//
//	issued u32 (milliseconds) | the first 16 bytes of an HMAC-SHA256

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"io"
	"net/netip"
	"time"
)

// A cookieJar proves that a client receives at its address, and remembers
// nothing about the client.
type cookieJar struct {
	// secrets holds the current secret and the one before it. Each issues cookies
	// for one cookieLifetime at most.
	secrets   [2]*[32]byte
	rotatedAt time.Duration
}

func (j *cookieJar) issue(now time.Duration, from netip.AddrPort, h *hello, rand io.Reader) (cookie, error) {
	if j.secrets[0] == nil || now-j.rotatedAt >= cookieLifetime {
		secret := new([32]byte)
		if _, err := io.ReadFull(rand, secret[:]); err != nil {
			return cookie{}, err
		}
		j.secrets, j.rotatedAt = [2]*[32]byte{secret, j.secrets[0]}, now
	}
	return bake(j.secrets[0], now.Milliseconds(), from, h), nil
}

// check reports whether the hello's cookie is good, and its age.
func (j *cookieJar) check(now time.Duration, from netip.AddrPort, h *hello) (age time.Duration, ok bool) {
	age = time.Duration(uint32(now.Milliseconds())-binary.LittleEndian.Uint32(h.cookie[:])) * time.Millisecond
	if age >= cookieLifetime || h.cookie == (cookie{}) {
		return 0, false
	}
	for _, secret := range j.secrets {
		if secret == nil {
			break
		}
		if want := bake(secret, now.Milliseconds()-age.Milliseconds(), from, h); hmac.Equal(want[:], h.cookie[:]) {
			return age, true
		}
	}
	return 0, false
}

func bake(secret *[32]byte, issued int64, from netip.AddrPort, h *hello) (c cookie) {
	ip := from.Addr().As16()
	b := binary.LittleEndian.AppendUint64(make([]byte, 0, 80), uint64(issued))
	b = binary.LittleEndian.AppendUint16(append(b, ip[:]...), from.Port())
	b = append(append(b, h.attempt[:]...), h.ephemeral[:]...)
	mac := hmac.New(sha256.New, secret[:])
	mac.Write(b)
	binary.LittleEndian.PutUint32(c[:], uint32(issued))
	copy(c[4:], mac.Sum(b[:0]))
	return c
}
