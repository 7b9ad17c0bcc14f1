package room

// Every edit of a State goes through this file, which keeps its size and lets
// the server take back an update that fails halfway.

// What an entry counts for beside its key and value. These cover the framing
// in a snapshot, and keep a flood of tiny entries from being free.
const (
	entryOverhead  = 32
	objectOverhead = 64
)

type sized interface{ size() int }

func (p Property) size() int { return len(p.Value) }
func (Claim) size() int      { return 0 }
func (Placement) size() int  { return 0 }

func entrySize[V sized](key string, value V) int { return entryOverhead + len(key) + value.size() }

func tableSize[V sized](t *Table[V]) int {
	total := 0
	for key, value := range t.All() {
		total += entrySize(key, value)
	}
	return total
}

// Streams do not count: a write to one has no answer that could refuse it.
func (o *Object) size() int {
	return objectOverhead + len(o.Kind) + len(o.Key) + len(o.Zone) + tableSize(&o.Props)
}

func (p *Player) size() int { return tableSize(&p.Props) }
func (*Peer) size() int     { return 0 }

// atomically runs edit, and takes back all that it did unless it returns true.
// Calls may nest.
func (s *State) atomically(edit func() bool) {
	header, errands, absent, start, nested := s.Header, s.errands, s.absent, len(s.undo), s.journaling
	keep := false
	s.journaling = true
	defer func() {
		if !keep {
			for i := len(s.undo) - 1; i >= start; i-- {
				s.undo[i]()
			}
			s.Header, s.errands, s.absent, s.undo = header, errands, absent, s.undo[:start]
		}
		if s.journaling = nested; !nested {
			s.undo = nil
		}
	}()
	keep = edit()
}

func assign[V any](s *State, field *V, value V) {
	if old := *field; s.journaling {
		s.undo = append(s.undo, func() { *field = old })
	}
	*field = value
}

func putEntry[V sized](s *State, t *Table[V], key string, value V) {
	rememberEntry(s, t, key)
	s.size += entrySize(key, value)
	t.put(key, value)
}

func deleteEntry[V sized](s *State, t *Table[V], key string) {
	rememberEntry(s, t, key)
	t.delete(key)
}

// rememberEntry prepares for key's entry to be replaced or deleted.
func rememberEntry[V sized](s *State, t *Table[V], key string) {
	var old V
	i, existed := t.find(key)
	if existed {
		old = t.rows[i].value
		s.size -= entrySize(key, old)
	}
	switch {
	case !s.journaling:
	case existed:
		s.undo = append(s.undo, func() { t.restore(i, key, old) })
	default:
		s.undo = append(s.undo, func() { t.delete(key) })
	}
}

type sizedPointer[V any] interface {
	*V
	sized
}

func enrol[K ~uint64, V any, P sizedPointer[V]](s *State, r *Roster[K, V], id K, item P) {
	r.put(id, item)
	s.size += item.size()
	s.LastID = max(s.LastID, uint64(id))
	if s.journaling {
		s.undo = append(s.undo, func() { r.delete(id) })
	}
}

func strike[K ~uint64, V any, P sizedPointer[V]](s *State, r *Roster[K, V], id K, item P) {
	r.delete(id)
	s.size -= item.size()
	if s.journaling {
		s.undo = append(s.undo, func() { r.put(id, item) })
	}
}

// rememberObject prepares for a change of o's owner, lock or stream.
func (s *State) rememberObject(o *Object) {
	if s.journaling {
		owner, generation, stream, locked, moves := o.Owner, o.Generation, o.Stream, o.Locked, o.moves
		s.undo = append(s.undo, func() {
			o.Owner, o.Generation, o.Stream, o.Locked, o.moves = owner, generation, stream, locked, moves
		})
	}
}

// Supposed reports whether the state may hold changes that will be taken back.
func (s *State) Supposed() bool { return s.journaling }
