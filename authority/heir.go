package authority

// This file joins up a predicted spawn with one of another tick. An id has the tick in it, so after
// a late input or a correction the same shot comes with another id.

// passOnDoubted gives what is drawn of each spawn that a replay has not made again to its heir.
func (c *client) passOnDoubted() {
	for r := range c.replicas.all {
		if !r.doubted || !r.visible {
			continue
		}
		if heir := c.heirOf(r); heir != nil {
			heir.drawn, heir.drawnAt, heir.fade, heir.visible, heir.early = r.drawn, r.drawnAt, r.fade, true, true
		}
	}
}

// heirOf is the nearest in time of those that the same player has spawned and that are yet to be drawn, or nil.
func (c *client) heirOf(r *replica) (heir *replica) {
	gap := c.span(effectSlack) + 1
	first, _ := c.replicas.search(firstID(r.kind, max(r.id.tick()-gap, 0), 0))
	for _, other := range c.replicas.byKind[r.kind.index][first:] {
		apart := max(other.id.tick()-r.id.tick(), r.id.tick()-other.id.tick())
		if apart < gap && other.id.seat() == r.id.seat() && other.drawn == nil && other.there() && len(other.track.ticks) > 0 {
			heir, gap = other, apart
		}
	}
	return heir
}
