package sim

import (
	"bytes"
	"errors"
	"io"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/session"
	"github.com/tandem/tandem/internal/udp"
	"github.com/tandem/tandem/internal/ws"
)

// upgradeBytes is about the size of the HTTP request, and of its response.
const upgradeBytes = 200

type webSocketRoute struct {
	host    *Host
	server  *Server
	encrypt bool
}

func (webSocketRoute) Name() string { return ws.Name }

// Dial takes the round trips that a real one does: TCP's, HTTP's and Noise's.
func (r webSocketRoute) Dial(now time.Duration, pin *udp.PublicKey) session.Attempt {
	h := r.host
	s := &webSocket{host: h, machine: r.server, startedAt: now, patience: ws.AnswerTimeout}
	s.client = socketEnd{way: tcpWay{host: h, addr: h.addr, toServer: r.server}, other: &s.server, poke: func() { h.alarm.set(h.world.now) }}
	s.server = socketEnd{way: tcpWay{host: h, addr: h.addr}, other: &s.client}
	if s.greeting, s.err = ws.Greet(r.encrypt, pin, h.world.entropy); s.err == nil {
		s.exchange(0, func() { s.exchange(upgradeBytes, s.greet) })
	}
	return s
}

// A webSocket is one connection with both its ends, and the client's attempt at it.
type webSocket struct {
	host           *Host
	machine        *Server
	client, server socketEnd
	greeting       *ws.Greeting

	startedAt, patience time.Duration
	err                 *fault.Error
}

// exchange is one round trip, which an attempt that has ended does not follow up.
func (s *webSocket) exchange(size int, next func()) {
	s.client.way.send(size, func() {
		s.server.way.send(size, func() {
			if s.err == nil && s.machine.Running() {
				next()
			}
		})
	})
}

func (s *webSocket) greet() {
	s.patience = ws.HandshakeTimeout
	s.client.way.send(len(s.greeting.Hello), func() {
		if !s.machine.Running() {
			return
		}
		reply := s.answer()
		s.server.way.send(len(reply), func() { s.finish(reply) })
	})
}

func (s *webSocket) answer() (reply []byte) {
	w, server := s.host.world, s.machine
	reply, agreed, refused := ws.Answer(s.greeting.Subprotocol, s.greeting.Hello, server.key, w.entropy)
	if refused != nil {
		return ws.Refusal(refused)
	}
	link := ws.NewLink(server.Now(), agreed, &s.server)
	attached, refused := server.Node.Attach(server.Now(), s.server.way.addr, link)
	if refused != nil {
		return ws.Refusal(refused)
	}
	shells := server.shells
	serve := func() { shells[attached.Owner()].adopt(attached) }
	s.server.link, s.server.poke = link, func() { w.At(w.now, serve) }
	s.server.poke()
	return reply
}

func (s *webSocket) finish(reply []byte) {
	if s.err != nil {
		return
	}
	if agreed, err := s.greeting.Finish(s.machine.Addr.String(), reply); err != nil {
		s.fail(err)
	} else {
		s.client.link = ws.NewLink(s.host.Clock()(), agreed, &s.client)
	}
	s.client.poke()
}

func (s *webSocket) fail(err *fault.Error) {
	s.err = err
	s.client.Send(&ws.Batch{Last: true})
}

func (s *webSocket) Flush(now time.Duration, _ lane.Output) time.Duration {
	if s.err != nil || s.client.link != nil {
		return lane.Never
	}
	if giveUpAt := s.startedAt + s.patience; now < giveUpAt {
		return giveUpAt
	}
	s.fail(ws.Unreachable(s.machine.Addr.String(), errors.New("no answer in "+s.patience.String())))
	return lane.Never
}

func (s *webSocket) Result() (session.Link, error) {
	switch {
	case s.err != nil:
		return nil, s.err
	case s.client.link != nil:
		return s.client.link, nil
	}
	return nil, nil
}

func (s *webSocket) Cancel() {
	if s.client.link != nil {
		s.client.link.Discard()
	} else if s.err == nil {
		s.fail(fault.New(fault.Closed, "the attempt was cancelled"))
	}
}

// A socketEnd is the ws.Shell of one end's link.
type socketEnd struct {
	way   tcpWay
	other *socketEnd
	link  *ws.Link
	poke  func()
}

func (e *socketEnd) Poke() { e.poke() }

// Resume has nothing to do: the sender's window bounds what waits.
func (*socketEnd) Resume() {}

func (e *socketEnd) Send(b *ws.Batch) {
	w := e.way.host.world
	for message := range b.Messages() {
		w.addToDigest(message)
		message := bytes.Clone(message)
		e.way.write(len(message), func() {
			if e.other.link != nil {
				e.other.link.Receive(message)
			}
		})
	}
	if b.Last {
		e.way.write(0, func() {
			if e.other.link != nil {
				e.other.link.Broken(io.EOF)
			}
		})
	} else {
		w.At(w.now, e.link.Sent)
	}
	e.way.push()
}
