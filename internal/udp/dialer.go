package udp

import (
	"bytes"
	"io"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
)

// DialConfig says whom to dial.
type DialConfig struct {
	// Addrs are one server's addresses. All are tried, and the first to answer is kept.
	Addrs []netip.AddrPort
	// Pin, if set, is the only key that the server may have.
	Pin *PublicKey
	// Rand is read by NewDialer only.
	Rand io.Reader
}

// A Dialer is the client's side of one handshake.
type Dialer struct {
	addrs     []netip.AddrPort
	pin       *PublicKey
	ephemeral Key
	hello     hello

	startedAt time.Duration
	sendAt    time.Duration
	interval  time.Duration
	answered  bool
	// answeredAt is when the first cookie came.
	answeredAt time.Duration
	// busy is the latest refusal that allowed another try.
	busy *fault.Error

	conn *Conn
	err  *fault.Error
}

// NewDialer returns a Dialer, whose first Flush sends a hello.
func NewDialer(now time.Duration, c DialConfig) *Dialer {
	d := &Dialer{addrs: slices.Clone(c.Addrs), pin: c.Pin, startedAt: now, sendAt: now, interval: firstHelloInterval}
	var err error
	if d.ephemeral, err = NewKey(c.Rand); err == nil {
		_, err = io.ReadFull(c.Rand, d.hello.attempt[:])
	}
	d.hello.version, d.hello.ephemeral = Version, d.ephemeral.public
	if err != nil {
		d.err = fault.New(fault.Unreachable, "cannot connect without random bytes: %v", err)
	} else if len(d.addrs) == 0 {
		d.err = fault.New(fault.Unreachable, "the server's name has no address")
	}
	return d
}

// Result is nil, nil while the handshake is under way. An error is a
// *fault.Error. A new Conn has a packet to send, so Flush it.
func (d *Dialer) Result() (*Conn, error) {
	if d.err != nil {
		return nil, d.err
	}
	return d.conn, nil
}

func (d *Dialer) done() bool { return d.conn != nil || d.err != nil }

// Receive takes a packet, and ignores it unless it answers this Dialer's hello.
func (d *Dialer) Receive(now time.Duration, from netip.AddrPort, packet []byte) {
	i := slices.IndexFunc(d.addrs, func(addr netip.AddrPort) bool { return sameAddress(addr, from) })
	if d.done() || i < 0 || len(packet) == 0 || len(packet) > lane.MaxPacket {
		return
	}
	body, ok := bytes.CutPrefix(packet[1:], d.hello.attempt[:])
	if !ok {
		return
	}
	switch packet[0] {
	case kindCookie:
		d.takeCookie(now, i, body)
	case kindRefusal:
		d.takeRefusal(body)
	case kindWelcome:
		d.takeWelcome(now, d.addrs[i], body)
	}
}

func (d *Dialer) takeCookie(now time.Duration, addr int, body []byte) {
	if len(body) != cookieSize {
		return
	}
	d.hello.cookie = cookie(body)
	// Later cookies wait for the timer, or two ends could play ping-pong with them.
	if !d.answered {
		d.answered, d.answeredAt = true, now
		d.addrs, d.sendAt, d.interval = d.addrs[addr:addr+1], now, firstHelloInterval
	}
}

func (d *Dialer) takeRefusal(body []byte) {
	switch f, ok := parseRefusal(body); {
	case !ok:
	case f.version != Version:
		d.err = wrongProtocol(Version, f.version)
	case f.retry:
		d.busy = f.reason
	default:
		d.err = f.reason
	}
}

func (d *Dialer) takeWelcome(now time.Duration, from netip.AddrPort, body []byte) {
	switch agreed, ok := readWelcome(d.hello.attempt, d.ephemeral, body); {
	case !ok:
	case d.pin != nil && *d.pin != agreed.serverKey:
		d.err = fault.New(fault.WrongKey,
			"the server at %s has the key %s, not the pinned key %s; check the address, or pin the new key if it was changed",
			from, agreed.serverKey, *d.pin)
	default:
		d.conn = newConn(now, from, agreed, true, min(d.answeredAt-d.startedAt, now-d.answeredAt))
	}
}

// Flush sends a hello if one is due, and returns when to call it again.
func (d *Dialer) Flush(now time.Duration, out lane.Output) (deadline time.Duration) {
	if d.done() {
		return lane.Never
	}
	giveUpAt := d.startedAt + silentDialTimeout
	if d.answered {
		giveUpAt = d.startedAt + dialTimeout
	}
	if now >= giveUpAt {
		d.err = d.timeoutError()
		return lane.Never
	}
	if now >= d.sendAt {
		for _, addr := range d.addrs {
			out.Send(addr, d.hello.appendTo(out.Buffer()))
		}
		// Up to a quarter more, by chance, keeps a crowd from retrying in step.
		d.sendAt = now + d.interval + d.interval*time.Duration(d.hello.attempt[0])/1024
		d.interval = min(d.interval*3/2, maxHelloInterval)
	}
	return min(d.sendAt, giveUpAt)
}

func (d *Dialer) timeoutError() *fault.Error {
	if d.busy != nil {
		return d.busy
	}
	if d.answered {
		return fault.New(fault.Unreachable,
			"the server at %s answered but the handshake did not finish in %v; the network may be losing most packets", d.addrs[0], dialTimeout)
	}
	names := make([]string, len(d.addrs))
	for i, addr := range d.addrs {
		names[i] = addr.String()
	}
	return fault.New(fault.Unreachable,
		"no answer from %s in %v; check the address, that the server is running, and that no firewall blocks UDP to that port",
		strings.Join(names, " or "), silentDialTimeout)
}
