package relay

import (
	"crypto/sha256"
	"encoding/binary"
	"net/netip"

	"github.com/tandem/tandem/internal/cluster"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/protocol"
)

// A digest stands for a session's token, so that a checkpoint holds no secret.
type digest [16]byte

func digestOf(token protocol.Token) digest {
	sum := sha256.Sum256(token[:])
	return digest(sum[:])
}

func (d digest) tag() cluster.Tag { return cluster.Tag(binary.LittleEndian.Uint64(d[:])) }

// A tenant is a session that can be resumed here.
type tenant struct {
	session *Session
	origin  netip.Addr
	// departing is set once it has been sent to another node.
	departing bool
}

func (n *Node) tenantOf(token digest) *Session {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.byToken[token].session
}

// claimToken gives s its token, unless another session has come to have it.
func (n *Node) claimToken(s *Session) (claimed bool, err *fault.Error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.byToken[s.token].session != nil {
		return false, nil
	}
	if err = n.checkCounts(len(n.byToken), n.startedBy[s.origin], s.origin); err == nil {
		n.lodge(s)
	}
	return err == nil, err
}

// lodgeMoved is for a session that has come with its room, and so is under no limit. It
// does not displace one that has left that room since.
func (n *Node) lodgeMoved(s *Session) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if was, taken := n.byToken[s.token]; !taken || was.departing {
		n.lodge(s)
	}
}

func (n *Node) lodge(s *Session) {
	if was, taken := n.byToken[s.token]; taken {
		n.startedBy.remove(was.origin)
	}
	n.byToken[s.token] = tenant{session: s, origin: s.seeker.Origin}
	n.startedBy[s.seeker.Origin]++
}

// updateToken passes the token of old, if it still has it, to s as that is now.
func (n *Node) updateToken(old, s *Session) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if t := n.byToken[s.token]; t.session == old {
		n.byToken[s.token] = tenant{s, t.origin, s.departing != nil}
	}
}

func (n *Node) forgetToken(s *Session) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if t := n.byToken[s.token]; t.session == s {
		delete(n.byToken, s.token)
		n.startedBy.remove(t.origin)
	}
}

// newTenure has this node's id in its upper half.
func (n *Node) newTenure() uint64 { return uint64(n.id)<<32 | uint64(n.tenures.Add(1)) }
