package session

import (
	"io"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/direct"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/wire"
)

// This file joins a session to its direct paths. spread.go sends streams on them.

// paths exist only for a client that agrees to them.
type paths struct {
	*direct.Mesh
	core  *Core
	local func() []netip.AddrPort
	// allowed is set in a room that has them.
	allowed bool
	// others and host are as the game last saw the room.
	others, before []Neighbour
	self, host     room.PeerID
	spread
	// meters has what each peer has sent.
	meters map[room.PeerID]*meter
	// relayCost is kept for while there is no link.
	relayCost time.Duration
}

type meter struct{ bytes, messages limits.Bucket }

// A Neighbour is another peer of the room.
type Neighbour struct {
	Peer room.PeerID
	room.Sight
}

// AgreeToPaths lets the session have direct paths. local gives its addresses on its own network.
func (c *Core) AgreeToPaths(rand io.Reader, local func() []netip.AddrPort) {
	c.paths = &paths{core: c, local: local, spread: newSpread()}
	c.paths.Mesh = direct.New(c.paths, rand)
}

// HasPaths reports whether the session may have direct paths in its room.
func (c *Core) HasPaths() bool { return c.paths != nil && c.paths.allowed }

// Meet says who is in the room, whenever that, the host or any zones have changed.
func (c *Core) Meet(now time.Duration, state *room.State, self room.PeerID) {
	p := c.paths
	p.before, p.others, p.self, p.host = p.others, p.before[:0], self, state.Host
	for peer := range state.Peers.All() {
		if peer.ID != self {
			p.others = append(p.others, Neighbour{peer.ID, peer.Sight})
		}
	}
	// A peer can be introduced before the game has heard that it joined.
	gone := func(peer room.PeerID) bool { return uint64(peer) <= state.LastID && state.Peers.Get(peer) == nil }
	p.Drop(gone)
	for peer := range p.meters {
		if gone(peer) {
			delete(p.meters, peer)
		}
	}
	c.followSight(now, state)
	c.stirred = true
}

func (c *Core) leavePaths() {
	if p := c.paths; p != nil {
		p.Clear()
		p.allowed, p.others, p.meters, p.spread, c.stirred = false, nil, nil, newSpread(), true
	}
}

// offerSoon is for a room that has been entered, and for a return: the node may not have had
// the offer, and has introduced nobody in the meantime.
func (c *Core) offerSoon() {
	if c.HasPaths() {
		c.paths.RetryAt, c.stirred = 0, true
	}
}

func (c *Core) advancePaths(now time.Duration, out lane.Output) (deadline time.Duration) {
	p := c.paths
	if c.err != nil {
		c.leavePaths()
	}
	if now >= p.RetryAt && c.welcomed && c.packets != nil {
		p.RetryAt = lane.Never
		if key, err := p.Key(); err == nil {
			// If the queue is full, the relay carries on.
			_ = c.Write(protocol.Append(nil, &protocol.Offer{Visit: c.visit, Key: key, Local: p.local()}))
		}
	}
	c.spreadValues(now)
	deadline = min(p.Flush(now, out, func() { c.relayAll(now) }), p.deadline())
	if p.RetryAt > now {
		deadline = min(deadline, p.RetryAt)
	}
	return deadline
}

func (c *Core) takeIntroduction(now time.Duration, frame protocol.Frame) {
	var introduction protocol.Introduce
	if frame.Decode(&introduction) != nil {
		c.Fail(ErrMalformed(frame.Type))
	} else if c.HasPaths() && introduction.Visit == c.visit {
		c.paths.Introduce(now, &introduction)
	}
}

// CastTo sends a frame on the path to a peer, and reports false if it is for the relay.
func (c *Core) CastTo(now time.Duration, peer room.PeerID, frame []byte) bool {
	path := c.Path(peer)
	if !path.Suffices(now) {
		return false
	}
	path.Send(now, frame)
	c.stirred = true
	return true
}

// ServerSilent reports whether the server has been quiet for longer than it is to a host, who
// leaves it a hand-over twice a second.
func (c *Core) ServerSilent(now time.Duration) bool {
	const longestQuiet = 700 * time.Millisecond
	return c.link == nil || now-c.link.HeardAt() > longestQuiet+c.link.Stats().RTT
}

// Path returns nil unless one to the peer is in use.
func (c *Core) Path(peer room.PeerID) *direct.Path {
	if c.paths == nil || !c.paths.To(peer).InUse() {
		return nil
	}
	return c.paths.To(peer)
}

// PathStats are the number of paths in use, and the traffic of all that there have been.
func (c *Core) PathStats() (inUse int, traffic lane.Stats) {
	if c.paths == nil {
		return 0, traffic
	}
	for _, path := range c.paths.Paths {
		if path.InUse() {
			inUse++
		}
	}
	return inUse, c.paths.Traffic()
}

// RelayCost implements direct.Session.
func (p *paths) RelayCost() time.Duration {
	if link := p.core.link; link != nil {
		p.relayCost = direct.Cost(link.Stats())
	}
	return p.relayCost
}

// rates are what the server allows a peer.
func (p *paths) rates(peer room.PeerID) (bytes, messages limits.Rate) {
	perSecond := func(limit limits.Limit) limits.Rate {
		return limits.Rate{Count: p.core.limits[limit], Per: time.Second, Burst: time.Second}
	}
	if peer == p.host {
		return perSecond(limits.HostByteRate), perSecond(limits.HostRequestRate)
	}
	return perSecond(limits.PeerByteRate), perSecond(limits.PeerRequestRate)
}

// Allowance implements direct.Session.
func (p *paths) Allowance() limits.Rate {
	bytes, _ := p.rates(p.self)
	return bytes
}

// FromPeer implements direct.Session. It holds a peer to the rate that the server would.
// What the peer may say is for the game to check, against the room as it is then.
func (p *paths) FromPeer(now time.Duration, peer room.PeerID, frame protocol.Frame) {
	if p.meters[peer] == nil {
		if p.meters == nil {
			p.meters = map[room.PeerID]*meter{}
		}
		p.meters[peer] = new(meter)
	}
	c, m := p.core, p.meters[peer]
	switch bytes, messages := p.rates(peer); {
	case !m.bytes.Allow(now, bytes, len(frame.Body)+direct.FrameCost):
	case frame.Type == protocol.TypeStreams:
		c.takeValues(now, peer, frame.Body)
	case frame.Type == protocol.TypeCast && c.inbox.frameBytes < inboxBytes/2 && m.messages.Allow(now, messages, 1):
		const longestHead = 16
		body := make([]byte, 0, longestHead+len(frame.Body))
		frame.Body = append(wire.AppendUint(wire.AppendUint(body, c.visit), peer), frame.Body...)
		c.inbox.addFrame(frame)
	}
}

// OpenCast reads a Cast in the inbox, which a peer has sent directly.
func OpenCast(frame protocol.Frame) (visit protocol.Visit, from room.PeerID, cast protocol.Frame) {
	r := wire.NewReader(frame.Body)
	return protocol.Visit(r.Uint()), room.PeerID(r.Uint()), protocol.Frame{Type: protocol.TypeCast, Body: r.Rest()}
}
