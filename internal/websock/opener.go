package websock

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/udp"
	"github.com/tandem/tandem/internal/ws"
)

// An Opener makes a Route's sockets.
type Opener interface {
	// Name is what statistics call the transport.
	Name() string
	// Open returns a socket, and the handshake to make on it.
	Open(ctx context.Context, pin *udp.PublicKey) (Socket, *ws.Greeting, *fault.Error)
	// Unreachable is the error of a dial that got no reply.
	Unreachable(cause error) *fault.Error
}

// Explain names the cause of an error in Open, whose context ends when time is up.
func Explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("no answer in %v", ws.AnswerTimeout)
	}
	return err
}

// A WebSocket is the Opener for one URL.
type WebSocket struct {
	URL string
	// Encrypt runs Noise inside, as a pin does too.
	Encrypt bool
}

// Name implements Opener.
func (WebSocket) Name() string { return ws.Name }

// Open implements Opener.
func (w WebSocket) Open(ctx context.Context, pin *udp.PublicKey) (Socket, *ws.Greeting, *fault.Error) {
	greeting, failure := ws.Greet(w.Encrypt, pin, rand.Reader)
	if failure != nil {
		return nil, nil, failure
	}
	socket, err := open(ctx, w.URL, greeting.Subprotocol)
	if err != nil {
		return nil, nil, w.Unreachable(Explain(ctx, err))
	}
	return socket, greeting, nil
}

// Unreachable implements Opener.
func (w WebSocket) Unreachable(cause error) *fault.Error { return ws.Unreachable(w.URL, cause) }
