package relay

import (
	"encoding/binary"
	"net/netip"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/stream"
)

// This file is the server's part in direct paths.

// offerCost is what an offer counts for against a peer's requests: it sets others to work.
const offerCost = 500

func (s *Session) offer(now time.Duration, offer *protocol.Offer) *fault.Error {
	s.charge(now, offerCost, 0)
	r := s.room
	if r == nil || offer.Visit != s.visit || !r.state.Direct || r.state.Record || s.conn == nil {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(r.members), func(m *Session) bool { return m == s || m.offered == nil })
	if len(others) >= protocol.MostDirectPeers {
		return nil
	}
	s.offered = offer
	for _, other := range others {
		if other.conn == nil || other.away || other.clogged() || !mayMeet(s.seenAt(), other.seenAt()) {
			continue
		}
		tag, secret := s.loop.node.drawSecrets()
		s.introduce(other, tag, secret)
		other.introduce(s, tag, secret)
	}
	return nil
}

func (s *Session) seenAt() netip.AddrPort {
	remote := s.conn.Remote()
	return netip.AddrPortFrom(remote.Addr().Unmap().WithZone(""), remote.Port())
}

// To a peer elsewhere, loopback would be its own machine. A client inside the server has no port.
func mayMeet(a, b netip.AddrPort) bool {
	return a.Addr().IsLoopback() == b.Addr().IsLoopback() && a.Port() != 0 && b.Port() != 0
}

func (s *Session) introduce(other *Session, tag, secret [16]byte) {
	introduction := &protocol.Introduce{
		Offer: protocol.Offer{Visit: s.visit, Key: other.offered.Key},
		Peer:  other.peer, Dials: s.peer < other.peer, Seen: other.seenAt(), Tag: tag, Secret: secret,
	}
	// Elsewhere, those addresses are somebody else's.
	if s.seenAt().Addr() == introduction.Seen.Addr() {
		introduction.Local = other.offered.Local
	}
	s.send(introduction)
}

func (n *Node) drawSecrets() (tag, secret [16]byte) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, half := range [][]byte{tag[:8], tag[8:], secret[:8], secret[8:]} {
		binary.LittleEndian.PutUint64(half, n.random.Uint64())
	}
	return tag, secret
}

// restAfter is longer than a sender's pause between two values for the server.
const restAfter = 700 * time.Millisecond

// A backstop passes a stream's last value to the peers that its sender has bypassed. So that
// value arrives, whatever becomes of the path.
type backstop struct {
	timer
	room *liveRoom
	due  stream.Outbox
}

func (r *liveRoom) forwardAround(object *room.Object, writer room.PeerID, bypassed []room.PeerID) {
	for _, member := range r.members {
		if member.peer != writer && member.inState.Covers(object.Zone) && !slices.Contains(bypassed, member.peer) {
			member.outbox.Mark(object.Slot)
		}
	}
	b := &r.backstop
	if b.due.Len() == 0 {
		r.loop.timers.set(&b.timer, r.loop.now+restAfter)
	}
	b.due.Mark(object.Slot)
}

func (b *backstop) expire() {
	r, now := b.room, b.room.loop.now
	for range b.due.Len() {
		slot := b.due.Next()
		b.due.Sent(slot, 0)
		if object := *r.streams.At(slot); now >= object.Stream.Arrived+restAfter {
			r.forward(object, r.state.Writer(object))
		} else {
			b.due.Mark(slot)
		}
	}
	if r.hurry(now); b.due.Len() > 0 {
		r.loop.timers.set(&b.timer, now+restAfter/4)
	}
}
