// Package websock is the shell around package ws: real WebSockets, with a reader
// and a writer goroutine for each, at both ends.
package websock

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/tandem/tandem/internal/ws"
)

const (
	// linger is how long a socket that is ending has for its last messages.
	linger = time.Second
	// maxIdleBuffer is the most that a buffer keeps between messages.
	maxIdleBuffer = 32 << 10
)

var errNotAMessage = errors.New("text, or a message of more than 65,535 bytes")

// A pipe is one open WebSocket, and its link's ws.Shell.
type pipe struct {
	socket *websocket.Conn
	// carrier is nil in a browser.
	carrier *carrier
	poke    func()
	message bytes.Buffer

	// batches has room for one that is being written and the last one.
	batches chan *ws.Batch
	resumed chan struct{}
	// ending is closed when the linger starts, and gone when it is over.
	ending, gone chan struct{}
	end, abort   func()
}

func newPipe(socket *websocket.Conn, c *carrier) *pipe {
	p := &pipe{
		socket: socket, carrier: c, batches: make(chan *ws.Batch, 2), resumed: make(chan struct{}, 1),
		ending: make(chan struct{}), gone: make(chan struct{}),
	}
	socket.SetReadLimit(-1) // read has the limit, so that a breach gets its reason
	p.abort = sync.OnceFunc(func() {
		close(p.gone)
		if c != nil {
			c.Close()
		} else {
			go p.socket.Close(websocket.StatusNormalClosure, "")
		}
	})
	p.end = sync.OnceFunc(func() {
		close(p.ending)
		time.AfterFunc(linger, p.abort)
	})
	return p
}

func (p *pipe) Poke() { p.poke() }

func (p *pipe) Send(b *ws.Batch) {
	if b.Last {
		p.end()
	}
	p.batches <- b
}

func (p *pipe) Resume() {
	select {
	case p.resumed <- struct{}{}:
	default:
	}
}

// run carries the link's messages, and returns when the socket is closed.
func (p *pipe) run(link *ws.Link) {
	var writer sync.WaitGroup
	writer.Go(func() { p.writeAll(link) })
	p.readAll(link)
	p.end()
	writer.Wait()
}

func (p *pipe) readAll(link *ws.Link) {
	for {
		switch message, err := p.read(ws.MaxMessage); {
		case errors.Is(err, errNotAMessage):
			link.Breached(err.Error())
			return
		case err != nil:
			link.Broken(cause(err))
			return
		case link.Receive(message):
			select {
			case <-p.resumed:
			case <-p.ending:
				link.Broken(io.ErrClosedPipe)
				return
			}
		}
	}
}

func (p *pipe) writeAll(link *ws.Link) {
	defer p.close()
	for {
		select {
		case <-p.gone:
			return
		case b := <-p.batches:
			// After an error the reader still has the other end's last words to take.
			if err := p.writeBatch(b); err != nil {
				p.end()
			} else if !b.Last {
				link.Sent()
			}
			if b.Last {
				return
			}
		}
	}
}

// read returns the next message, which is valid until the next call.
func (p *pipe) read(most int64) ([]byte, error) {
	if p.message.Reset(); p.message.Cap() > maxIdleBuffer {
		p.message = bytes.Buffer{}
	}
	kind, reader, err := p.socket.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	size, err := p.message.ReadFrom(io.LimitReader(reader, most+1))
	if err == nil && (size > most || kind != websocket.MessageBinary) {
		err = errNotAMessage
	}
	return p.message.Bytes(), err
}

func (p *pipe) write(message []byte) error {
	return p.socket.Write(context.Background(), websocket.MessageBinary, message)
}

func (p *pipe) writeBatch(b *ws.Batch) (err error) {
	p.carrier.cork()
	for message := range b.Messages() {
		if err == nil {
			err = p.write(message)
		}
	}
	return errors.Join(err, p.carrier.uncork())
}

// close waits for the other end to close too, or the linger to end. Closing with
// bytes unread would reset the connection, which can lose the last message.
func (p *pipe) close() {
	p.end()
	_ = p.socket.Close(websocket.StatusNormalClosure, "") // it is closed either way
	p.abort()
}

// cause drops the layers that only say where an error passed through.
func cause(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || websocket.CloseStatus(err) >= 0 {
		return errors.New("the other end closed the connection")
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
