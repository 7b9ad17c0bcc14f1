package couch

import (
	"math"

	"github.com/tandem/tandem/motion"
)

// Buttons is a set of buttons. Bit n is button n of the web's standard gamepad.
type Buttons uint32

// The buttons. A is the lowest of the four on the right, and Up to Right are the d-pad.
const (
	A Buttons = 1 << iota
	B
	X
	Y
	LeftBumper
	RightBumper
	LeftTrigger
	RightTrigger
	Select
	Start
	LeftStick
	RightStick
	Up
	Down
	Left
	Right
)

// Has reports whether all of those buttons are in the set.
func (b Buttons) Has(those Buttons) bool { return b&those == those }

// An Input is what a player does in one frame.
type Input struct {
	// Move and Aim are the left and right sticks, with Y up and a length of at most 1.
	// The d-pad moves too.
	Move, Aim motion.Vec2
	// Held are the buttons that are down, and Pressed those of them that were not in the last frame.
	Held, Pressed Buttons
}

// shape takes out a round dead zone, and stretches the rest so that slow walking is still possible.
func shape(stick motion.Vec2, deadZone float64) motion.Vec2 {
	tilt := stick.Len()
	if !(tilt > deadZone) || math.IsInf(tilt, 0) {
		return motion.Vec2{}
	}
	return stick.Scale((min(tilt, 1) - deadZone) / (1 - deadZone) / tilt)
}

func cross(up, left, down, right bool) motion.Vec2 {
	return shape(motion.Vec2{X: axis(left, right), Y: axis(down, up)}, 0)
}

func axis(less, more bool) float64 {
	switch {
	case less == more:
		return 0
	case less:
		return -1
	}
	return 1
}
