package ghost

import (
	"math"
	"slices"
	"time"
)

// timeSlack is how many steps of error may come of moving a frame in time. Rounding
// three coordinates adds at most √3/2, so the sum stays under one step.
const timeSlack = 0.13

const coarsestGrain = 200 * time.Microsecond

// snapTimes moves each frame to a time that is cheap to store, if that changes the
// path by no more than timeSlack. A real clock's nanoseconds would otherwise cost
// more than the poses.
func (r *Run) snapTimes() {
	r.period, r.grain = 1, 1
	if len(r.Times) < 2 {
		return
	}
	leeway := r.leeway()
	r.period = r.usualGap()
	// A grain that suits nine frames in ten; the rest may need their exact times.
	r.grain = min(max(2*slices.Sorted(slices.Values(leeway))[len(leeway)/10], 1), coarsestGrain)
	for i := 1; i < len(r.Times); i++ {
		if _, _, rest := r.split(r.Times[i] - r.Times[i-1]); rest.Abs() <= leeway[i] {
			r.Times[i] -= rest
		}
	}
}

// split parts a gap between frames into the nearest periods and grains, and the rest.
func (r *Run) split(gap time.Duration) (periods, grains, rest time.Duration) {
	periods = gap.Round(r.period) / r.period
	rest = gap - periods*r.period
	grains = rest.Round(r.grain) / r.grain
	return periods, grains, rest - grains*r.grain
}

// leeway is how far each frame may be moved.
func (r *Run) leeway() []time.Duration {
	leeway := make([]time.Duration, len(r.Times))
	for i := 1; i < len(leeway); i++ {
		var squares [Columns]float64
		for c, column := range r.Columns {
			step := float64(column.At(i) - column.At(i-1))
			squares[c] = float64(step * step) // the conversion forbids fusing, which only some machines do
		}
		// The true move may be two steps longer than the rounded one.
		steps := 2 + math.Sqrt(max(squares[0]+squares[1]+squares[2], slices.Max(squares[Rotation:])))
		leeway[i] = time.Duration(float64(r.Times[i]-r.Times[i-1]) * timeSlack / steps)
		leeway[i-1] = min(leeway[i-1], leeway[i])
	}
	// What is not blended must happen at its very time.
	leeway[len(leeway)-1] = 0
	for _, frame := range r.Teleports {
		clear(leeway[max(frame-1, 0):min(frame+2, len(leeway))])
	}
	for i, a := range r.Animations {
		if a.ID != item(r.Animations, i-1).ID {
			leeway[a.Frame] = 0
		}
	}
	for _, note := range r.Notes {
		leeway[note.Frame] = 0
	}
	return leeway
}

// usualGap is the mean of the gaps that are near the median.
func (r *Run) usualGap() time.Duration {
	gaps := make([]time.Duration, len(r.Times)-1)
	for i := range gaps {
		gaps[i] = r.Times[i+1] - r.Times[i]
	}
	slices.Sort(gaps)
	median := gaps[len(gaps)/2]
	var sum, count time.Duration
	for _, gap := range gaps {
		if (gap - median).Abs() <= median/4 {
			sum, count = sum+gap, count+1
		}
	}
	return (sum + count/2) / count
}
