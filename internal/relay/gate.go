package relay

import (
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/udp"
)

// Attach starts a session on a link that needs no packets from the node. Any
// goroutine may call it. The session is served when it is handed to its Owner,
// which is also how the link's shell says that there is something to do.
func (n *Node) Attach(now time.Duration, from netip.AddrPort, link lane.Link) (*Session, *fault.Error) {
	return gate{n}.admit(from, func(s *Session) { s.start(now, link) })
}

// linksPerSession leaves a full node room for the links by which its clients resume.
// The limits themselves are applied when a Hello starts a session.
const linksPerSession = 2

// gate is the Node as the handshake sees it.
type gate struct{ *Node }

func (g gate) Admit(from netip.AddrPort) (udp.ConnID, *fault.Error) {
	s, err := g.admit(from, func(*Session) {})
	if err != nil {
		return 0, err
	}
	return s.id, nil
}

// admit calls prepare before a loop can find the session.
func (g gate) admit(from netip.AddrPort, prepare func(*Session)) (*Session, *fault.Error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	origin := limits.Origin(from.Addr())
	if err := g.checkCounts(int(g.sessions.Load())/linksPerSession, g.byOrigin[origin]/linksPerSession, origin); err != nil {
		return nil, err
	}
	var id udp.ConnID
	for id == 0 || g.place(id).Load() != nil {
		id = udp.ConnID(g.random.Uint32())
	}
	g.sessions.Add(1)
	g.byOrigin[origin]++
	s := &Session{id: id, origin: origin}
	prepare(s)
	g.place(id).Store(s)
	return s, nil
}

func (g gate) Release(id udp.ConnID) {
	g.mu.Lock()
	defer g.mu.Unlock()
	origin := g.place(id).Swap(nil).origin
	g.sessions.Add(-1)
	g.byOrigin.remove(origin)
}

func (n *Node) checkCounts(all, fromOrigin int, origin netip.Addr) *fault.Error {
	if all >= n.limits[limits.Sessions] {
		return n.limits.Exceeded(limits.Sessions, fault.LimitReached, "the server is full")
	}
	if fromOrigin >= n.limits[limits.AddressSessions] && !origin.IsLoopback() {
		return n.limits.Exceeded(limits.AddressSessions, fault.LimitReached, "your address has too many sessions")
	}
	return nil
}

// originCounts counts something for each address, and forgets those at zero.
type originCounts map[netip.Addr]int

func (c originCounts) remove(origin netip.Addr) {
	if c[origin]--; c[origin] == 0 {
		delete(c, origin)
	}
}
