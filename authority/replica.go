package authority

import (
	"cmp"
	"slices"
	"unsafe"
)

// A replica is what a client has of one entity.
type replica struct {
	id   ID
	kind *kind
	// track has the host's rows up to known, and predicted ones after that. known is 0 for a predicted spawn.
	track track
	known int64
	// goneAt is the snapshot that said it is gone, and removed is set if this client predicts so.
	goneAt  int64
	removed bool
	// stale is of an earlier term, and doubted a predicted spawn that a replay has yet to make again.
	stale, doubted bool
	// predictedFrom is the first row of a prediction that did not start from a snapshot.
	predictedFrom int64
	// wantedAt is the tick in which this client picks it up, if it is stepped until then.
	wantedAt int64
	// early shows it before its first row: this client spawned it, or has drawn it already.
	early bool

	// record is its place in the client's world, while stepped is set.
	record  *record
	stepped bool

	// drawn is the game's copy, as of the moment drawnAt.
	drawn   unsafe.Pointer
	visible bool
	drawnAt float64
	fade    fade

	// bytes is its share of the replicas' memory.
	bytes int
}

// newest is its latest row, predicted or not.
func (r *replica) newest() []int64 { return r.track.row(len(r.track.ticks) - 1) }

// there reports whether the rules can meet it.
func (r *replica) there() bool {
	return r.goneAt == 0 && !r.removed && !r.stale && !r.doubted && (r.stepped || len(r.track.ticks) > 0)
}

// replicas are all that a client has, by kind and rising id.
type replicas struct {
	byID   map[ID]*replica
	byKind [][]*replica
	// bytes is the memory that they take.
	bytes, mostBytes int
}

func (s *replicas) search(id ID) (int, bool) {
	return slices.BinarySearchFunc(s.byKind[id.kind()], id, func(r *replica, id ID) int { return cmp.Compare(r.id, id) })
}

func (s *replicas) add(k *kind, id ID) *replica {
	r := &replica{id: id, kind: k}
	i, _ := s.search(id)
	s.byID[id], s.byKind[k.index] = r, slices.Insert(s.byKind[k.index], i, r)
	return r
}

func (s *replicas) all(yield func(*replica) bool) {
	for _, ofKind := range s.byKind {
		for _, r := range ofKind {
			if !yield(r) {
				return
			}
		}
	}
}

// ofKind yields the replicas in order, while others may be added.
func (s *replicas) ofKind(k *kind, yield func(*replica) bool) {
	for i := 0; i < len(s.byKind[k.index]); i++ {
		r := s.byKind[k.index][i]
		if !yield(r) {
			return
		}
		if s.byKind[k.index][i] != r {
			i, _ = s.search(r.id)
		}
	}
}

func (s *replicas) drop(done func(*replica) bool) {
	for i := range s.byKind {
		s.byKind[i] = slices.DeleteFunc(s.byKind[i], func(r *replica) bool {
			if !done(r) {
				return false
			}
			delete(s.byID, r.id)
			s.bytes -= r.bytes
			return true
		})
		if left := s.byKind[i]; cap(left) > 4*len(left)+fewReplicas {
			s.byKind[i] = append([]*replica(nil), left...)
		}
	}
}
