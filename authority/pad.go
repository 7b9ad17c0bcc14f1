package authority

import (
	"reflect"
	"slices"
	"time"
	"unsafe"
)

const (
	// A press that reaches the host this late still counts, in the next tick. A player who has
	// sent nothing for as long lets go of every key.
	latePresses = 250 * time.Millisecond
	// mostCatchUp is how much time a frame makes up for. The game misses the rest.
	mostCatchUp = 250 * time.Millisecond
	// mostLead is how far ahead of the host a client may be.
	mostLead = 2500 * time.Millisecond
)

// A command is what one peer's players give to one tick.
type command struct {
	tick  int64
	sight sight
	// rows has each player's input, one after the other.
	rows []int64
}

// A commandLog holds commands by their ticks, as far apart as they can matter.
type commandLog []command

func newCommandLog(c *catalogue) commandLog {
	log := make(commandLog, c.span(mostLead)+2*c.span(latePresses)+1)
	for i := range log {
		log[i].tick = -1
	}
	return log
}

func (l commandLog) slot(tick int64) *command { return &l[uint64(tick)%uint64(len(l))] }

// at is a tick's command, or nil.
func (l commandLog) at(tick int64) *command {
	if c := l.slot(tick); c.tick == tick && tick >= 0 {
		return c
	}
	return nil
}

func (l commandLog) put(c *command) {
	slot := l.slot(c.tick)
	slot.tick, slot.sight, slot.rows = c.tick, c.sight, append(slot.rows[:0], c.rows...)
}

// lastUpTo is the command that stands in for a tick that has none, or nil.
func (l commandLog) lastUpTo(tick, within int64) *command {
	for t := tick; t >= tick-within; t-- {
		if c := l.at(t); c != nil {
			return c
		}
	}
	return nil
}

// apply gives a party's controls their input for a tick: its own command, or else the last one
// without its presses; and the presses of a late one. The host and the client do it alike.
func (w *world) apply(of party, log commandLog, late *command, otherwise sight) {
	c := log.lastUpTo(w.tick, w.span(latePresses))
	width := len(w.presses)
	for i, player := range of {
		control := w.controls[player]
		control.stamp, control.sight = w.tick, otherwise
		if clear(control.row); c != nil {
			copy(control.row, c.rows[i*width:])
			control.sight = c.sight
		}
		if c != nil && c.tick != w.tick {
			control.sight.fine += (w.tick - c.tick) * tickParts
		}
		for field, isPress := range w.presses {
			if isPress && c != nil && c.tick != w.tick {
				control.row[field] = 0
			}
			if isPress && late != nil && late.rows[i*width+field] != 0 && control.row[field] == 0 {
				control.row[field], control.stamp, control.sight = 1, late.tick, late.sight
			}
		}
	}
}

// addPresses adds a command's presses to those that are late. late may be nil.
func (c *catalogue) addPresses(late, more *command) *command {
	for i, n := range more.rows {
		if n == 0 || !c.presses[i%len(c.presses)] {
			continue
		}
		if late == nil {
			late = &command{tick: more.tick, sight: more.sight, rows: make([]int64, len(more.rows))}
		}
		late.rows[i] = 1
	}
	return late
}

// A pad holds this peer's players' inputs between frames and ticks.
type pad struct {
	party party
	next  command
	// taken is what the last tick had.
	taken []int64
	// pressed is set while a press waits for a tick, with the sight in which it was made.
	pressed bool
}

func (p *pad) set(c *catalogue, seat int, input unsafe.Pointer, seen sight) {
	var packed [mostInputFields]int64
	c.input.Pack(input, packed[:])
	row := p.next.rows[seat*len(c.presses):]
	for i, isPress := range c.presses {
		if !isPress {
			row[i] = packed[i]
		} else if packed[i] != 0 {
			if row[i] = 1; !p.pressed {
				p.pressed, p.next.sight = true, seen
			}
		}
	}
}

// urgent reports whether a player has done what should show in this frame: pressed or let go of
// a key, or moved a stick from or to its centre.
func (p *pad) urgent(c *catalogue) bool {
	for i, now := range p.next.rows {
		field, was := i%len(c.presses), p.taken[i]
		analogue := c.input.Fields[field].Kind == reflect.Float32 || c.input.Fields[field].Kind == reflect.Float64
		if now != was && !c.presses[field] && (!analogue || now == 0 || was == 0) {
			return true
		}
	}
	return p.pressed
}

// take logs the command of a tick, which uses the presses up.
func (p *pad) take(c *catalogue, log commandLog, tick int64, seen sight) {
	if p.next.tick = tick; !p.pressed {
		p.next.sight = seen
	}
	log.put(&p.next)
	p.taken = append(p.taken[:0], p.next.rows...)
	p.release(c)
}

func (p *pad) release(c *catalogue) {
	p.pressed = false
	for i := range p.next.rows {
		if c.presses[i%len(c.presses)] {
			p.next.rows[i] = 0
		}
	}
}

func newPad(c *catalogue, of party) pad {
	rows := make([]int64, len(of)*len(c.presses))
	return pad{party: of, next: command{rows: rows}, taken: slices.Clone(rows)}
}
