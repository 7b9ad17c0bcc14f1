package udp

import (
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/prefetch"
)

// A Conn is one end of an established connection. It joins the mechanisms in
// this package together: receive.go feeds them and send.go drains them.
//
// A server cycles through thousands of Conns, so what every packet needs comes
// first, and what few need comes last.
type Conn struct {
	// Until deadline, Flush has only fresh data to look for, unless stirred is set.
	deadline time.Duration
	stirred  bool

	isClient bool
	// probesDue packets go whatever the window says.
	probesDue uint8
	closeDue  bool
	// migrating is set while migration has a frame to send.
	migrating bool
	// urgency is that of the fresh data in the packet being built.
	urgency lane.Urgency
	id      ConnID
	err     *fault.Error
	remote  netip.AddrPort
	heardAt time.Duration
	traffic traffic

	sealer, opener packetCipher
	acker          acker
	seen           replayWindow
	recovery       recovery
	congestion     congestion
	share          share

	datagrams  datagramQueue
	writer     orderedWriter
	reader     orderedReader
	reassembly reassembly

	migration migration
	serverKey PublicKey
}

var _ lane.Link = (*Conn)(nil)

type traffic struct {
	bytesSent, bytesReceived, packetsReceived uint64
}

func newConn(now time.Duration, remote netip.AddrPort, a agreement, isClient bool, rtt time.Duration) *Conn {
	c := &Conn{
		stirred: true, isClient: isClient, id: a.id, remote: remote, heardAt: now, serverKey: a.serverKey,
	}
	c.sealer.current, c.opener.current = newAEAD(a.toClient), newAEAD(a.toServer)
	c.reader.maxWindow = orderedWindow
	if isClient {
		c.sealer, c.opener = c.opener, c.sealer
		c.reader.maxWindow = maxClientWindow
		c.probesDue = 1 // the server waits for a first packet to know that the handshake worked
	}
	c.acker.due = lane.Never
	c.recovery.lossAt = lane.Never
	c.writer.credit, c.reader.credit = orderedWindow, orderedWindow
	c.startPath(now, rtt)
	return c
}

// startPath forgets what was known of the network, but for a guess at the round trip.
func (c *Conn) startPath(now, rtt time.Duration) {
	rtt = min(max(rtt, granularity), maxInitialRTT)
	c.recovery.rtt = newRTT(rtt)
	c.congestion = newCongestion(now, rtt)
}

// Prefetch fetches what a packet in and a packet out need beyond the Conn itself.
func (c *Conn) Prefetch() {
	prefetch.Behind(c.opener.current)
	prefetch.Behind(c.sealer.current)
	if packets := &c.recovery.packets; packets.size() > 0 {
		prefetch.Value(packets.at(0))
		prefetch.Value(packets.at(packets.size()))
	}
}

// ID is the name that the server gave this connection.
func (c *Conn) ID() ConnID { return c.id }

// Remote is where packets are sent. On a server it follows a client that moves.
func (c *Conn) Remote() netip.AddrPort { return c.remote }

// ServerKey is the key that the server proved to hold.
func (c *Conn) ServerKey() PublicKey { return c.serverKey }

// Write implements lane.Link.
func (c *Conn) Write(data []byte) {
	if c.err == nil && len(data) > 0 {
		c.writer.write(data)
		c.stirred = true
	}
}

// Unsent implements lane.Link.
func (c *Conn) Unsent() int { return int(c.writer.written - c.writer.sent) }

// Unacked implements lane.Link.
func (c *Conn) Unacked() int { return int(c.writer.written - c.writer.acked) }

// Readable implements lane.Link.
func (c *Conn) Readable() int { return c.reader.ready.Len() }

// Read implements lane.Link. What arrived before the link ended can still be read.
func (c *Conn) Read(dst []byte, most int) []byte {
	dst = c.reader.read(dst, most)
	c.stirred = c.stirred || c.reader.creditDue
	return dst
}

// SendDatagram implements lane.Link.
func (c *Conn) SendDatagram(now time.Duration, payload []byte) {
	if c.err == nil {
		c.datagrams.push(now, payload)
		c.stirred = true
	}
}

// SetUrgency implements lane.Link.
func (c *Conn) SetUrgency(urgency lane.Urgency) { c.urgency = urgency }

// Close implements lane.Link.
func (c *Conn) Close(reason error) {
	if c.err != nil {
		return
	}
	if reason == nil {
		reason = fault.New(fault.Closed, "the connection was closed")
	}
	c.err, c.closeDue, c.stirred = fault.From(reason, fault.Closed), true, true
}

// Err implements lane.Link. After 15 s of silence its code is fault.Unreachable.
func (c *Conn) Err() error {
	if c.err == nil {
		return nil
	}
	return c.err
}

// HeardAt implements lane.Link.
func (c *Conn) HeardAt() time.Duration { return c.heardAt }

// Stats implements lane.Link.
func (c *Conn) Stats() lane.Stats {
	return lane.Stats{
		RTT:              c.recovery.rtt.smoothed,
		Jitter:           c.recovery.rtt.deviation,
		Loss:             float64(c.recovery.lossShare),
		BytesSent:        c.traffic.bytesSent,
		BytesReceived:    c.traffic.bytesReceived,
		PacketsSent:      c.recovery.next,
		PacketsReceived:  c.traffic.packetsReceived,
		PacketsLost:      c.recovery.lostCount,
		DatagramsDropped: c.datagrams.dropped,
	}
}
