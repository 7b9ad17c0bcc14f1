package tandem

import (
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// A Target says who gets a message: [Others], [All], [Host], [Owner], a [Zone], or a
// [Peer] or [Peers].
type Target interface {
	address(*Room, *room.Send)
}

type audience room.Audience

// The targets that the server works out when the message reaches it.
const (
	Others audience = audience(room.ToOthers)
	All    audience = audience(room.ToAll)
	// A reliable message to the Host takes effect once, whoever is host by then. All
	// that its handler asks for is one update, and its reads see the host's
	// unconfirmed writes. If that update is refused, or the host is lost first, a
	// handler runs again; so keep effects in the room and not in variables.
	Host audience = audience(room.ToHost)
	// Owner is the owner of the object that an RPC is about.
	Owner audience = audience(room.ToOwner)
)

func (a audience) address(_ *Room, m *room.Send) { m.Audience = room.Audience(a) }

func (p Peer) address(r *Room, m *room.Send) {
	m.Audience, m.Peers = room.ToPeers, append(m.Peers, p.idIn(r))
}

// Peers is a [Target] of chosen peers. Those that have left are skipped; if all
// have, sending fails with [ErrNotFound].
type Peers []Peer

func (peers Peers) address(r *Room, m *room.Send) {
	m.Audience = room.ToPeers
	for _, p := range peers {
		p.address(r, m)
	}
}

// A MessageOf declares a named value of type T that peers send each other. It is
// no part of the room's state, so a late joiner never sees it.
type MessageOf[T any] struct {
	name  string
	flags flags
}

// Message declares a message.
func Message[T any](name string, options ...MessageOption) MessageOf[T] {
	return MessageOf[T]{name, flagsOf(options)}
}

// Send sends the message. An unreliable one is done as soon as it is queued.
func (m MessageOf[T]) Send(r *Room, to Target, v T) *Request { return m.send(r, 0, nil, to, v) }

// Handle has f called for each such message. It returns a function that removes
// the handler.
func (m MessageOf[T]) Handle(r *Room, f func(from Peer, v T)) (remove func()) {
	return m.handle(r, false, func(from Peer, _ Object, v T) { f(from, v) })
}

// An RPCOf declares a message that is about an object.
type RPCOf[T any] struct{ message MessageOf[T] }

// RPC declares a message that is about an object.
func RPC[T any](name string, options ...MessageOption) RPCOf[T] {
	return RPCOf[T]{Message[T](name, options...)}
}

// Send sends the message. It fails with [ErrNotFound] if the object is gone.
func (m RPCOf[T]) Send(about Object, to Target, v T) *Request {
	return m.message.send(about.room, about.id, about.requireID(), to, v)
}

// Handle has f called for each such message. It returns a function that removes
// the handler.
func (m RPCOf[T]) Handle(r *Room, f func(from Peer, about Object, v T)) (remove func()) {
	return m.message.handle(r, true, f)
}

func (m MessageOf[T]) send(r *Room, about ObjectID, err *Error, to Target, v T) *Request {
	send := &room.Send{Object: about, Name: m.name, PerRound: m.flags.has(perRound), Moment: r.moment(about)}
	if to != nil {
		to.address(r, send)
	}
	if err == nil {
		send.Value, err = encode(m.name, v)
	}
	if r == nil || !m.flags.has(unreliable) {
		return r.request(err, send)
	}
	if err == nil {
		err = r.cast(send)
	}
	if err != nil {
		r.report(Refused{err})
	}
	return &Request{client: r.client, done: true, err: err}
}

func (r *Room) cast(send *room.Send) *Error {
	if r.gone() != nil {
		return r.errLeft()
	}
	if err := send.CheckUnreliable(r.client.limits); err != nil {
		return err
	}
	frame := protocol.Append(nil, &protocol.Cast{Visit: r.visit, Round: r.state.Round, Send: *send})
	if r.direct {
		if r.castDirectly(send, frame) {
			return nil
		}
		frame = protocol.Append(nil, &protocol.Cast{Visit: r.visit, Round: r.state.Round, Send: *send})
	}
	core, now := r.client.pump.Lock()
	defer r.client.pump.Unlock()
	core.Cast(now, frame)
	return nil
}

func (m MessageOf[T]) handle(r *Room, aboutObject bool, f func(Peer, Object, T)) (remove func()) {
	return On(r, func(e Received) {
		if e.Name != m.name || aboutObject != (e.Object.id != 0) {
			return
		}
		if v, ok := decode[T](r, m.name, e.Value.encoded); ok {
			f(e.From, e.Object, v)
		}
	})
}

// delivered takes an unreliable message, unless it is outside the lifetime of its
// sender or its object as this peer knows them.
func (r *Room) delivered(m *protocol.Delivered) bool {
	if e := r.received(&m.Sent); m.Visit == r.visit && e.From.Exists() && (m.Object == 0 || e.Object.Exists()) {
		if r.observer != nil {
			r.observer.Cast(r.Time(), &r.state, &m.Sent)
		}
		r.emit(e)
	}
	return true
}

func (r *Room) received(m *room.Sent) Received {
	return Received{ToHost: m.Errand != 0, Name: m.Name, Value: Value{m.Value}, From: Peer{r, m.From}, Object: r.objectOrZero(m.Object), moment: m.Moment}
}
