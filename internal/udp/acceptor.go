package udp

import (
	"io"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
)

// A Gate decides who may connect, and names the connections.
type Gate interface {
	// Admit is asked after the cookie and before the key exchange. It returns an
	// id that is not in use, or an error, which the client gets as a refusal.
	Admit(from netip.AddrPort) (ConnID, *fault.Error)
	// Release says that an admitted handshake failed or expired.
	Release(id ConnID)
}

// An Acceptor is the server's side of handshakes.
//
// Each entry in its tables was paid for from the handshake rate and goes after
// handshakeLifetime, so that rate bounds them all.
type Acceptor struct {
	key     Key
	limits  *limits.Set
	gate    Gate
	rand    io.Reader
	cookies cookieJar

	rates limits.Handshakes

	byAge    ring[*handshake]
	byCaller map[caller]*handshake
	pending  map[ConnID]*handshake
	scratch  [lane.MaxPacket]byte
}

type caller struct {
	from    netip.AddrPort
	attempt attempt
}

// A handshake outlives its success, so that a late copy of its hello does not
// start another.
type handshake struct {
	caller
	startedAt time.Duration
	// reply answers every copy of the hello, until the client has shown that it
	// needs none.
	reply []byte
	// conn is set while the handshake is pending.
	conn *Conn
}

// NewAcceptor returns an Acceptor for the server with this key.
func NewAcceptor(key Key, l *limits.Set, gate Gate, rand io.Reader) *Acceptor {
	return &Acceptor{
		key: key, limits: l, gate: gate, rand: rand,
		byCaller: map[caller]*handshake{},
		pending:  map[ConnID]*handshake{},
	}
}

// Receive takes every packet whose id is not that of an established Conn. It
// returns a Conn when a pending handshake's first authentic data packet comes.
// The caller then passes that packet, which is unchanged, to Conn.Receive.
func (a *Acceptor) Receive(now time.Duration, from netip.AddrPort, packet []byte, out lane.Output) *Conn {
	a.Advance(now)
	if id, ok := Route(packet); ok {
		return a.establish(now, id, packet)
	}
	if h, ok := parseHello(packet); ok {
		if reply := a.answer(now, from, &h); reply != nil {
			out.Send(from, reply)
		}
	}
	return nil
}

// Advance expires handshakes, and returns when to call it again.
func (a *Acceptor) Advance(now time.Duration) (deadline time.Duration) {
	for a.byAge.size() > 0 {
		h := *a.byAge.at(0)
		if expiry := h.startedAt + handshakeLifetime; now < expiry {
			return (expiry + expiryGranularity - 1).Truncate(expiryGranularity)
		}
		a.byAge.pop()
		delete(a.byCaller, h.caller)
		a.rates.Forget(now, h.from.Addr())
		if h.conn != nil {
			delete(a.pending, h.conn.id)
			a.gate.Release(h.conn.id)
		}
	}
	return lane.Never
}

// answer returns the reply to a hello, if any. None is as large as a hello.
func (a *Acceptor) answer(now time.Duration, from netip.AddrPort, h *hello) []byte {
	if h.version != Version {
		return refusal{version: Version, reason: wrongProtocol(h.version, Version)}.appendTo(a.scratch[:0], h.attempt)
	}
	who := caller{from, h.attempt}
	if known := a.byCaller[who]; known != nil {
		return known.reply
	}
	cookieAge, ok := a.cookies.check(now, from, h)
	if !ok {
		c, err := a.cookies.issue(now, from, h, a.rand)
		if err != nil {
			return nil
		}
		return append(appendReply(a.scratch[:0], kindCookie, h.attempt), c[:]...)
	}
	if err := a.rates.Charge(now, a.limits, from.Addr(), len(a.pending)); err != nil {
		return refusal{version: Version, retry: true, reason: err}.appendTo(a.scratch[:0], h.attempt)
	}
	started := &handshake{caller: who, startedAt: now}
	a.byAge.push(started)
	a.byCaller[who] = started
	started.reply, started.conn = a.admit(now, from, h, cookieAge)
	if started.conn != nil {
		a.pending[started.conn.id] = started
	}
	return started.reply
}

// admit asks the gate and exchanges keys. The cookie's age is a first guess at
// the round trip.
func (a *Acceptor) admit(now time.Duration, from netip.AddrPort, h *hello, cookieAge time.Duration) (reply []byte, conn *Conn) {
	id, refused := a.gate.Admit(from)
	if refused != nil {
		return refusal{version: Version, reason: refused}.appendTo(nil, h.attempt), nil
	}
	var secret [16]byte
	welcome, agreed, err := writeWelcome(h, a.key, id, a.rand)
	if err == nil {
		_, err = io.ReadFull(a.rand, secret[:])
	}
	if err != nil {
		a.gate.Release(id)
		return nil, nil
	}
	conn = newConn(now, from, agreed, false, cookieAge)
	conn.migration.secret = secret
	return welcome, conn
}

func (a *Acceptor) establish(now time.Duration, id ConnID, packet []byte) *Conn {
	h := a.pending[id]
	if h == nil {
		return nil
	}
	conn := h.conn
	header, number, _ := conn.parseHeader(packet)
	if _, ok := conn.opener.open(a.scratch[:0], packet, header, number); !ok {
		return nil
	}
	delete(a.pending, id)
	h.conn, h.reply = nil, nil
	// A loss only ever lengthens a guess, so the shorter one is the better.
	conn.startPath(now, min(conn.recovery.rtt.smoothed, now-h.startedAt))
	conn.heardAt = now
	return conn
}

func wrongProtocol(client, server uint16) *fault.Error {
	return fault.New(fault.WrongProtocol,
		"the client speaks version %d of Tandem's UDP protocol and the server version %d; update the older one", client, server)
}
