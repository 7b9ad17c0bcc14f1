package tandem

import (
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/protocol"
)

// A storeRequest needs the server's store, so it is answered outside the order of the rest.
type storeRequest struct {
	id protocol.RequestID
	// result is nil if the request gives none.
	result protocol.Result
	finish func(*Error)
}

// askStore sends a request whose id is nextID. It fills result, and always calls finish once.
func (c *Client) askStore(m protocol.Message, result protocol.Result, finish func(*Error)) {
	if err := c.send(m); err != nil {
		finish(err)
		return
	}
	c.stored = append(c.stored, storeRequest{c.lastID, result, finish})
}

func (c *Client) replied(m *protocol.Reply) bool {
	i := slices.IndexFunc(c.stored, func(r storeRequest) bool { return r.id == m.ID })
	if i < 0 {
		return true
	}
	request := c.stored[i]
	if m.Err == nil && request.result != nil && m.Decode(request.result) != nil {
		return false
	}
	c.stored = slices.Delete(c.stored, i, i+1)
	request.finish(m.Err)
	return true
}

// abandonStoredThrough fails the requests up to id, whose replies will not come.
func (c *Client) abandonStoredThrough(id protocol.RequestID, why *Error) {
	for len(c.stored) > 0 && c.stored[0].id <= id {
		request := c.stored[0]
		c.stored = c.stored[1:]
		if !c.connected {
			request.finish(why)
		} else {
			request.finish(fault.New(fault.OutcomeUnknown, "the answer did not come: %v", why))
		}
	}
}
