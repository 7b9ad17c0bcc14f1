package couch

import "time"

// A Player is one person on the couch.
type Player struct {
	number, colour int
	input          Input
	// device is nil while the player waits for lost, or for any if that is nil too.
	device, lost *device
	waitsUntil   time.Duration
	waitLeft     time.Duration
	// leavesAt is when the combination for dropping out will have been held for long enough.
	leavesAt time.Duration
	leaving  bool
}

// Number is the lowest, from 0, that nobody on the couch had when the player dropped in.
func (p *Player) Number() int { return p.number }

// Colour is an index into the game's palette: the player's Number, or in a room its seat's [Colour].
func (p *Player) Colour() int { return p.colour }

// Input is what the player does in this frame. It is nothing without a device.
func (p *Player) Input() Input { return p.input }

// Device is the name of the player's pad or key map. It is empty while there is none.
func (p *Player) Device() string {
	if p.device == nil {
		return ""
	}
	return p.device.name
}

// Waiting reports whether the player's pad is unplugged, and how much longer it is waited for.
func (p *Player) Waiting() (left time.Duration, waiting bool) { return p.waitLeft, p.lost != nil }

// hold gives the player a device, whose present press the game will not see.
func (p *Player) hold(d *device) {
	p.letGo()
	p.device, d.player, d.muted = d, p, d.input.Held
}

func (p *Player) letGo() {
	if p.device != nil {
		p.device.player = nil
	}
	*p = Player{number: p.number, colour: p.colour}
}

// An Event is something that has happened to a player.
type Event struct {
	Kind   EventKind
	Player *Player
}

// An EventKind says what happened.
type EventKind uint8

// The kinds of event.
const (
	DroppedIn EventKind = iota + 1
	DroppedOut
	// Unplugged starts a wait for the player's pad.
	Unplugged
	// PickedUp is a player who had no device getting one: its pad is back, or it is the first.
	PickedUp
)
