package motion

import "time"

// hints are guesses at the coming acceleration: the mean of the last 100 ms, what the
// last two strides agree on, the last stride's, what the last two pairs agree on, the
// mean of 200 ms, and drag.
type hints [6]Vec3

// firstWeights are right for any steady acceleration.
var firstWeights = [len(hints{})]float64{0.5, 0.5}

const (
	// horizon is how far ahead the weights are fitted to look.
	horizon = 100 * time.Millisecond
	// memory is the share of its weight that an example keeps at each new one. At ten
	// a second, that follows a change of vehicle within about 20 s.
	memory = 0.995
	// caution is how many typical examples the first weights count for.
	caution = 2
)

// A learner finds how far to trust each hint. A kart keeps accelerating and a fighter
// does not, so no fixed weights suit both. It fits them to this object's own past, by
// least squares with each example divided by its miss, which minimises the mean miss.
type learner struct {
	// shift is the weights less firstWeights. It solves products · shift = moments.
	shift, moments [len(hints{})]float64
	products       [len(hints{})][len(hints{})]float64
	usualMiss      float64

	// bet is the forecast that is waiting for its outcome.
	bet struct {
		open     bool
		at       time.Duration
		hints    hints
		position Vec3
		velocity Vec3
		lag      float64
	}
}

// weigh returns the acceleration that the hints speak for.
func (l *learner) weigh(now *frame, v *velocities, h *hints) Vec3 {
	bet := &l.bet
	if age := now.at - bet.at; bet.open && age >= horizon-leastStride/2 {
		if t := age.Seconds(); age < 2*horizon {
			l.learn(&bet.hints, now.position.Sub(bet.position).plus(bet.velocity, -t).Scale(1/(t*t/2+t*bet.lag)))
		}
		bet.open = false
	}
	if !bet.open && *h != (hints{}) {
		bet.open, bet.at, bet.hints, bet.position, bet.velocity, bet.lag = true, now.at, *h, now.position, v.of[0], v.lag
	}
	return l.sum(h)
}

func (l *learner) sum(h *hints) (acceleration Vec3) {
	for i, hint := range h {
		acceleration = acceleration.plus(hint, firstWeights[i]+l.shift[i])
	}
	return acceleration
}

func (l *learner) learn(h *hints, outcome Vec3) {
	miss := outcome.Sub(l.sum(h)).Len()
	if l.usualMiss += (miss - l.usualMiss) / 16; l.usualMiss < 1e-9 {
		return
	}
	weight := 1 / (miss + l.usualMiss/10)
	for i, hint := range h {
		outcome = outcome.plus(hint, -firstWeights[i])
	}
	for i := range h {
		l.moments[i] = l.moments[i]*memory + weight*h[i].Dot(outcome)
		for j := range h {
			l.products[i][j] = l.products[i][j]*memory + weight*h[i].Dot(h[j])
		}
	}
	// A few Gauss-Seidel sweeps are enough, since the last answer is close.
	const sweeps, damping, mostShift = 3, 1.01, 3
	for range sweeps {
		for i := range h {
			rest := l.moments[i]
			for j := range h {
				if j != i {
					rest -= l.products[i][j] * l.shift[j]
				}
			}
			l.shift[i] = min(max(rest/(l.products[i][i]*damping+caution*l.usualMiss), -mostShift), mostShift)
		}
	}
}
