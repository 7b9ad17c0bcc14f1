package couch

import (
	"slices"

	"github.com/tandem/tandem/motion"
)

// Devices is what the platform reports in one frame.
type Devices struct {
	// Pads are those that are plugged in, in any order.
	Pads []Pad
	// Keys are those that are down, as the key maps name them.
	Keys []string
}

// A Pad is one gamepad in one frame.
type Pad struct {
	// Slot is the platform's index, which another pad may get once this one is unplugged.
	Slot int
	// Name is the platform's, which pads of one model share. Add a serial number if there is one.
	Name string
	// Move and Aim are the left and right sticks as they are, with Y up.
	Move, Aim motion.Vec2
	Buttons   Buttons
}

// A KeyMap makes a part of the keyboard into a pad.
type KeyMap struct {
	Name string
	// Move and Aim are the keys for up, left, down and right.
	Move, Aim [4]string
	Buttons   map[string]Buttons
}

// DefaultKeyMaps share a keyboard between two. Keys are named by the web's
// KeyboardEvent.code, which goes by position and so suits every layout.
func DefaultKeyMaps() []KeyMap {
	return []KeyMap{{
		Name: "WASD",
		Move: [4]string{"KeyW", "KeyA", "KeyS", "KeyD"},
		Aim:  [4]string{"KeyI", "KeyJ", "KeyK", "KeyL"},
		Buttons: map[string]Buttons{
			"Space": A, "KeyF": B, "KeyR": X, "KeyC": Y, "KeyQ": LeftBumper, "KeyE": RightBumper,
		},
	}, {
		Name: "Arrows",
		Move: [4]string{"ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight"},
		Aim:  [4]string{"Numpad8", "Numpad4", "Numpad5", "Numpad6"},
		Buttons: map[string]Buttons{
			"Enter": A, "ShiftRight": B, "Period": X, "Comma": Y, "BracketLeft": LeftBumper, "BracketRight": RightBumper,
		},
	}}
}

func (m *KeyMap) read(keys []string) Input {
	stick := func(of [4]string) motion.Vec2 {
		down := func(i int) bool { return of[i] != "" && slices.Contains(keys, of[i]) }
		return cross(down(0), down(1), down(2), down(3))
	}
	input := Input{Move: stick(m.Move), Aim: stick(m.Aim)}
	for _, key := range keys {
		input.Held |= m.Buttons[key]
	}
	return input
}

func (p *Pad) read(deadZone float64) Input {
	b := p.Buttons
	input := Input{Move: shape(p.Move, deadZone), Aim: shape(p.Aim, deadZone), Held: b}
	if input.Move == (motion.Vec2{}) {
		input.Move = cross(b.Has(Up), b.Has(Left), b.Has(Down), b.Has(Right))
	}
	return input
}

// A device is a key map, or a pad from its plugging in to its unplugging.
type device struct {
	slot int
	name string
	// fresh is set in the frame in which a pad appears.
	fresh bool
	input Input
	// muted are the buttons that the game does not see until they are let go.
	muted  Buttons
	player *Player
}

func (d *device) is(pad Pad) bool { return d.slot == pad.Slot && d.name == pad.Name }

func (d *device) take(input Input) {
	input.Pressed = input.Held &^ d.input.Held
	d.input = input
	d.muted &= input.Held
}

// completes reports whether the last button of a combination has just gone down.
func (d *device) completes(combination Buttons) bool {
	return d.input.Held.Has(combination) && d.input.Pressed&combination != 0
}

// pushed reports whether a stick is further out than a worn one drifts.
func (d *device) pushed() bool { return max(d.input.Move.Len(), d.input.Aim.Len()) > 0.5 }

func (d *device) forGame() Input {
	return Input{d.input.Move, d.input.Aim, d.input.Held &^ d.muted, d.input.Pressed &^ d.muted}
}
