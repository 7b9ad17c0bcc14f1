package relay

import (
	"slices"

	"github.com/tandem/tandem/internal/protocol"
)

const mostRefusals = 256

// refusals are a session's latest refused updates, for those that need them.
type refusals struct {
	ids []protocol.RequestID
	// forgotten is the highest id that has been let go.
	forgotten protocol.RequestID
}

func (r *refusals) add(id protocol.RequestID) {
	if len(r.ids) == mostRefusals {
		r.forgotten, r.ids = r.ids[0], slices.Delete(r.ids, 0, 1)
	}
	r.ids = append(r.ids, id)
}

// mayInclude errs on the side of yes: the client then simply tries again.
func (r *refusals) mayInclude(ids []protocol.RequestID) bool {
	return slices.ContainsFunc(ids, func(id protocol.RequestID) bool {
		_, refused := slices.BinarySearch(r.ids, id)
		return refused || id <= r.forgotten
	})
}
