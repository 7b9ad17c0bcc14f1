package websock

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"

	"github.com/coder/websocket"
)

// maxIdleBuffer is the most that a buffer keeps between messages.
const maxIdleBuffer = 32 << 10

// A tcpSocket is a WebSocket on a connection of this process.
type tcpSocket struct {
	conn    *websocket.Conn
	carrier *carrier
	message bytes.Buffer
}

func newTCPSocket(conn *websocket.Conn, c *carrier) *tcpSocket {
	conn.SetReadLimit(-1) // Read has the limit, so that a breach gets its reason
	return &tcpSocket{conn: conn, carrier: c}
}

func (s *tcpSocket) Read(most int) ([]byte, error) {
	if s.message.Reset(); s.message.Cap() > maxIdleBuffer {
		s.message = bytes.Buffer{}
	}
	kind, reader, err := s.conn.Reader(context.Background())
	if websocket.CloseStatus(err) >= 0 {
		return nil, errClosed
	} else if err != nil {
		return nil, err
	}
	size, err := s.message.ReadFrom(io.LimitReader(reader, int64(most)+1))
	if err == nil && (size > int64(most) || kind != websocket.MessageBinary) {
		err = ErrNotAMessage
	}
	return s.message.Bytes(), err
}

func (s *tcpSocket) Write(messages iter.Seq[[]byte]) (err error) {
	s.carrier.cork()
	for message := range messages {
		if err == nil {
			err = s.conn.Write(context.Background(), websocket.MessageBinary, message)
		}
	}
	return errors.Join(err, s.carrier.uncork())
}

// Close ignores errors: the socket is closed either way.
func (s *tcpSocket) Close() { _ = s.conn.Close(websocket.StatusNormalClosure, "") }

func (s *tcpSocket) Abort() { s.carrier.Close() }
