package tandem

import (
	"iter"
	"maps"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// A Condition tests one of a room's [Listed] properties. Make one with [Equal] or
// [Between].
type Condition struct {
	condition protocol.Condition
	err       *Error
}

// Equal is the condition that a property has the value v.
func Equal[T any](p Property[*Room, T], v T) Condition {
	encoded, err := encode(p.key, v)
	return Condition{protocol.Condition{Key: p.key, Value: encoded}, err}
}

type number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Between is the condition that a property is from least to most, inclusive.
func Between[T number](p Property[*Room, T], least, most T) Condition {
	return Condition{condition: protocol.Condition{Key: p.key, Min: float64(least), Max: float64(most)}}
}

func conditions(filter []Condition) (all []protocol.Condition, err *Error) {
	for _, c := range filter {
		if c.err != nil {
			return nil, c.err
		}
		all = append(all, c.condition)
	}
	return all, nil
}

// ListOptions pick a page of the room list. The zero value is the first page of
// all the rooms of this app and version that are not hidden.
type ListOptions struct {
	Filter []Condition
	// Joinable leaves out rooms that are full or closed.
	Joinable bool
	// PageSize is the most rooms on the page. Zero is the server's limit, which
	// is 100 by default.
	PageSize int
	// After is the Next of the page before.
	After Cursor
}

// A Cursor is a place in the room list. It stays right as rooms come and go.
type Cursor uint64

// A Page is part of the room list, oldest room first.
type Page struct {
	Rooms []Listing
	// Next is zero on the last page.
	Next Cursor
}

// A Listing is what the lobby shows of a room. Read its listed properties with
// [FromListing].
type Listing struct {
	Name, Code          string
	Players, MaxPlayers int
	Closed, HasPassword bool

	serial uint64
	fields []room.Field
}

// Properties yields the listed properties.
func (l Listing) Properties() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for _, field := range l.fields {
			if !yield(field.Key, Value{field.Value}) {
				return
			}
		}
	}
}

// FromListing reads a listed property. ok is false if the room does not list it,
// or it is no T.
func FromListing[T any](p Property[*Room, T], l Listing) (v T, ok bool) {
	for key, encoded := range l.Properties() {
		if key == p.key && encoded.Decode(&v) == nil {
			return v, true
		}
	}
	return *new(T), false
}

// List asks for one page of the room list.
func (c *Client) List(options ListOptions) *RequestFor[Page] {
	request := newRequestFor[Page](c)
	c.list(options, false, func(page Page, err error) {
		if request.result = page; err != nil {
			request.request.finish(fault.From(err, fault.Protocol))
		} else {
			request.request.finish(nil)
		}
	})
	return request
}

// WatchList has show called inside Poll with a page of the room list, and again
// whenever that page changes, at most four times a second. If the request fails
// or the connection ends, show is called a last time, with the error. WatchList
// returns a function that ends the watch.
func (c *Client) WatchList(options ListOptions, show func(Page, error)) (stop func()) {
	return c.list(options, true, show).stop
}

// A listWatch follows a page of the room list.
type listWatch struct {
	client  *Client
	request protocol.List
	show    func(Page, error)
	rooms   []Listing
	next    Cursor
}

func (w *listWatch) stop() {
	if w.client.watches[w.request.ID] == w {
		delete(w.client.watches, w.request.ID)
		// If this cannot be sent, pages keep coming and are ignored.
		_ = w.client.write(protocol.Append(nil, &protocol.Unwatch{List: w.request.ID}))
	}
}

func (c *Client) list(options ListOptions, live bool, show func(Page, error)) *listWatch {
	filter, err := conditions(options.Filter)
	w := &listWatch{client: c, show: show}
	w.request = protocol.List{Watch: live, Joinable: options.Joinable, After: uint64(options.After), Size: options.PageSize, Filter: filter}
	if options.PageSize < 0 {
		err = fault.New(fault.BadRequest, "PageSize (%d) cannot be negative", options.PageSize)
	}
	if err != nil {
		show(Page{}, err)
	} else {
		w.start()
	}
	return w
}

func (w *listWatch) start() {
	c, id := w.client, w.client.nextID()
	w.request.ID = id
	err := c.ask(&w.request, func(_ []int64, err *Error) {
		if w.request.ID == id {
			w.answered(nil, err)
		}
	})
	if err != nil {
		w.show(Page{}, err)
		return
	}
	if c.watches == nil {
		c.watches = map[protocol.RequestID]*listWatch{}
	}
	c.watches[id] = w
}

// renewWatches follows a move to another node, which knows nothing of them.
func (c *Client) renewWatches() {
	for _, id := range slices.Sorted(maps.Keys(c.watches)) {
		if w := c.watches[id]; w != nil {
			w.stop()
			w.start()
		}
	}
}

func (w *listWatch) answered(_ []int64, err *Error) {
	if w.client.watches[w.request.ID] != w {
		return
	}
	if err != nil || !w.request.Watch {
		delete(w.client.watches, w.request.ID)
	}
	w.show(Page{slices.Clone(w.rooms), w.next}, plain(err))
}

func (c *Client) paged(m *protocol.Page) bool {
	w := c.watches[m.ID]
	if w != nil && !w.update(m) {
		return false
	}
	if isFirst := len(c.open) > 0 && c.open[0].id <= m.ID; isFirst {
		c.answer(m.ID, nil, nil)
	} else if w != nil {
		w.answered(nil, nil)
	}
	return true
}

func (w *listWatch) update(m *protocol.Page) bool {
	rooms := make([]Listing, len(m.Rooms))
	for i, l := range m.Rooms {
		rooms[i] = Listing{l.Name, l.Code, l.Players, l.MaxPlayers, l.Closed, l.HasPassword, l.Serial, l.Fields}
		if l.Unchanged {
			known := slices.IndexFunc(w.rooms, func(old Listing) bool { return old.serial == l.Serial })
			if known < 0 {
				return false
			}
			rooms[i] = w.rooms[known]
		}
	}
	w.rooms, w.next = rooms, Cursor(m.Next)
	return true
}
