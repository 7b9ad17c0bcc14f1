package authority

// This file holds the host's own players to the kinds' Range, Zone and Sees, so that a game looks
// and plays the same for whoever happens to be host.

// look chooses what this peer would be sent as a client. A host with no players sees everything.
func (h *host) look() {
	own := h.game.pad.party
	if len(own) == 0 || !h.narrows() {
		return
	}
	if h.self == nil {
		h.self = &guest{peer: h.game.room.Self(), sent: make([]store, len(h.kinds)), before: make([]store, len(h.kinds))}
	}
	h.self.party, h.self.sentAt = own, h.tick
	for _, player := range own {
		h.controls[player].guest = h.self
	}
	h.choose(h.self)
}

func (c *catalogue) narrows() bool {
	for _, k := range c.kinds {
		if k.narrows() {
			return true
		}
	}
	return false
}

// inSight reports whether this peer draws an entity.
func (h *host) inSight(r *record) bool {
	return h.self == nil || !r.kind.narrows() || h.self.sent[r.kind.index].find(r.id) != nil
}
