package front

import (
	"slices"

	"github.com/tandem/tandem/couch"
)

const leftKeys, rightKeys = "WASD", "Arrows"

// The keyboard's two players. Enter is left for chat.
var keyMaps = []couch.KeyMap{{
	Name: leftKeys,
	Move: [4]string{"KeyW", "KeyA", "KeyS", "KeyD"},
	Aim:  [4]string{"KeyI", "KeyJ", "KeyK", "KeyL"},
	Buttons: map[string]couch.Buttons{
		"Space": couch.A, "KeyF": couch.B, "KeyR": couch.X, "KeyC": couch.Y, "KeyQ": couch.LeftBumper, "KeyE": couch.RightBumper,
	},
}, {
	Name: rightKeys,
	Move: [4]string{"ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight"},
	Aim:  [4]string{"Numpad8", "Numpad4", "Numpad5", "Numpad6"},
	Buttons: map[string]couch.Buttons{
		"Slash": couch.A, "Period": couch.B, "Comma": couch.X, "KeyM": couch.Y, "BracketLeft": couch.LeftBumper, "BracketRight": couch.RightBumper,
	},
}}

// labels has, for each kind of device, what is written on each of a game's controls.
var labels = map[string]map[string]string{
	leftKeys:  {"Move": "W A S D", "Aim": "I J K L", "A": "Space", "B": "F", "X": "R", "Y": "C"},
	rightKeys: {"Move": "↑ ← ↓ →", "Aim": "8 4 5 6", "A": "/", "B": ".", "X": ",", "Y": "M"},
	"pad":     {"Move": "L-stick", "Aim": "R-stick", "A": "A", "B": "B", "X": "X", "Y": "Y"},
}

func labelsFor(device string) map[string]string {
	switch device {
	case "", leftKeys:
		return labels[leftKeys]
	case rightKeys:
		return labels[rightKeys]
	}
	return labels["pad"]
}

// IsGameKey reports whether a key, by its KeyboardEvent.code, is some player's.
func IsGameKey(code string) bool {
	return slices.ContainsFunc(keyMaps, func(m couch.KeyMap) bool {
		return m.Buttons[code] != 0 || slices.Contains(m.Move[:], code) || slices.Contains(m.Aim[:], code)
	})
}

// lendArrows lets whoever has the keyboard alone move with either hand.
func lendArrows(c *couch.Couch, keys []string) []string {
	if slices.ContainsFunc(c.Players(), func(p *couch.Player) bool { return p.Device() == rightKeys }) {
		return keys
	}
	keys = slices.Clone(keys)
	for i, key := range keys {
		if way := slices.Index(keyMaps[1].Move[:], key); way >= 0 {
			keys[i] = keyMaps[0].Move[way]
		}
	}
	return keys
}

// Keys follows a keyboard from frame to frame, so that a tap between two frames is not missed.
type Keys struct{ down, tapped []string }

// Press notes that a key is down.
func (k *Keys) Press(code string) {
	if !slices.Contains(k.down, code) {
		k.down = append(k.down, code)
	}
	if !slices.Contains(k.tapped, code) {
		k.tapped = append(k.tapped, code)
	}
}

// Release notes that it is up.
func (k *Keys) Release(code string) {
	k.down = slices.DeleteFunc(k.down, func(key string) bool { return key == code })
}

// Take returns the keys that have been down since the last time.
func (k *Keys) Take() []string {
	keys := append(k.tapped, k.down...)
	k.tapped = nil
	slices.Sort(keys)
	return slices.Compact(keys)
}
