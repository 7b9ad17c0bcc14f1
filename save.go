package tandem

import (
	"time"

	"github.com/tandem/tandem/internal/protocol"
)

// Save stores the room in a slot, from which [RoomOptions.Load] starts a later one. Only the
// host can, and the slot is that of the room's creator, whoever is host by now. The save shows
// all of the host's earlier requests, and the request is done once it is on disk. Inside an
// Update it follows the update, if that succeeds. Slots' names match as rooms' do.
func (r *Room) Save(slot string) *Request {
	request := &Request{client: r.client}
	r.askToSave(func(id protocol.RequestID) protocol.Message {
		return &protocol.Save{ID: id, Term: r.state.Term, Slot: slot}
	}, nil, func(err *Error) {
		if err != nil {
			r.report(Refused{err})
		}
		request.finish(err)
	})
	return request
}

// Export is like Save, but gives the save as a file for [RoomOptions.Saved], and stores nothing.
func (r *Room) Export() *RequestFor[[]byte] {
	request, file, finish := newFileRequest(r.client)
	r.askToSave(func(id protocol.RequestID) protocol.Message {
		return &protocol.Export{ID: id, Term: r.state.Term}
	}, file, finish)
	return request
}

func (r *Room) askToSave(message func(protocol.RequestID) protocol.Message, result protocol.Result, finish func(*Error)) {
	ask := func(err *Error) {
		if err == nil {
			err = r.gone()
		}
		if err != nil {
			finish(err)
			return
		}
		r.settleKeptObjects()
		r.client.askStore(message(r.client.nextID()), result, finish)
	}
	if r.batch == nil {
		ask(nil)
		return
	}
	update := r.Update(func() {})
	update.Then(func(error) { ask(update.err) })
}

func newFileRequest(c *Client) (*RequestFor[[]byte], *protocol.SaveFile, func(*Error)) {
	request, file := newRequestFor[[]byte](c), new(protocol.SaveFile)
	return request, file, func(err *Error) {
		request.result = file.Bytes
		request.request.finish(err)
	}
}

// A Save describes what is in one of a player's slots.
type Save struct {
	Slot string
	// When is by the server's clock.
	When time.Time
	// Version is that of the game that saved.
	Version string
	// Size is the bytes of its file.
	Size int
}

// Saves lists this player's saves of this app, from all its versions, the newest first.
func (c *Client) Saves() *RequestFor[[]Save] {
	request, list := newRequestFor[[]Save](c), new(protocol.SaveList)
	c.askStore(&protocol.ListSaves{ID: c.nextID()}, list, func(err *Error) {
		for _, info := range list.Saves {
			request.result = append(request.result, Save{info.Slot, time.Unix(0, int64(info.When)), info.Version, info.Size})
		}
		request.request.finish(err)
	})
	return request
}

// ExportSave gives one of this player's saves as a file for [RoomOptions.Saved]. An empty
// slot is [ErrNotFound].
func (c *Client) ExportSave(slot string) *RequestFor[[]byte] {
	request, file, finish := newFileRequest(c)
	c.askStore(&protocol.ReadSave{ID: c.nextID(), Slot: slot}, file, finish)
	return request
}

// DeleteSave empties one of this player's slots. An empty one is [ErrNotFound].
func (c *Client) DeleteSave(slot string) *Request {
	request := &Request{client: c}
	c.askStore(&protocol.DeleteSave{ID: c.nextID(), Slot: slot}, nil, request.finish)
	return request
}
