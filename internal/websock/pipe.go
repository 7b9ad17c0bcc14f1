// Package websock is the shell around package ws: real WebSockets and other sockets
// like them, with a reader and a writer goroutine for each, at both ends.
package websock

import (
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/page"
	"github.com/tandem/tandem/internal/ws"
)

// linger is how long a socket that is ending has for its last messages.
const linger = time.Second

// A pipe is one open Socket, and its link's ws.Shell.
type pipe struct {
	socket Socket
	poke   func()

	// batches has room for one that is being written and the last one.
	batches chan *ws.Batch
	resumed chan struct{}
	// ending is closed when the linger starts, and gone when it is over.
	ending, gone chan struct{}
	end, abort   func()
}

func newPipe(socket Socket) *pipe {
	p := &pipe{
		socket: socket, batches: make(chan *ws.Batch, 2), resumed: make(chan struct{}, 1),
		ending: make(chan struct{}), gone: make(chan struct{}),
	}
	p.abort = sync.OnceFunc(func() {
		close(p.gone)
		socket.Abort()
	})
	p.end = sync.OnceFunc(func() {
		close(p.ending)
		time.AfterFunc(linger, p.abort)
	})
	return p
}

func (p *pipe) newLink(now time.Duration, agreed ws.Agreement) *ws.Link {
	link := ws.NewLink(now, agreed, p)
	link.Timerless = page.Hidden
	if packets, ok := p.socket.(Packets); ok {
		link.Bypass(packets.SendPacket)
	}
	return link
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
	var others sync.WaitGroup
	others.Go(func() { p.writeAll(link) })
	if packets, ok := p.socket.(Packets); ok {
		others.Go(func() {
			for packet, err := packets.ReadPacket(); err == nil; packet, err = packets.ReadPacket() {
				link.ReceivePacket(packet)
			}
		})
	}
	p.readAll(link)
	p.end()
	others.Wait()
}

func (p *pipe) readAll(link *ws.Link) {
	for {
		switch message, err := p.socket.Read(ws.MaxMessage); {
		case errors.Is(err, ErrNotAMessage):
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
			if err := p.socket.Write(b.Messages()); err != nil {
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

func (p *pipe) write(message []byte) error { return p.socket.Write(slices.Values([][]byte{message})) }

// close waits for the other end to close too, or the linger to end.
func (p *pipe) close() {
	p.end()
	p.socket.Close()
	p.abort()
}
