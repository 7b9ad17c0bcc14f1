package authority

// This file is how a client starts to predict a thing that one of its players picks up. The thing
// was drawn in the past, and on the host it has moved on since.

// borrow starts the thing from where it was drawn, so that it does not jump. One that is slow, and
// that nobody steers, is then replayed from the newest snapshot instead. That puts it just where
// the host has it, and the gap hides in the pickup's own movement.
func (c *client) borrow(id ID) *record {
	r := c.replicas.byID[id]
	if r == nil || r.stepped || c.catchingUp() {
		return nil
	}
	seen := c.seenOf(r, sphere{})
	if seen == nil {
		return nil
	}
	// What the newest snapshot says of its hold is nearer the truth than what was drawn.
	newest := headerOf(id, r.newest())
	if newest.hold.grip == carried {
		return nil
	}
	*r.kind.entity(seen) = newest
	row := make([]int64, r.kind.width)
	r.kind.round(seen, row)
	c.guessedAt = c.tick
	if newest.Keeper() == 0 && r.known >= c.base.tick && r.wantedAt < c.tick && c.isSlow(r) {
		c.touch(r)
		r.wantedAt, c.borrowed = c.tick, true
	} else {
		c.startAsDrawn(r, row)
	}
	record := c.stepFrom(r)
	record.load(row)
	return record
}

func (c *client) replayBorrowed() {
	if c.borrowed {
		c.replay()
		c.borrowed = false
	}
}

// isSlow reports whether a thing's movement since it was seen is small enough to hide.
func (c *client) isSlow(r *replica) bool {
	seen := c.sight().moment()
	return r.track.at(seen, 0).speed(r.kind)*(float64(c.tick)-seen) < mostHidden
}

func (c *client) startAsDrawn(r *replica, row []int64) {
	// A tick that runs early is drawn from the one before the last.
	from := min(c.tick-1, c.stride.from)
	if r.predictedFrom = max(from, r.known); from > r.known {
		r.track.dropAfter(from)
		c.replicas.put(r, from, row)
	}
	if r.drawnAt < float64(r.predictedFrom) {
		r.drawnAt, r.fade.touched = float64(r.predictedFrom), false
	}
}
