package tandem

import (
	"context"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// A Request is something that was asked of the server. A loop can check Done each
// frame, a script can Wait, and a game that does neither still hears of a
// failure through the [Refused] event. When a request succeeds, the room
// already shows its change.
type Request struct {
	client *Client
	done   bool
	err    *Error
	then   []func(error)
}

// Done reports whether the request has succeeded or failed.
func (r *Request) Done() bool { return r.done }

// Err is why the request failed. It is nil until then.
func (r *Request) Err() error { return plain(r.err) }

// Then has f called when the request is done: inside Poll, or now if it is.
func (r *Request) Then(f func(err error)) {
	if r.done {
		f(r.Err())
	} else {
		r.then = append(r.then, f)
	}
}

// Wait polls until the request is done. In the simulator it advances time. It
// is an error inside a handler or an Update. If ctx ends first, the request
// itself goes on.
func (r *Request) Wait(ctx context.Context) error {
	c := r.client
	if !r.done && (c.polling || c.room != nil && c.room.batch != nil) {
		return fault.New(fault.BadRequest, "Wait cannot be used inside a handler or an Update; use Then or Done")
	}
	for !r.done {
		if c.paused {
			return fault.New(fault.BadRequest, "Wait cannot finish while the client is paused; call Unpause first")
		}
		if c.Poll(); r.done {
			break
		}
		// A handler may have asked for something.
		c.Flush()
		if err := c.pump.Wait(ctx); err != nil {
			return err
		}
	}
	return r.Err()
}

func (r *Request) finish(err *Error) {
	r.done, r.err = true, err
	for _, f := range r.then {
		f(r.Err())
	}
	r.then = nil
}

// A RequestFor is a [Request] that gives a result.
type RequestFor[T any] struct {
	request Request
	result  T
}

func newRequestFor[T any](c *Client) *RequestFor[T] {
	return &RequestFor[T]{request: Request{client: c}}
}

// Done reports whether the request has succeeded or failed.
func (r *RequestFor[T]) Done() bool { return r.request.done }

// Err is why the request failed. It is nil until then.
func (r *RequestFor[T]) Err() error { return r.request.Err() }

// Result is an empty T and nil until the request is done.
func (r *RequestFor[T]) Result() (T, error) { return r.result, r.request.Err() }

// Then has f called when the request is done: inside Poll, or now if it is.
func (r *RequestFor[T]) Then(f func(result T, err error)) {
	r.request.Then(func(err error) { f(r.result, err) })
}

// Wait is like [Request.Wait].
func (r *RequestFor[T]) Wait(ctx context.Context) (T, error) {
	err := r.request.Wait(ctx)
	return r.result, err
}

// An openRequest has been sent and not answered.
type openRequest struct {
	id          protocol.RequestID
	finish      func(results []int64, err *Error)
	changesRoom bool
	// update has no ops once the room shows them.
	update room.Update
}

// nextID is the id that the request given to the next ask must have.
func (c *Client) nextID() protocol.RequestID { return c.lastID + 1 }

// ask sends a request. If it returns an error, finish will not be called.
func (c *Client) ask(m protocol.Message, finish func(results []int64, err *Error)) *Error {
	if err := c.send(m); err != nil {
		return err
	}
	request := openRequest{id: c.lastID, finish: finish}
	if update, ok := m.(*protocol.Update); ok {
		request.changesRoom, request.update = true, update.Update
	}
	c.open = append(c.open, request)
	return nil
}

// send uses up the next id, unless it fails.
func (c *Client) send(m protocol.Message) *Error {
	frame := protocol.Append(nil, m)
	if c.connected && len(frame) > protocol.LongestRequest(c.limits, m.Type()) {
		return protocol.RequestTooLong(c.limits, m.Type(), uint64(len(frame)))
	}
	err := c.write(frame)
	if err == nil {
		c.lastID++
	}
	return err
}

func (c *Client) write(frame []byte) *Error {
	if c.err != nil {
		return c.err
	}
	core, _ := c.pump.Lock()
	defer c.pump.Unlock()
	return core.Write(frame)
}

func (c *Client) takeOpen() openRequest {
	request := c.open[0]
	c.open[0] = openRequest{}
	c.open = c.open[1:]
	return request
}

// abandon fails the requests up to id, whose answers will not come.
func (c *Client) abandon(id protocol.RequestID, crashed bool) {
	why := "this client fell too far behind to get the answer"
	if crashed {
		why = "the server crashed"
		c.abandonStoredThrough(id, fault.New(fault.OutcomeUnknown, "%s", why))
	}
	for len(c.open) > 0 && c.open[0].id <= id {
		c.takeOpen().finish(nil, fault.New(fault.OutcomeUnknown, "%s; the room's state shows what happened", why))
	}
}

// answer finishes a request. Answers come in the order of their requests.
func (c *Client) answer(id protocol.RequestID, results []int64, err *Error) {
	if id == 0 {
		return
	}
	if c.abandon(id-1, false); len(c.open) > 0 && c.open[0].id == id {
		c.takeOpen().finish(results, err)
	}
}
