package relay

import "context"

// fence returns a job's proof that this copy of the room is the one that may store.
// The job reads the revision of what it will replace, calls it, and then writes.
func (r *liveRoom) fence() func(context.Context) error {
	if r.kept == nil {
		return func(context.Context) error { return nil }
	}
	return r.kept.hold.Fence
}
