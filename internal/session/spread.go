package session

import (
	"cmp"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/stream"
)

// tricklePeriod is how often the server gets a stream that all its watchers get directly.
const tricklePeriod = 500 * time.Millisecond

// A spread shares a sender's values out between its paths and the relay.
type spread struct {
	// written has the slots with a new value, which go out at spreadAt.
	written              stream.Outbox
	spreadAt, lastSpread time.Duration
	// spared has those whose newest value the server is still to get, at about trickleAt.
	spared    stream.Outbox
	trickleAt time.Duration
	period    time.Duration
	bypassed  []room.PeerID
}

func newSpread() spread { return spread{spreadAt: lane.Never} }

// A trickle waits a little for the next values, to share their packet.
func (p *spread) deadline() time.Duration {
	if p.spared.Len() == 0 {
		return p.spreadAt
	}
	return min(p.spreadAt, p.trickleAt+p.period)
}

// noteValue follows Publish. Values leave on the beat, or at its rate while the link to the server is stuck.
func (c *Core) noteValue(now time.Duration, slot int) {
	p := c.paths
	if p.written.Mark(slot); p.spreadAt != lane.Never {
		return
	}
	if p.spreadAt, c.stirred = c.sender.due, true; p.spreadAt < now {
		p.spreadAt = max(now, p.lastSpread+p.period)
	}
}

// followSight sends a value again if a peer has come to see its object since the last Meet.
// The one that the server gives that peer may be older.
func (c *Core) followSight(now time.Duration, state *room.State) {
	// By then the server has surely had it.
	const settled = 4 * tricklePeriod
	s := &c.sender
	for id, slot := range s.slotOf {
		out, object := s.slots.At(slot), state.Objects.Get(id)
		if object == nil || now-out.notedAt > settled {
			continue
		}
		was := out.zone
		if out.zone = object.Zone; !c.paths.newlySeen(was, out.zone) {
			continue
		}
		if s.outbox.Mark(slot); s.due == lane.Never {
			c.schedule(now)
		}
		c.noteValue(now, slot)
	}
}

func (p *paths) newlySeen(was, zone string) bool {
	return was != "" && slices.ContainsFunc(p.others, func(other Neighbour) bool {
		i, known := slices.BinarySearchFunc(p.before, other.Peer, func(n Neighbour, peer room.PeerID) int { return cmp.Compare(n.Peer, peer) })
		return other.Covers(zone) && (!known || !p.before[i].Covers(was))
	})
}

// hurryPaths follows values that are to leave ahead of their time.
func (c *Core) hurryPaths(now time.Duration) {
	if p := c.paths; p != nil && p.written.Len() > 0 {
		p.spreadAt, c.stirred = now, true
	}
}

func (c *Core) spreadValues(now time.Duration) {
	p, s := c.paths, &c.sender
	if now < p.deadline() {
		return
	}
	trickles := now >= p.trickleAt
	if now >= p.spreadAt {
		for p.spreadAt, p.lastSpread = lane.Never, now; p.written.Len() > 0; {
			slot := p.written.Next()
			if p.written.Forget(slot); p.reachesAll(now, slot) && !trickles {
				s.outbox.Forget(slot)
				p.spared.Mark(slot)
			} else {
				p.spared.Forget(slot)
			}
		}
		s.restIfEmpty()
	}
	if trickles {
		c.relayAll(now)
	}
}

// reachesAll makes a slot due on the paths in use, and reports whether nobody needs the relay for it.
func (p *paths) reachesAll(now time.Duration, slot int) bool {
	zone, all, anyPath := p.core.sender.slots.At(slot).zone, true, false
	for i := range p.others {
		other := &p.others[i]
		switch path := p.To(other.Peer); {
		case !other.Covers(zone):
			anyPath = anyPath || path.InUse()
		case path.InUse():
			path.Outbox.Mark(slot)
			all, anyPath = all && path.Suffices(now), true
		default:
			all = false
		}
	}
	return all && anyPath
}

// relayAll gives the server the values that it has been spared.
func (c *Core) relayAll(now time.Duration) {
	p, s := c.paths, &c.sender
	for p.trickleAt = now + tricklePeriod - p.period/2; p.spared.Len() > 0; {
		slot := p.spared.Next()
		p.spared.Forget(slot)
		if s.outbox.Mark(slot); s.due == lane.Never {
			s.due = now
		}
	}
}

func (p *paths) forget(slot int) {
	p.written.Forget(slot)
	p.spared.Forget(slot)
	for _, path := range p.Paths {
		path.Outbox.Forget(slot)
	}
}

// Leaving implements direct.Session.
func (p *paths) Leaving(slot int) (*protocol.StreamValue, bool) {
	out := p.core.sender.slots.At(slot)
	out.left = true
	return &out.StreamValue, out.urgent
}

// appendBypass names the peers to whom the server need not pass values on, if that leaves room for a value.
func (p *paths) appendBypass(now time.Duration, packet []byte, room int) []byte {
	p.bypassed = p.bypassed[:0]
	for i := range p.others {
		if peer := p.others[i].Peer; p.To(peer).Suffices(now) {
			p.bypassed = append(p.bypassed, peer)
		}
	}
	const longestID = 8
	if len(p.bypassed) == 0 || room < 3+len(p.bypassed)*longestID+valueHeaders+len(p.core.sender.slots.At(p.core.sender.outbox.Next()).Value) {
		return packet
	}
	return protocol.AppendBypass(packet, p.bypassed)
}

// valueHeaders is the most that a Streams frame adds to its first value.
const valueHeaders = 64
