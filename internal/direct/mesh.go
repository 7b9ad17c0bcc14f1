// Package direct is a client's paths to the other peers of its room: punching through
// NATs, the encrypted link, and the choice between that and the relay. It does no I/O.
// docs/protocol-direct.md is its specification.
package direct

import (
	"io"
	"net/netip"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/udp"
)

// A Session is what a Mesh needs of the client.
type Session interface {
	// FromPeer takes a frame, which is valid only during the call.
	FromPeer(now time.Duration, peer room.PeerID, frame protocol.Frame)
	// Leaving returns the value of a slot that is about to be sent.
	Leaving(slot int) (value *protocol.StreamValue, urgent bool)
	// RelayCost is Cost for the link to the server.
	RelayCost() time.Duration
	// Allowance is the bytes that a peer takes from this one. Each frame counts FrameCost more.
	Allowance() limits.Rate
}

// A failed path is tried again after a pause that doubles.
const firstRetry, longestRetry = 2 * time.Second, time.Minute

// A Mesh is one client's paths. It outlives rooms, so that its limit on probes does.
type Mesh struct {
	// Paths are in the order of their introduction. The caller must not change it.
	Paths []*Path

	session   Session
	rand      io.Reader
	key       *udp.Key
	strangers strangers
	// RetryAt is when to make a new Offer, or lane.Never.
	RetryAt time.Duration
	pause   time.Duration
	// closing are paths that have their last packet to send.
	closing []*Path
	past    lane.Stats
}

// New returns a mesh with no paths.
func New(session Session, rand io.Reader) *Mesh {
	return &Mesh{session: session, rand: rand, RetryAt: lane.Never, strangers: strangers{}}
}

// Key is for an Offer. It is new in each room.
func (m *Mesh) Key() (udp.PublicKey, error) {
	if m.key == nil {
		key, err := udp.NewKey(m.rand)
		if err != nil {
			return udp.PublicKey{}, err
		}
		m.key = &key
	}
	return m.key.Public(), nil
}

// To returns nil if there is no path to the peer.
func (m *Mesh) To(peer room.PeerID) *Path {
	for _, p := range m.Paths {
		if p.Peer == peer {
			return p
		}
	}
	return nil
}

// Introduce starts to make a path, unless one works.
func (m *Mesh) Introduce(now time.Duration, introduction *protocol.Introduce) {
	if old := m.To(introduction.Peer); m.key == nil || old != nil && old.works(now) {
		return
	}
	m.Drop(func(peer room.PeerID) bool { return peer == introduction.Peer })
	if len(m.Paths) < protocol.MostDirectPeers {
		m.Paths = append(m.Paths, newPath(now, m, introduction))
	}
}

// Drop ends the paths to the peers that are gone.
func (m *Mesh) Drop(gone func(room.PeerID) bool) { m.drop(func(p *Path) bool { return gone(p.Peer) }) }

func (m *Mesh) drop(ends func(*Path) bool) {
	m.Paths = slices.DeleteFunc(m.Paths, func(p *Path) bool {
		if !ends(p) {
			return false
		}
		if p.inUse = false; p.conn != nil {
			p.conn.Close(nil)
			m.closing = append(m.closing, p)
		}
		return true
	})
}

// Clear ends all, with the room.
func (m *Mesh) Clear() {
	m.Drop(func(room.PeerID) bool { return true })
	m.key, m.RetryAt, m.pause = nil, lane.Never, 0
}

// Receive reports whether a packet was a peer's.
func (m *Mesh) Receive(now time.Duration, from netip.AddrPort, packet []byte) bool {
	for _, p := range m.Paths {
		if p.receive(now, from, packet) {
			return true
		}
	}
	return false
}

// Flush does what is due, and returns when to call it again. lapsed is told of each path
// that has gone out of use.
func (m *Mesh) Flush(now time.Duration, out lane.Output, lapsed func()) (deadline time.Duration) {
	deadline = lane.Never
	failed := false
	for _, p := range m.Paths {
		used := p.inUse
		if deadline = min(deadline, p.flush(now, out)); used && !p.inUse {
			lapsed()
		} else if p.inUse && !used && m.RetryAt == lane.Never {
			m.pause = 0
		}
		failed = failed || p.failed
	}
	if failed {
		m.drop(func(p *Path) bool { return p.failed })
		if m.RetryAt == lane.Never {
			m.pause = min(max(2*m.pause, firstRetry), longestRetry)
			m.RetryAt = now + m.pause
		}
	}
	for _, p := range m.closing {
		p.conn.Flush(now, p, out)
		m.past = addTraffic(m.past, p.conn.Stats())
	}
	m.closing = nil
	return deadline
}

// Traffic sums the bytes and packets of all paths that there have been.
func (m *Mesh) Traffic() lane.Stats {
	sum := m.past
	for _, p := range m.Paths {
		if p.conn != nil {
			sum = addTraffic(sum, p.conn.Stats())
		}
	}
	return sum
}

func addTraffic(sum, s lane.Stats) lane.Stats {
	sum.BytesSent += s.BytesSent
	sum.BytesReceived += s.BytesReceived
	return sum
}
