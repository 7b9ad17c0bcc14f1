package room

import "github.com/tandem/tandem/internal/limits"

// Supposing runs f, and then takes back all that Suppose did meanwhile.
func (s *State) Supposing(f func()) {
	s.atomically(func() bool {
		f()
		return false
	})
}

// Suppose applies an update to a client's copy as the server is expected to, and reports
// whether it succeeds. Ops that make objects or move their ownership are left
// out, since only the server knows the ids and generations.
func (s *State) Suppose(l *limits.Set, from PeerID, asked *Update) (ok bool) {
	update := &Update{Term: asked.Term, Round: asked.Round}
	if asked.Term == s.Term {
		// Any round since then was started by the asker, as host.
		update.Round = s.Round
	}
	for _, op := range asked.Ops {
		if Supposable(op) {
			update.Ops = append(update.Ops, op)
		}
	}
	d := decision{State: s, limits: l, update: update, sender: s.Peers.Get(from)}
	s.atomically(func() bool {
		ok = d.sender != nil && d.run() == nil
		return ok
	})
	return ok
}

// Supposable reports whether Suppose applies an op.
func Supposable(op Op) bool {
	switch op.(type) {
	case *Write, *Expect, *Add, *Despawn, *Lock, *Stake, *Release, *NextRound:
		return true
	}
	return false
}
