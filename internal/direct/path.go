package direct

import (
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/stream"
	"github.com/tandem/tandem/internal/udp"
)

const (
	pulseRides     = 90 * time.Millisecond
	pulseAlone     = 200 * time.Millisecond
	longestSilence = pulseAlone + 50*time.Millisecond
	// A path works while a pulse that left less than this and a round trip ago has been echoed.
	freshEcho        = 600 * time.Millisecond
	longestRoundTrip = 200 * time.Millisecond
	// One that has not worked for this long is made anew.
	deadEcho = 5 * time.Second
)

// A Path leads to one peer.
type Path struct {
	Peer room.PeerID
	// Outbox is the streams that are due to it.
	Outbox stream.Outbox

	connector
	choice
	conn            *udp.Conn
	trusted, failed bool

	// pulsedAt is when the last pulse left, and echoed when the last did that has come back.
	pulsedAt, echoed time.Duration
	theirs           protocol.Pulse
	loss             lossWindow
}

func newPath(now time.Duration, m *Mesh, introduction *protocol.Introduce) *Path {
	return &Path{Peer: introduction.Peer, trusted: introduction.Dials, pulsedAt: now - pulseAlone, connector: connector{
		puncher: newPuncher(now, m, introduction), key: introduction.Key, secret: introduction.Secret,
	}}
}

// InUse reports whether what is for the peer should go this way. It is false for nil.
func (p *Path) InUse() bool { return p != nil && p.inUse }

// Suffices reports whether the path is in use, and has not just fallen silent. If it has, the
// relay steps in before the path is given up.
func (p *Path) Suffices(now time.Duration) bool {
	return p.InUse() && now < p.conn.HeardAt()+longestSilence
}

// RoundTrip is for a path in use.
func (p *Path) RoundTrip() time.Duration { return p.conn.Stats().RTT }

// Send queues a datagram on a path in use.
func (p *Path) Send(now time.Duration, datagram []byte) {
	p.spend(now, len(datagram))
	p.conn.SendDatagram(now, datagram)
}

func (p *Path) receive(now time.Duration, from netip.AddrPort, packet []byte) bool {
	if p.puncher.receive(from, packet) {
		return true
	}
	// A link never moves, since that would have it send to an address that is not proven.
	if c := p.find(from); c == nil || !c.proven || p.conn != nil && p.conn.Remote() != from {
		return false
	}
	if p.conn == nil {
		p.conn = p.handshake(now, from, packet)
	}
	if p.conn != nil {
		p.conn.Receive(now, from, packet, p)
	}
	return true
}

func (p *Path) flush(now time.Duration, out lane.Output) (deadline time.Duration) {
	deadline = p.puncher.flush(now, out)
	if p.conn == nil {
		var dialAt time.Duration
		p.conn, dialAt = p.connect(now, out)
		deadline = min(deadline, dialAt)
	}
	giveUpAt := p.startedAt + connectTime
	if p.echoed != 0 {
		giveUpAt = p.echoed + deadEcho
	}
	if p.conn != nil {
		p.dialer, p.acceptor = nil, nil
		deadline = min(deadline, p.conn.Flush(now, p, out))
		if due := p.pulsedAt + pulseAlone; p.trusted && due > now {
			deadline = min(deadline, due)
		}
	}
	p.failed = now >= giveUpAt || p.conn != nil && p.conn.Err() != nil
	if p.choose(now); p.inUse {
		deadline = min(deadline, p.staleAt())
		if p.Suffices(now) {
			deadline = min(deadline, p.conn.HeardAt()+longestSilence)
		}
	}
	return min(deadline, giveUpAt)
}

func (p *Path) staleAt() time.Duration {
	return p.echoed + freshEcho + min(p.conn.Stats().RTT, longestRoundTrip)
}

func (p *Path) works(now time.Duration) bool { return p.echoed != 0 && !p.failed && now < p.staleAt() }

// Datagram implements lane.Session.
func (p *Path) Datagram(now time.Duration, payload []byte) {
	if !p.vouched() {
		return
	}
	for frame, rest, ok := protocol.Cut(payload); ok; frame, rest, ok = protocol.Cut(rest) {
		if frame.Type != protocol.TypePulse {
			p.mesh.session.FromPeer(now, p.Peer, frame)
		} else if pulse, err := protocol.ReadPulse(frame.Body); err == nil && pulse.Sent > p.theirs.Sent && pulse.Echo <= now {
			p.theirs, p.echoed = pulse, max(p.echoed, pulse.Echo)
		}
	}
}

// HasFresh implements lane.Session.
func (p *Path) HasFresh(now time.Duration) bool {
	return p.vouched() && (now >= p.pulsedAt+pulseAlone || p.Outbox.Len() > 0)
}

// AppendFresh implements lane.Session.
func (p *Path) AppendFresh(now time.Duration, packet []byte, room int, receipt lane.Receipt) []byte {
	if !p.trusted {
		return packet
	}
	end := len(packet) + room
	if now >= p.pulsedAt+pulseRides && room >= protocol.LongestPulse {
		// A clock may read zero, which stands for no echo.
		packet = protocol.AppendPulse(packet, protocol.Pulse{Sent: max(now, time.Microsecond), Echo: p.theirs.Sent, Relay: p.mesh.session.RelayCost()})
		p.pulsedAt = now
	}
	w := protocol.NewStreamsWriter(packet, end-len(packet), 0)
	for p.Outbox.Len() > 0 {
		slot := p.Outbox.Next()
		value, urgent := p.mesh.session.Leaving(slot)
		if !w.Add(value.Object, value.Generation, &value.Sample) {
			break
		}
		if p.Outbox.Sent(slot, receipt); urgent {
			p.conn.SetUrgency(lane.Urgent)
		}
	}
	before := len(packet)
	if packet = w.Finish(0); len(packet) > before {
		p.spend(now, len(packet)-before)
	}
	return packet
}

// Lost implements lane.Session. The relay has what a path out of use has lost.
func (p *Path) Lost(receipt lane.Receipt) {
	if p.inUse {
		p.Outbox.Lost(receipt)
	}
}
