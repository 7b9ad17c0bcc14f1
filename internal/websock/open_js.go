package websock

import (
	"context"
	"errors"
	"iter"
	"syscall/js"

	"github.com/tandem/tandem/internal/page"
)

// mostUnread bounds the messages that wait for the reader. A browser cannot be told
// to stop reading, so one more breaks the socket, and the session resumes.
const mostUnread = 1024

// A pageSocket is the browser's own WebSocket. The wrapper in coder/websocket can
// lose the messages that come just before the close, and leaves a socket open whose
// dial was cancelled.
type pageSocket struct {
	socket js.Value
	// unread is closed with the socket.
	unread chan js.Value
	closed chan struct{}
	// listener takes all the socket's events.
	listener js.Func
}

var socketEvents = [...]string{"onopen", "onmessage", "onclose"}

func open(ctx context.Context, url, subprotocol string) (Socket, error) {
	s := &pageSocket{unread: make(chan js.Value, mostUnread), closed: make(chan struct{})}
	if err := page.Try(func() { s.socket = js.Global().Get("WebSocket").New(url, subprotocol) }); err != nil {
		return nil, err
	}
	s.socket.Set("binaryType", "arraybuffer")
	opened := make(chan struct{})
	s.listener = js.FuncOf(func(_ js.Value, args []js.Value) any {
		switch kind := args[0].Get("type").String(); {
		case kind == "open":
			close(opened)
		case kind == "message" && len(s.unread) < mostUnread:
			s.unread <- args[0].Get("data")
		default:
			s.Abort()
		}
		return nil
	})
	for _, event := range socketEvents {
		s.socket.Set(event, s.listener)
	}
	select {
	case <-opened:
		return s, nil
	case <-s.closed:
		return nil, errors.New("the browser did not open it, which it also does when the server does not allow this page's origin")
	case <-ctx.Done():
		s.Abort()
		return nil, ctx.Err()
	}
}

func (s *pageSocket) Read(most int) ([]byte, error) {
	data, ok := <-s.unread
	if !ok {
		return nil, errClosed
	}
	if data.Type() != js.TypeObject || data.Get("byteLength").Int() > most {
		return nil, ErrNotAMessage
	}
	return page.Bytes(data), nil
}

func (s *pageSocket) Write(messages iter.Seq[[]byte]) error {
	const isOpen = 1
	if s.socket.Get("readyState").Int() != isOpen {
		return errClosed
	}
	for message := range messages {
		s.socket.Call("send", page.Array(message))
	}
	return nil
}

// Close has nothing to wait for: the browser sends what is queued, and then closes.
func (s *pageSocket) Close() {}

func (s *pageSocket) Abort() {
	select {
	case <-s.closed:
		return
	default:
	}
	for _, event := range socketEvents {
		s.socket.Set(event, nil)
	}
	s.listener.Release()
	const normalClosure = 1000
	s.socket.Call("close", normalClosure)
	close(s.closed)
	close(s.unread)
}
