package natsstore

import "github.com/tandem/tandem/internal/store"

const defaultBudget = 16 << 30

// checkBudget refuses what any player can have stored, once the store holds its budget. Checkpoints
// and bans go on, so that a stranger who fills it takes nothing from running matches or the operator.
func (e *embedded) checkBudget(b store.Bucket) error {
	if e == nil || b != store.Saves && b != store.Scores && b != store.Ghosts {
		return nil
	}
	nats := e.server.Load()
	if nats == nil {
		return nil // the write itself will tell
	}
	spent := nats.GlobalAccount().JetStreamUsage().Store >= uint64(e.budget)
	if e.spent.Swap(spent) != spent && spent {
		e.log.Error("saves and scores are refused; delete some, or raise store_bytes", "store_bytes", e.budget)
	}
	if spent {
		return store.ErrFull
	}
	return nil
}
