package authority

import (
	"math"
	"unsafe"

	"github.com/tandem/tandem/internal/schema"
	"github.com/tandem/tandem/motion"
)

// A span is an entity at a moment: a share of the way from one row to another. Beyond 1
// it carries on in a line.
type span struct {
	from, to []int64
	share    float64
	// ticks is the time from the one to the other.
	ticks float64
	// eager takes the fields that do not blend from the later row, so that what a
	// player has just done shows at once.
	eager bool
}

func spanAt(at float64, fromTick, toTick int64, from, to []int64) span {
	if toTick <= fromTick {
		return span{from: to, to: to}
	}
	ticks := float64(toTick - fromTick)
	return span{from: from, to: to, share: max(at-float64(fromTick), 0) / ticks, ticks: ticks}
}

// settled makes a span across a teleport stand at one of its ends.
func (s span) settled() span {
	if cutsOf(s.from) == cutsOf(s.to) {
		return s
	}
	row := s.steady()
	return span{from: row, to: row}
}

// steady is the row that has the fields which do not blend.
func (s span) steady() []int64 {
	if s.eager || s.share >= 1 {
		return s.to
	}
	return s.from
}

func (s span) place(k *kind) motion.Vec3 {
	s = s.settled()
	from := k.placeOf(s.from)
	return from.Add(k.placeOf(s.to).Sub(from).Scale(s.share))
}

// speed is how far the place moves in a tick, in steps of its precision.
func (s span) speed(k *kind) float64 {
	square := 0.0
	for _, field := range k.place {
		way := float64(s.to[field]) - float64(s.from[field])
		square += way * way
	}
	return math.Sqrt(square) / max(s.ticks, 1)
}

// A mixer has the memory that writing spans takes.
type mixer struct {
	row, turn [headerFields + mostEntityFields]int64
	numbers   [mostEntityFields]float64
}

// nudged fills a row with a span, and adds an offset if there is one.
func (m *mixer) nudged(row []int64, k *kind, at span, offset []float64) []int64 {
	copy(row, at.steady())
	for i, number := range at.numbers(k, m.numbers[:0]) {
		if len(offset) > 0 {
			number += offset[i]
		}
		if k.layout.Fields[i].Blend != schema.None {
			row[headerFields+i] = int64(min(max(math.Round(number), -1<<62), 1<<62))
		}
	}
	return row
}

// write sets a value to a span.
func (m *mixer) write(k *kind, id ID, s span, value unsafe.Pointer) {
	s = s.settled()
	*k.entity(value) = headerOf(id, s.steady())
	from, to, fields := s.from[headerFields:], s.to[headerFields:], k.layout.Fields
	switch row := m.row[:len(fields)]; {
	case s.share > 1:
		spans := math.Ceil(s.share - 1)
		for i := range fields {
			if row[i] = to[i]; fields[i].Blend == schema.Line {
				row[i] += (to[i] - from[i]) * int64(spans)
			}
		}
		from, to, s.share = to, row, (s.share-1)/spans
	case s.eager:
		for i := range fields {
			if row[i] = from[i]; fields[i].Blend == schema.None {
				row[i] = to[i]
			}
		}
		from = row
	}
	k.layout.Blend(from, to, s.share, value)
}

// numbers appends the span's fields, in steps of their precision but unrounded.
func (s span) numbers(k *kind, numbers []float64) []float64 {
	s = s.settled()
	from, to, fields := s.from[headerFields:], s.to[headerFields:], k.layout.Fields
	for i := 0; i < len(fields); i++ {
		start, way := float64(from[i]), float64(to[i])-float64(from[i])
		switch fields[i].Blend {
		case schema.Line:
			numbers = append(numbers, start+way*s.share)
		case schema.Angle:
			numbers = append(numbers, start+shortWay(way, &fields[i])*min(s.share, 1))
		case schema.Rotation:
			q, unit := quatOf(from[i:]).Slerp(quatOf(to[i:]), min(s.share, 1)), 1/fields[i].Step
			numbers = append(numbers, q.X*unit, q.Y*unit, q.Z*unit, q.W*unit)
			i += 3
		default:
			numbers = append(numbers, 0)
		}
	}
	return numbers
}

func shortWay(steps float64, angle *schema.Field) float64 {
	return math.Remainder(steps, 2*math.Pi/angle.Step)
}

func quatOf[T int64 | float64](parts []T) motion.Quat {
	return motion.Quat{X: float64(parts[0]), Y: float64(parts[1]), Z: float64(parts[2]), W: float64(parts[3])}
}
