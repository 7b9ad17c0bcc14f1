package room

// A streak is the run of steps of some counter that one peer made last. That
// peer's next requests follow its own steps even before it has heard of them.
type streak struct {
	by   PeerID
	from uint64
}

// step notes that peer moved the counter on from value.
func (k *streak) step(peer PeerID, value uint64) {
	if k.by != peer {
		*k = streak{peer, value}
	}
}

// upToDate reports whether a peer that saw the counter at seen has missed no
// step of anybody else's.
func (k streak) upToDate(peer PeerID, seen, current uint64) bool {
	return seen == current || k.by == peer && k.from <= seen && seen < current
}
