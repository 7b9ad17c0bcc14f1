package authority

import (
	"math"
	"slices"
	"unsafe"
)

// draw brings every entity's drawn copy to this frame.
func (c *client) draw(now, elapsed float64) {
	if len(c.snapshots) > 0 {
		c.seen = c.sightAt(now - c.clock.delay)
	}
	past := c.seen.moment()
	// A replay may look as far back as the oldest command that the host has not played.
	oldest := int64(past) - 1
	if first := c.log.at(c.base.tick + 1); first != nil {
		oldest = min(oldest, first.sight.from-c.span(latePresses))
	}
	c.replicas.drop(func(r *replica) bool {
		if r.stale && now > c.staleUntil || r.goneAt != 0 && past >= float64(r.goneAt) && !r.stepped {
			return true
		}
		r.track.forget(oldest)
		c.drawOne(r, past, elapsed)
		return false
	})
	c.ledger.play(past, c.drawnAt)
}

// sightAt is the sight of a moment, as near to it as the snapshots allow. It never goes back.
func (c *client) sightAt(moment float64) sight {
	last := len(c.snapshots) - 1
	moment = max(moment, c.seen.moment(), float64(c.snapshots[0]))
	moment = min(moment, float64(c.snapshots[last]+c.span(mostBeyond)))
	i, _ := slices.BinarySearch(c.snapshots, int64(math.Ceil(moment)))
	i = min(i, last)
	return sightAt(moment, c.snapshots[max(i-1, 0)], c.snapshots[i])
}

func (c *client) drawOne(r *replica, past, elapsed float64) {
	if len(r.track.ticks) == 0 {
		r.visible = false
		return
	}
	e, beyond := headerOf(r.id, r.newest()), c.ticks(mostBeyond)
	moment, line := past, interpolated
	if c.base.tick > 0 || r.stale {
		moment, line = c.party.timeOf(&e, c.stride.present, past, c.paused)
	}
	if r.stale && r.visible {
		return
	}
	if r.removed || r.goneAt != 0 && moment >= float64(r.goneAt) || line == interpolated && moment < float64(r.track.ticks[0]) && !r.early {
		r.visible, r.fade.touched, r.fade.offset = false, false, r.fade.offset[:0]
		return
	}
	if line != interpolated {
		beyond = 0
	}
	at := r.track.at(moment, beyond)
	if line == predicted {
		at = c.atPresent(r)
	}
	at.eager = line != interpolated

	// A leap in time, to another timeline or by the clock, is eased like any other news.
	const leap = 2
	then := r.drawnAt
	if r.visible && (moment-then > elapsed+leap || moment-then < -leap) {
		c.touch(r)
		then = moment - elapsed
	}
	if r.drawn == nil {
		r.drawn = r.kind.fresh()
	}
	if f := &r.fade; f.touched && f.absorb(r.kind, r.track.at(then, c.ticks(mostBeyond)), c.mixer.numbers[:]) {
		f.setPace(r.kind, detailed(r.newest()) || r.kind.entity(r.drawn).hold.handled, line == predicted)
	}
	if f := &r.fade; len(f.offset) > 0 {
		if f.shrink(r.kind, at, max(moment-then, 0), c.duration(elapsed)); cutsOf(at.steady()) != r.kind.entity(r.drawn).hold.cuts {
			f.offset = f.offset[:0]
		}
	}
	r.fade.write(&c.mixer, r.kind, r.id, at, r.drawn)
	r.visible, r.early, r.drawnAt = true, true, moment
}

// atPresent is the span of a predicted entity that this frame draws.
func (c *client) atPresent(r *replica) span {
	t, s := &r.track, &c.stride
	from, last := max(t.upTo(max(s.from, r.predictedFrom)), 0), len(t.ticks)-1
	if last == from+2 && t.ticks[from] == s.from && t.ticks[last] == s.from+2 {
		return s.early(&c.mixer, r.kind, t.row(from), t.row(from+1), t.row(last))
	}
	return t.between(from, last, min(s.present, float64(t.ticks[last])))
}

func (c *client) drawnAt(id ID) float64 {
	if r := c.replicas.byID[id]; r != nil && r.visible {
		return r.drawnAt
	}
	return c.seen.moment()
}

func (c *client) drawnTick(id ID) float64 { return c.drawnAt(id) - float64(c.paused) }

func (c *client) eachDrawn(k *kind, yield func(unsafe.Pointer) bool) {
	c.replicas.ofKind(k, func(r *replica) bool { return !r.visible || yield(r.drawn) })
}

func (c *client) getDrawn(_ *kind, id ID) unsafe.Pointer {
	if r := c.replicas.byID[id]; r != nil && r.visible {
		return r.drawn
	}
	return nil
}
