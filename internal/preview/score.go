package preview

import (
	"math"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/trace"
)

// Frames do not count in the lead-in, or near a teleport, where no method is right.
const (
	leadIn         = 2 * time.Second
	beforeTeleport = 200 * time.Millisecond
	afterTeleport  = 700 * time.Millisecond
	// afterNews is what is left out once a teleport is known, if that ends later.
	afterNews = 400 * time.Millisecond
)

// A judge compares frames with the trace.
type judge struct {
	trace *trace.Trace
	// counts says which frames are scored: the same for every method, and at least one.
	counts []bool
}

func newJudge(c Config, linkDelay time.Duration, frames []frame) judge {
	after := max(afterTeleport, max(linkDelay, c.Options.Delay)+time.Second/time.Duration(min(c.Rate, c.FPS))+afterNews)
	j := judge{c.Trace, make([]bool, len(frames))}
	teleports := c.Teleports
	for i, f := range frames {
		for len(teleports) > 0 && f.at >= teleports[0].To+after {
			teleports = teleports[1:]
		}
		j.counts[i] = f.at > leadIn && (len(teleports) == 0 || f.at <= teleports[0].To-beforeTeleport)
	}
	if !slices.Contains(j.counts, true) {
		j.counts = slices.Repeat([]bool{true}, len(frames))
	}
	return j
}

// truth is where the object really was at the moment that a frame stands for.
func (j judge) truth(f frame) trace.Pose { return j.trace.At(f.at - f.delay) }

func (j judge) error(f frame) float64 { return trace.Distance(f.pose.Position, j.truth(f).Position) }

// A Score is how well one method did. Distances are in metres.
type Score struct {
	Method string `json:"method"`
	// Error is the distance from where the object really was at the moment that a frame stands for.
	ErrorMean float64 `json:"error_mean"`
	ErrorP99  float64 `json:"error_p99"`
	// Jolt is the 99th percentile of how far one frame's step differs from the real step.
	Jolt float64 `json:"jolt"`
	// RotationError is the mean, and nil if the trace has no rotations.
	RotationError    *float64 `json:"rotation_error_degrees,omitempty"`
	DelayMS          float64  `json:"delay_ms"`
	PacketsPerSecond float64  `json:"packets_per_second"`
	BytesPerSecond   float64  `json:"bytes_per_second"`
}

func (j judge) score(shown showing) Score {
	var errors, jolts []float64
	var lastMiss [3]float64
	var radians, delay float64
	for i, f := range shown.frames {
		truth := j.truth(f)
		var miss [3]float64
		for axis := range miss {
			miss[axis] = f.pose.Position[axis] - truth.Position[axis]
		}
		if j.counts[i] {
			errors = append(errors, trace.Distance(f.pose.Position, truth.Position))
			radians += toQuat(f.pose.Rotation).AngleTo(toQuat(truth.Rotation))
			if i > 0 {
				jolts = append(jolts, trace.Distance(miss, lastMiss))
			}
		}
		lastMiss, delay = miss, delay+f.delay.Seconds()
	}
	seconds := j.trace.Duration().Seconds()
	score := Score{
		Method: shown.method, ErrorMean: mean(errors), ErrorP99: percentile(errors, 99), Jolt: percentile(jolts, 99),
		DelayMS:          1000 * delay / float64(len(shown.frames)),
		PacketsPerSecond: float64(shown.packets) / seconds, BytesPerSecond: float64(shown.bytes) / seconds,
	}
	if j.trace.HasRotation() {
		score.RotationError = new(radians / float64(len(errors)) * 180 / math.Pi)
	}
	return score
}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

// percentile sorts the values. It is 0 if there are none.
func percentile(values []float64, percent int) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)*percent/100]
}
