package relay

import (
	"github.com/tandem/tandem/internal/prefetch"
	"github.com/tandem/tandem/internal/udp"
)

// prefetchBatch sessions fit a core's cache with room to spare.
const prefetchBatch = 64

// prefetch warms the cache for a batch. Each pass follows the pointers that the
// one before has fetched. It changes nothing.
func (l *Loop) prefetch(batch []Packet) {
	var found [prefetchBatch]*Session
	for i, packet := range batch {
		if id, ok := udp.Route(packet.Bytes); ok {
			found[i] = l.node.place(id).Load()
			prefetch.Value(found[i])
		}
	}
	own := found[:0]
	for _, s := range found[:len(batch)] {
		if s != nil && int(s.owner.Load()) == l.index && s.room != nil && s.conn != nil {
			own = append(own, s)
			prefetch.Value(s.conn)
			prefetch.Value(s.room)
			prefetch.Value(s.lastStreamed)
		}
	}
	for _, s := range own {
		s.conn.Prefetch()
		prefetch.Value(s.room.state)
		prefetch.Value(&s.room.members[0])
	}
}
