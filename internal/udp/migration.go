package udp

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/lane"
)

const challengePacket = toClientHeader + frameHeader + challengeSize + tagSize

// A migration checks that a client receives at a new address before anything
// else is sent there. It needs no timer: a client that hears nothing keeps
// probing, and each of its packets is a chance to ask again.
type migration struct {
	// token is, on a server, what the candidate must echo; on a client, what to echo.
	token     [challengeSize]byte
	candidate netip.AddrPort
	// allowance is what the candidate has sent, less what it has been sent.
	allowance int
	askAt     time.Duration
	// secret keeps tokens from the client, who holds the packet keys.
	secret [16]byte
}

// heardElsewhere takes an authentic packet that did not come from c.remote.
func (c *Conn) heardElsewhere(now time.Duration, from netip.AddrPort, size int, isNewest bool, in *contents) {
	m := &c.migration
	if from != m.candidate {
		if !isNewest {
			return // a straggler from an address that the client has left
		}
		mac := hmac.New(sha256.New, m.secret[:])
		mac.Write(binary.LittleEndian.AppendUint64(nil, c.seen.next))
		*m = migration{token: [challengeSize]byte(mac.Sum(nil)), candidate: from, askAt: now, secret: m.secret}
	}
	if in.frames.has(frameResponse) && in.response == m.token {
		c.moveTo(now, from)
		return
	}
	m.allowance += size
	c.migrating = now >= m.askAt && m.allowance >= challengePacket
}

func (c *Conn) moveTo(now time.Duration, addr netip.AddrPort) {
	// A new port alone is a NAT's doing, and the path is the same.
	if addr.Addr() != c.remote.Addr() {
		c.startPath(now, c.recovery.rtt.smoothed)
	}
	c.remote, c.migration.candidate, c.migrating = addr, netip.AddrPort{}, false
	// The probe's ack shows at once what went to the old address in vain.
	c.probesDue = 1
}

func (c *Conn) sendChallenge(now time.Duration, out lane.Output) {
	m := &c.migration
	p := c.newPacket(out)
	p.add(frameChallenge, m.token[:])
	c.transmit(m.candidate, &p, sentPacket{sentAt: now}, out)
	m.allowance -= challengePacket
	m.askAt, c.migrating = now+challengeInterval, false
}
