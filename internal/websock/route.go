package websock

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/session"
	"github.com/tandem/tandem/internal/udp"
	"github.com/tandem/tandem/internal/ws"
)

// A Route is a client's way to a server over its Opener's sockets.
type Route struct {
	Opener
	// Server names it in errors.
	Server string
	// Life ends every socket when it is done.
	Life context.Context
	Now  func() time.Duration
	// Poke has the session flush its attempts and its link.
	Poke func()
	// Running is done once Life is and the last messages have left, which takes a round
	// trip, and 1 s at the most.
	Running *sync.WaitGroup
}

// Dial implements session.Route.
func (r *Route) Dial(_ time.Duration, pin *udp.PublicKey) session.Attempt {
	ctx, cancel := context.WithCancel(r.Life)
	a := &attempt{cancel: cancel}
	r.Running.Go(func() {
		defer cancel()
		p, link, err := r.connect(ctx, pin)
		a.finish(link, err)
		if r.Poke(); err == nil {
			defer context.AfterFunc(r.Life, p.end)()
			p.run(link)
		}
	})
	return a
}

// connect shakes hands, again and again while the server is busy.
func (r *Route) connect(ctx context.Context, pin *udp.PublicKey) (*pipe, *ws.Link, *fault.Error) {
	ctx, cancel := context.WithTimeout(ctx, ws.HandshakeTimeout)
	defer cancel()
	for giveUpAt := r.Now() + ws.AnswerTimeout; ; {
		p, greeting, reply, err := r.greet(ctx, pin)
		if err != nil {
			return nil, nil, err
		}
		agreed, err := greeting.Finish(r.Server, reply)
		if err == nil {
			p.poke = r.Poke
			return p, p.newLink(r.Now(), agreed), nil
		}
		if p.abort(); !ws.IsBusy(reply) || r.Now() >= giveUpAt {
			return nil, nil, err
		}
		select {
		case <-time.After(ws.BusyPause):
		case <-ctx.Done():
			return nil, nil, err
		}
	}
}

// greet opens a socket, and returns the server's first message.
func (r *Route) greet(ctx context.Context, pin *udp.PublicKey) (*pipe, *ws.Greeting, []byte, *fault.Error) {
	answered, cancel := context.WithTimeout(ctx, ws.AnswerTimeout)
	defer cancel()
	socket, g, failure := r.Open(answered, pin)
	if failure != nil {
		return nil, nil, nil, failure
	}
	p := newPipe(socket)
	keep := context.AfterFunc(ctx, p.abort)
	if g.Hello != nil {
		_ = p.write(g.Hello) // a refusal may be waiting, even if this fails
	}
	reply, err := p.socket.Read(ws.MaxGreeting)
	if !keep() {
		err = fmt.Errorf("the handshake did not finish in %v", ws.HandshakeTimeout)
	}
	if err != nil {
		p.abort()
		return nil, nil, nil, r.Unreachable(cause(err))
	}
	return p, g, reply, nil
}

type attempt struct {
	cancel func()

	mu        sync.Mutex
	link      *ws.Link
	err       *fault.Error
	cancelled bool
}

func (*attempt) Flush(time.Duration, lane.Output) time.Duration { return lane.Never }

func (a *attempt) Result() (session.Link, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case a.err != nil:
		return nil, a.err
	case a.link != nil:
		return a.link, nil
	}
	return nil, nil
}

func (a *attempt) Cancel() {
	a.cancel()
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.cancelled = true; a.link != nil {
		a.link.Discard()
	}
}

func (a *attempt) finish(link *ws.Link, err *fault.Error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.link, a.err = link, err; a.cancelled && link != nil {
		link.Discard()
	}
}
