package couch

import (
	"slices"
	"time"
)

// notePads follows the pads that come and go. A slot with a new name has another pad in it.
func (c *Couch) notePads(now time.Duration, pads []Pad) {
	c.pads = slices.DeleteFunc(c.pads, func(d *device) bool {
		d.fresh = false
		gone := !slices.ContainsFunc(pads, d.is)
		if p := d.player; gone && p != nil {
			p.letGo()
			p.lost, p.waitsUntil = d, now+c.options.Wait
			c.tell(Unplugged, p)
		}
		return gone
	})
	for _, pad := range pads {
		i := slices.IndexFunc(c.pads, func(d *device) bool { return d.is(pad) })
		if i < 0 {
			i, c.pads = len(c.pads), append(c.pads, &device{slot: pad.Slot, name: pad.Name, fresh: true})
		}
		c.pads[i].take(pad.read(c.options.DeadZone))
	}
}

// returnPads gives pads that have just appeared to those who wait for one of that name. A twin
// that was plugged in all along is not the lost pad. Between twins that are both lost the slot
// decides, and then who has waited longest: nothing else tells them apart.
func (c *Couch) returnPads() {
	for _, anySlot := range []bool{false, true} {
		for _, d := range c.pads {
			if !d.fresh || d.player != nil {
				continue
			}
			var owner *Player
			for _, p := range c.players {
				fits := p.lost != nil && p.lost.name == d.name && (anySlot || p.lost.slot == d.slot)
				if fits && (owner == nil || p.waitsUntil < owner.waitsUntil) {
					owner = p
				}
			}
			if owner != nil {
				owner.hold(d)
				c.tell(PickedUp, owner)
			}
		}
	}
}
