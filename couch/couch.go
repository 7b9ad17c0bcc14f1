package couch

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"
)

// MaxPlayers is the most that a couch, like a peer, can have.
const MaxPlayers = 8

// Options are a couch's. The zero value is the default.
type Options struct {
	// MaxPlayers is from 1 to 8, the default.
	MaxPlayers int
	// KeyMaps are [DefaultKeyMaps] if nil. An empty list leaves the keyboard out.
	KeyMaps []KeyMap
	// DropIn is pressed to join, and DropOut is held for a second to leave. Each is both bumpers by default.
	DropIn, DropOut Buttons
	// DeadZone is how far a stick can tilt and count as at rest: below 1, and 0.2 by default.
	// If it is negative there is none.
	DeadZone float64
	// Wait is how long an unplugged pad's player is kept: 30 s by default.
	Wait time.Duration
}

func (o Options) check() error {
	switch {
	case o.MaxPlayers < 0 || o.MaxPlayers > MaxPlayers:
		return fmt.Errorf("MaxPlayers is %d, but must be from 1 to %d", o.MaxPlayers, MaxPlayers)
	case o.DeadZone >= 1 || math.IsNaN(o.DeadZone):
		return fmt.Errorf("DeadZone is %v, but must be below 1, which is a stick's full tilt", o.DeadZone)
	case o.Wait < 0:
		return fmt.Errorf("a Wait of %v is negative; use 0 for 30 s", o.Wait)
	}
	return nil
}

const dropOutHold = time.Second

// A Couch is the players on one machine. It always has one, who takes the first device
// that is used. It belongs to one goroutine, and can outlive any number of rooms.
type Couch struct {
	options         Options
	keyboards, pads []*device
	players         []*Player
	events          []Event
}

// New returns a couch with one player, who has no device yet. It fails if the options make no sense.
func New(o Options) (*Couch, error) {
	if err := o.check(); err != nil {
		return nil, fmt.Errorf("couch: bad options: %w", err)
	}
	o.MaxPlayers = cmp.Or(o.MaxPlayers, MaxPlayers)
	if o.KeyMaps == nil {
		o.KeyMaps = DefaultKeyMaps()
	}
	o.DropIn, o.DropOut = cmp.Or(o.DropIn, LeftBumper|RightBumper), cmp.Or(o.DropOut, LeftBumper|RightBumper)
	o.DeadZone = max(cmp.Or(o.DeadZone, 0.2), 0)
	o.Wait = cmp.Or(o.Wait, 30*time.Second)
	c := &Couch{options: o, players: []*Player{{}}}
	for _, keys := range o.KeyMaps {
		c.keyboards = append(c.keyboards, &device{name: keys.Name})
	}
	return c, nil
}

// Players returns the players, the longest present first.
func (c *Couch) Players() []*Player { return slices.Clone(c.players) }

// Update takes one frame's devices, at a time on any steady clock, and returns what has
// happened since the last.
func (c *Couch) Update(now time.Duration, devices Devices) []Event {
	for i, keyboard := range c.keyboards {
		keyboard.take(c.options.KeyMaps[i].read(devices.Keys))
	}
	c.notePads(now, devices.Pads)
	c.returnPads()
	for _, group := range [][]*device{c.keyboards, c.pads} {
		for _, d := range group {
			if d.player == nil {
				c.offer(d)
			}
		}
	}
	// Backwards, since players may go, and so that the longest present is the one who stays.
	for i := len(c.players) - 1; i >= 0; i-- {
		c.advance(now, c.players[i])
	}
	events := c.events
	c.events = nil
	return events
}

// Remove drops a player out. The last one only loses its device, and takes the next that is used.
func (c *Couch) Remove(p *Player) {
	i := slices.Index(c.players, p)
	if i < 0 {
		return
	}
	if p.letGo(); len(c.players) > 1 {
		c.players = slices.Delete(c.players, i, i+1)
		c.tell(DroppedOut, p)
	}
}

func (c *Couch) tell(kind EventKind, p *Player) { c.events = append(c.events, Event{kind, p}) }

// offer lets a device that nobody holds join in.
func (c *Couch) offer(d *device) {
	first, dropsIn := c.players[0], d.completes(c.options.DropIn)
	used := d.pushed() || d.input.Pressed&^c.options.DropIn != 0
	alone := len(c.players) == 1 && first.device == nil
	switch {
	// One who waits alone can go on with another device, but a friend can still drop in.
	case alone && (used && !dropsIn || first.lost == nil && dropsIn):
		// The first player is in the game already, so the press was meant for it.
		first.hold(d)
		d.muted &= c.options.DropIn
		c.tell(PickedUp, first)
	case dropsIn && len(c.players) < c.options.MaxPlayers:
		number := 0
		for slices.ContainsFunc(c.players, func(p *Player) bool { return p.number == number }) {
			number++
		}
		p := &Player{number: number, colour: number}
		p.hold(d)
		c.players = append(c.players, p)
		c.tell(DroppedIn, p)
	}
}

func (c *Couch) advance(now time.Duration, p *Player) {
	if p.lost != nil {
		if p.waitLeft = p.waitsUntil - now; p.waitLeft <= 0 {
			c.Remove(p)
		}
	}
	if p.device == nil {
		return
	}
	p.input = p.device.forGame()
	switch {
	case !p.input.Held.Has(c.options.DropOut) || len(c.players) == 1:
		p.leaving = false
	case !p.leaving:
		p.leaving, p.leavesAt = true, now+dropOutHold
	case now >= p.leavesAt:
		c.Remove(p)
	}
}
