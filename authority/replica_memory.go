package authority

import (
	"unsafe"

	"github.com/tandem/tandem/internal/fault"
)

// The host decides how many entities a client has, how many ticks of each it cannot yet forget, and
// which it predicts. No limit on one of those bounds their product, so the memory is counted.

const (
	mostReplicaBytes = 256 << 20
	// A list with room for fewReplicas is not worth shrinking.
	fewReplicas = 1024
)

// weigh follows a change that may have grown a track. It counts ahead what drawing and predicting
// add: a record, two copies of the game's struct, and a fade's two rows with room to spare.
func (s *replicas) weigh(r *replica) {
	const numberBytes, indexBytes = 8, 96
	bytes := int(unsafe.Sizeof(*r)+unsafe.Sizeof(record{})) + indexBytes + 2*r.kind.size +
		numberBytes*(4*r.kind.width+cap(r.track.ticks)+cap(r.track.rows))
	s.bytes, r.bytes = s.bytes+bytes-r.bytes, bytes
}

func (s *replicas) overfull() bool { return s.bytes > s.mostBytes }

// put adds a row to a track. Once the memory is spent, only an empty one gets it.
func (s *replicas) put(r *replica, tick int64, row []int64) {
	if !s.overfull() || len(r.track.ticks) == 0 {
		r.track.put(tick, row)
		s.weigh(r)
	}
}

// shed has a client whose memory is spent start afresh, as one that has just joined.
func (g *game) shed() {
	if c, is := g.role.(*client); is && c.replicas.overfull() {
		g.become(newClient(g))
		g.net.BadValue("snapshot", fault.New(fault.LimitReached,
			"the host's entities took more than %d MiB on this peer, which has dropped them; show each peer fewer", c.replicas.mostBytes>>20))
	}
}
