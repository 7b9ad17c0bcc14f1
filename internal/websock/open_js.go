package websock

import (
	"context"
	"errors"

	"github.com/coder/websocket"
)

func open(ctx context.Context, url, subprotocol string) (*pipe, error) {
	socket, _, err := websocket.Dial(ctx, url, &websocket.DialOptions{Subprotocols: []string{subprotocol}})
	if err != nil {
		return nil, errors.New("the browser did not open it, which it also does when the server does not allow this page's origin")
	}
	return newPipe(socket, nil), nil
}
