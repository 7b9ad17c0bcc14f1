package motion

import (
	"cmp"
	"math"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
)

// Options say how poses are sent and shown. The zero value interpolates, to 1 mm.
// Distances are in the game's units, which the defaults take for metres.
type Options struct {
	// Predict shows where an object should be now, by dead reckoning. Otherwise it
	// is shown where it really was a moment ago.
	Predict bool
	// Delay fixes that moment, counted from the owner's frame, at up to 2 s. If it is
	// zero it follows the link.
	Delay time.Duration
	// Precision is the step to which positions are rounded: 0.001 if zero. One that is
	// not 1, 2, 2.5 or 5 times a power of ten is taken as the next finer one that is.
	Precision float64
	// TopSpeed is the speed beyond which no acceleration is assumed. Zero is none.
	TopSpeed float64
	// Limit is how long an object moves on once an update is overdue. It slows down
	// through the second half. If zero it is 800 ms, or 2 s with a Tolerance.
	Limit time.Duration
	// Fade is how long a correction of the usual size takes; 30 ms if zero. Larger ones
	// take up to three times that. More is smoother, and further from the truth.
	Fade time.Duration
	// Tolerance has the owner send only when the others would be off by more than this
	// distance, or by 2°.
	Tolerance float64
	// Tick is for a game that moves by a fixed step and calls [Tracker.Set] after each.
	// Its poses are then timed by that step, however its frames fall.
	Tick time.Duration
	// Carriers gives the present pose of a carrier that no Tracker of the room has.
	Carriers func(tandem.ObjectID) (Pose, bool)
}

const (
	defaultPrecision = 0.001
	defaultFade      = 30 * time.Millisecond
	defaultLimit     = 800 * time.Millisecond
	sparingLimit     = 2 * time.Second
	mostDelay        = 2 * time.Second
	mostLimit        = time.Minute
	mostRate         = 240
)

// settings are Options with the defaults filled in.
type settings struct {
	Options
	period time.Duration
	grain  grain
	// err is what is wrong with the options. They are then replaced by the defaults.
	err error
}

func newSettings(period time.Duration, o Options) *settings {
	s := &settings{period: period, err: o.Check()}
	if s.err == nil {
		s.Options = o
	}
	s.grain = grainOf(cmp.Or(s.Precision, defaultPrecision))
	s.Precision, s.Fade = s.grain.step(), cmp.Or(s.Fade, defaultFade)
	if s.Tolerance > 0 {
		s.Limit = cmp.Or(s.Limit, sparingLimit)
	}
	s.Limit = cmp.Or(s.Limit, defaultLimit)
	return s
}

func (s *settings) adaptive() bool { return !s.Predict && s.Delay == 0 }

func settingsAtRate(rate int, o Options) *settings {
	s := newSettings(time.Second/time.Duration(min(max(rate, 1), mostRate)), o)
	if rate < 1 || rate > mostRate {
		s.err = fault.New(fault.BadRequest, "the rate is %d, but must be from 1 to %d packets a second", rate, mostRate)
	}
	return s
}

// Check says what is wrong with the options, if anything. [Track], [NewSender] and
// [NewReceiver] never fail, and leave that to Set and Receive, so check options that
// come from a file or a player first.
func (o Options) Check() error {
	wrong := func(name string, is, least, most any) error {
		return fault.New(fault.BadRequest, "motion.Options.%s is %v, but must be from %v to %v", name, is, least, most)
	}
	switch finest, coarsest := grain(0).step(), lastGrain.step(); {
	case o.Precision != 0 && !(o.Precision >= finest && o.Precision <= coarsest):
		return wrong("Precision", o.Precision, finest, coarsest)
	case o.Delay < 0 || o.Delay > mostDelay:
		return wrong("Delay", o.Delay, 0, mostDelay)
	case o.Delay > 0 && o.Predict:
		return fault.New(fault.BadRequest, "motion.Options has both Predict, which shows the present, and a Delay")
	case o.Limit < 0 || o.Limit > mostLimit:
		return wrong("Limit", o.Limit, 0, mostLimit)
	case o.Fade < 0 || o.Fade > mostLimit:
		return wrong("Fade", o.Fade, 0, mostLimit)
	case o.Tick < 0 || o.Tick > time.Second:
		return wrong("Tick", o.Tick, 0, time.Second)
	case !(o.TopSpeed >= 0):
		return wrong("TopSpeed", o.TopSpeed, 0, math.Inf(1))
	case !(o.Tolerance >= 0):
		return wrong("Tolerance", o.Tolerance, 0, math.Inf(1))
	}
	return nil
}

// A grain numbers one of the precisions that a packet can name, finest first.
type grain uint8

const (
	grainBits       = 5
	lastGrain grain = 1<<grainBits - 1
	// millimetre is the grain that a packet need not name.
	millimetre grain = 12
)

var grainSteps = [...]float64{
	1e-6, 2e-6, 2.5e-6, 5e-6, 1e-5, 2e-5, 2.5e-5, 5e-5, 1e-4, 2e-4, 2.5e-4, 5e-4, 1e-3, 2e-3, 2.5e-3, 5e-3,
	0.01, 0.02, 0.025, 0.05, 0.1, 0.2, 0.25, 0.5, 1, 2, 2.5, 5, 10, 20, 25, 50,
}

func (g grain) step() float64 { return grainSteps[g] }

func grainOf(precision float64) (g grain) {
	// A precision that was a float32 may be just under the step that it means.
	for g < lastGrain && (g+1).step() <= precision*(1+1e-6) {
		g++
	}
	return g
}
