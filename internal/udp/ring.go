package udp

const (
	minRing = 8
	// A ring that never outgrew this is kept, or an occasional loss would resize it each time.
	keptRing = 64
)

// A ring is a queue with random access, whose memory follows its length both up
// and down.
type ring[T any] struct {
	items     []T // empty, or a power of two long
	head, len int32
	// swollen is set from when a transfer grows it past keptRing until it is back at minRing.
	swollen bool
}

func (r *ring[T]) size() int { return int(r.len) }

// at points to the i-th oldest item, until the next push or pop.
func (r *ring[T]) at(i int) *T { return &r.items[(int(r.head)+i)&(len(r.items)-1)] }

func (r *ring[T]) push(item T) {
	if r.size() == len(r.items) {
		r.resize(max(minRing, 2*len(r.items)))
	}
	*r.at(r.size()) = item
	r.len++
}

func (r *ring[T]) pop() {
	var zero T
	*r.at(0) = zero
	r.head = (r.head + 1) & int32(len(r.items)-1)
	r.len--
	if r.swollen && r.size() <= len(r.items)/8 {
		r.resize(len(r.items) / 2)
	}
}

func (r *ring[T]) resize(capacity int) {
	items := make([]T, capacity)
	for i := range r.size() {
		items[i] = *r.at(i)
	}
	r.items, r.head = items, 0
	r.swollen = capacity > keptRing || r.swollen && capacity > minRing
}
