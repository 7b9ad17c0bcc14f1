package motion

import (
	"math"
	"slices"
	"time"
)

// A path is the updates that are still needed, the oldest first.
type path []update

const (
	// mostUpdates holds the longest delay at the highest rate.
	mostUpdates = 512
	// Between points this close, a line is within half a millimetre of a free fall, and
	// unlike a curve it never dips through the floor at a bounce.
	straightSpan = 20 * time.Millisecond
)

func (p path) newest() *update { return &p[len(p)-1] }

// add appends a later update, and drops those that the time being shown has passed.
func (p *path) add(u *update, shown, period time.Duration) {
	old := max(len(*p)+2-mostUpdates, 0)
	for old+1 < len(*p) && (*p)[old+1].at <= shown {
		old++
	}
	*p = slices.Delete(*p, 0, old)
	if len(*p) > 0 && p.newest().resting() {
		if setOff := u.setOff(p.newest(), period); p.newest().at < setOff {
			*p = append(*p, *p.newest())
			rest := p.newest()
			rest.at, rest.points, rest.animation, rest.cueCount = setOff, 0, rest.animation.after(setOff-rest.at), 0
		}
	}
	*p = append(*p, *u)
}

// setOff is about when an object left its rest, which may be long after it was last heard of.
func (u *update) setOff(rest *update, period time.Duration) time.Duration {
	const mostPeriods = 4
	first, velocity := u.pointTime(u.points), u.velocityAt(u.points)
	speed := velocity.Len()
	if speed == 0 || !u.continues(rest) {
		return first - period
	}
	least, gain := period, u.acceleration.Dot(velocity)/speed
	if u.points > 0 {
		least, gain = u.step, (u.velocityAt(u.points-1).Len()-speed)/seconds(u.step)
	}
	// It has come the distance while gaining speed as it does now.
	distance := u.point(u.points).Sub(rest.position).Len()
	took := 2 * distance / (speed + math.Sqrt(max(speed*speed-2*gain*distance, 0)))
	return first - max(time.Duration(min(took, mostPeriods*seconds(period))*float64(time.Second)), least)
}

// around returns the updates before and after a time. Either may be nil.
func (p path) around(at time.Duration) (before, after *update) {
	for i := len(p) - 1; i >= 0; i-- {
		if p[i].at < at {
			return &p[i], after
		}
		after = &p[i]
	}
	return nil, after
}

// between works out the movement at a time, from the updates around it.
func (s *state) between(before, after *update, at time.Duration, o *settings) {
	if before != nil && (after == nil || !after.continues(before) && at < after.pointTime(after.points)) {
		before.reckon(s, at, o)
		return
	}
	if s.from, s.rotation = after, after.rotation; before != nil && after.continues(before) {
		if before.rotation != after.rotation {
			s.rotation = before.rotation.slerp(after.rotation, shareOf(at, before.at, after.at))
		}
	} else {
		before = nil
	}

	back := 0
	for back < after.points && after.pointTime(back+1) > at {
		back++
	}
	var start, end knot
	end.at, end.position = after.pointTime(back), after.point(back)
	fromTrail := back < after.points && (before == nil || after.pointTime(back+1) > before.at)
	switch {
	case fromTrail:
		start.at, start.position = after.pointTime(back+1), after.point(back+1)
	case before != nil:
		start.at, start.position = before.at, before.position
	case at == end.at:
		s.position, s.velocity = end.position, after.velocityAt(back)
		return
	default:
		s.position, s.velocity = end.position, Vec3{}
		return
	}
	if span := end.at - start.at; span <= straightSpan {
		s.velocity = end.position.Sub(start.position).Scale(1 / seconds(span))
		s.position = start.position.plus(s.velocity, seconds(at-start.at))
		// Rounding would swamp the velocity over a sliver of a frame.
		if span < straightSpan/4 {
			s.velocity = after.velocityAt(back)
		}
		return
	}
	if end.velocity = after.velocityAt(back); fromTrail {
		start.velocity = after.velocityAt(back + 1)
	} else {
		start.velocity = before.velocity
	}
	s.curve(&start, &end, at)
}

// shareOf is how far at is from start to end.
func shareOf(at, start, end time.Duration) float64 { return float64(at-start) / float64(end-start) }

// velocityAt is the velocity at a point of the trail: that of the parabola through it
// and its two nearest.
func (u *update) velocityAt(back int) Vec3 {
	perStep := 1 / seconds(u.step)
	switch {
	case back == 0:
		return u.velocity
	case back < u.points:
		return u.point(back - 1).Sub(u.point(back + 1)).Scale(perStep / 2)
	case back == 1:
		return u.position.Sub(u.point(1)).Scale(2 * perStep).Sub(u.velocity)
	}
	return u.point(back-1).Scale(4).plus(u.point(back), -3).Sub(u.point(back - 2)).Scale(perStep / 2)
}

// A knot is one end of a curve.
type knot struct {
	at                 time.Duration
	position, velocity Vec3
}

// curve follows the cubic Hermite curve between two knots.
func (s *state) curve(start, end *knot, at time.Duration) {
	span, t := seconds(end.at-start.at), shareOf(at, start.at, end.at)
	chord := end.position.Sub(start.position)
	// A tangent of over three chords overshoots, as that of a runner against a wall would.
	longest := 3 * chord.Len()
	tangent := func(velocity Vec3) Vec3 {
		if length := velocity.Len() * span; length > longest {
			return velocity.Scale(span * longest / length)
		}
		return velocity.Scale(span)
	}
	out, in := tangent(start.velocity), tangent(end.velocity)
	s.position = start.position.plus(chord, t*t*(3-2*t)).plus(out, t*(1-t)*(1-t)).plus(in, t*t*(t-1))
	s.velocity = chord.Scale(6*t*(1-t)).plus(out, (1-t)*(1-3*t)).plus(in, t*(3*t-2)).Scale(1 / span)
}

// dress gives a pose its animation, numbers and data at a time. from is the update
// that its movement comes from.
func (p *Pose) dress(before, after, from *update, at time.Duration) {
	blends := before != nil && after != nil && after.cuts == before.cuts
	if blends && at < after.at {
		from = before
	}
	p.Animation, p.Numbers, p.Data = from.animation.after(max(at-from.at, 0)), from.numbers, from.data
	if after == nil {
		return
	}
	steady := blends && before.animation.ID == after.animation.ID
	for _, cue := range after.cues[:after.cueCount] {
		if before != nil && cue.at <= before.at-time.Millisecond {
			continue
		}
		if steady = false; cue.at <= at {
			p.Animation = cue.after(at - cue.at)
		}
	}
	if !blends {
		return
	}
	share := shareOf(at, before.at, after.at)
	if steady {
		p.Animation.Time = before.animation.Time + time.Duration(share*float64(after.animation.Time-before.animation.Time))
	}
	for i, number := range before.numbers {
		p.Numbers[i] = number + (after.numbers[i]-number)*share
	}
}
