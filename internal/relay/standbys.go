package relay

import (
	"time"

	"github.com/tandem/tandem/internal/protocol"
)

const (
	mostStandbys = 3
	// standbyPause needs no timer, since a live link is served about this often.
	standbyPause = time.Second
)

// standbys is what a link has been told of the nodes to ask if this one dies.
type standbys struct {
	wanted  bool
	checkAt time.Duration
	roster  uint64
}

// nameStandbys returns the nodes for a Welcome.
func (s *Session) nameStandbys(now time.Duration, features protocol.Features) []string {
	nodes := s.loop.node.cluster
	s.standbys = standbys{wanted: features&protocol.HearsNodes != 0, checkAt: now + standbyPause, roster: nodes.Roster()}
	return nodes.Others(mostStandbys)
}

// renewStandbys tells the client of nodes that have come or gone. The frame is not counted,
// so it may also be written after the session's counts have gone to another node.
func (s *Session) renewStandbys(now time.Duration) {
	nodes := s.loop.node.cluster
	s.standbys.checkAt = now + standbyPause
	if roster := nodes.Roster(); roster != s.standbys.roster && s.link.Err() == nil {
		s.standbys.roster = roster
		s.link.Write(protocol.Append(nil, &protocol.Nodes{Addresses: nodes.Others(mostStandbys)}))
	}
}
