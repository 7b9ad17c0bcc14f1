package plot

import (
	"math"
	"strconv"
)

// An axis is the range of values along one side of a panel.
type axis struct {
	low, high float64
	// On a log axis, low and high are powers of ten.
	log bool
}

func emptyAxis(log bool) axis { return axis{math.Inf(1), math.Inf(-1), log} }

func (a axis) scaled(value float64) float64 {
	if a.log {
		return math.Log10(value)
	}
	return value
}

func (a *axis) include(value float64) {
	a.low, a.high = min(a.low, a.scaled(value)), max(a.high, a.scaled(value))
}

// settle gives the axis a length, even if it has met one value or none.
func (a *axis) settle() {
	if a.low > a.high {
		a.low, a.high = 0, 1
	}
	if a.log {
		a.low = math.Floor(a.low)
		a.high = max(math.Ceil(a.high), a.low+1)
		return
	}
	// Far from zero, a shorter axis would be lost in rounding.
	if least := max(0.01, 1e-12*math.Abs(a.low)); a.span() < least {
		a.stretch(least)
	}
}

func (a axis) span() float64 { return a.high - a.low }

func (a *axis) stretch(span float64) {
	middle := (a.low + a.high) / 2
	a.low, a.high = middle-span/2, middle+span/2
}

// share is how far along the axis a value lies, from 0 to 1.
func (a axis) share(value float64) float64 { return (a.scaled(value) - a.low) / a.span() }

type tick struct {
	value float64
	label string
}

// ticks returns round values, about so many at the most.
func (a axis) ticks(most float64) (ticks []tick) {
	if a.log {
		for power := a.low; power <= a.high; power += math.Ceil(a.span() / most) {
			value := math.Pow10(int(power))
			ticks = append(ticks, tick{value, strconv.FormatFloat(value, 'f', -1, 64)})
		}
		return ticks
	}
	step := roundStep(a.span() / most)
	decimals := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
	for n := int64(math.Ceil(a.low / step)); float64(n)*step <= a.high; n++ {
		value := float64(n) * step
		ticks = append(ticks, tick{value, strconv.FormatFloat(value, 'f', decimals, 64)})
	}
	return ticks
}

// roundStep is the first of 1, 2, 5, 10 and so on that is no less than least.
func roundStep(least float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(least))))
	for _, digit := range []float64{1, 2, 5} {
		if digit*power >= least {
			return digit * power
		}
	}
	return 10 * power
}

func widestLabel(ticks []tick) (pixels float64) {
	for _, t := range ticks {
		pixels = max(pixels, letterWidth*float64(len(t.label)))
	}
	return pixels
}
