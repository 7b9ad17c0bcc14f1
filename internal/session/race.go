package session

import (
	"cmp"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
)

const (
	// headStart is how long a route has before the next is tried beside it.
	headStart = time.Second
	// When a network comes back, all routes do at once, and chance would pick among
	// them. So a session that was on the best one gives that this long to catch up.
	catchUp = 700 * time.Millisecond
)

// A race dials routes, best first, until one gives a link.
type race struct {
	routes   []way
	attempts []Attempt // nil where one has failed
	nextAt   time.Duration
	// loyal makes a later route's link wait for the first, until settleAt.
	loyal    bool
	settleAt time.Duration

	// Once it is over, it has a link and its way, or an error.
	link Link
	won  way
	err  *fault.Error
	over bool
}

type way struct {
	Route
	place *Place
}

func newRace(places []*Place, lastTransport string) *race {
	r := &race{loyal: lastTransport == places[0].Routes[0].Name()}
	for _, place := range places {
		for _, route := range place.Routes {
			r.routes = append(r.routes, way{route, place})
		}
	}
	return r
}

func (r *race) advance(now time.Duration, out lane.Output) (deadline time.Duration) {
	deadline = lane.Never
	for i := 0; i < len(r.routes) && !r.over; i++ {
		if i == len(r.attempts) {
			if now < r.nextAt && r.running() {
				return min(deadline, r.nextAt)
			}
			r.attempts, r.nextAt = append(r.attempts, r.routes[i].Dial(now, r.routes[i].place.Pin)), now+headStart
		}
		if attempt := r.attempts[i]; attempt != nil {
			deadline = min(deadline, attempt.Flush(now, out))
			deadline = min(deadline, r.judge(now, i))
		}
	}
	if r.over = r.over || !r.running(); r.over {
		r.cancel()
	}
	return deadline
}

func (r *race) judge(now time.Duration, i int) (deadline time.Duration) {
	link, err := r.attempts[i].Result()
	if link == nil && err == nil {
		return lane.Never
	}
	if link != nil && r.loyal && i > 0 && r.attempts[0] != nil {
		if r.settleAt = cmp.Or(r.settleAt, now+catchUp); now < r.settleAt {
			return r.settleAt
		}
	}
	if r.attempts[i] = nil; link != nil {
		r.link, r.won, r.err, r.over = link, r.routes[i], nil, true
		return lane.Never
	}
	// An answer from the only server settles it. Silence is told as the best route met it.
	failure := fault.From(err, fault.Unreachable)
	alone := r.routes[len(r.routes)-1].place == r.routes[0].place
	if r.over = alone && failure.Code != fault.Unreachable; r.over || i == 0 || r.err == nil {
		r.err = failure
	}
	return lane.Never
}

func (r *race) running() bool {
	for _, attempt := range r.attempts {
		if attempt != nil {
			return true
		}
	}
	return false
}

func (r *race) cancel() {
	for _, attempt := range r.attempts {
		if attempt != nil {
			attempt.Cancel()
		}
	}
	r.attempts = nil
}
