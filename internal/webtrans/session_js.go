package webtrans

import (
	"context"
	"io"
	"syscall/js"

	"github.com/tandem/tandem/internal/page"
)

const (
	// Chromium keeps one datagram each way by default. It then drops those that come during
	// a frame, and sends one between two frames while the rest queue without limit.
	keptDatagrams = 256
	// staleMilliseconds is when the browser drops a datagram that it has not sent.
	staleMilliseconds = 250
)

// A pageSession is a session of the browser's.
type pageSession struct {
	transport, reader, writer  js.Value
	packetReader, packetWriter js.Value
	unread                     []byte

	life   context.Context
	cancel func()
}

// open gives up with ctx, since ready may never settle.
func (s *pageSession) open(ctx context.Context) error {
	if _, err := page.Await(ctx, s.transport.Get("ready")); err != nil {
		return err
	}
	stream, err := page.Await(ctx, s.transport.Call("createBidirectionalStream"))
	if err != nil {
		return err
	}
	return page.Try(func() {
		s.reader, s.writer = stream.Get("readable").Call("getReader"), stream.Get("writable").Call("getWriter")
		datagrams := s.transport.Get("datagrams")
		for _, way := range []string{"incoming", "outgoing"} {
			if datagrams.Get(way + "MaxBufferedDatagrams").IsUndefined() {
				datagrams.Set(way+"HighWaterMark", keptDatagrams)
			} else {
				datagrams.Set(way+"MaxBufferedDatagrams", keptDatagrams)
			}
		}
		datagrams.Set("outgoingMaxAge", staleMilliseconds)
		s.packetReader = datagrams.Get("readable").Call("getReader")
		// Safari has only the first, and other browsers may have only the second.
		if datagrams.Get("createWritable").Truthy() {
			s.packetWriter = datagrams.Call("createWritable").Call("getWriter")
		} else {
			s.packetWriter = datagrams.Get("writable").Call("getWriter")
		}
	})
}

func (s *pageSession) next(reader js.Value) ([]byte, error) {
	chunk, err := page.Await(s.life, reader.Call("read"))
	if err != nil {
		return nil, err
	}
	if chunk.Get("done").Bool() {
		return nil, io.EOF
	}
	return page.Bytes(chunk.Get("value")), nil
}

func (s *pageSession) Read(b []byte) (n int, err error) {
	if len(s.unread) == 0 {
		s.unread, err = s.next(s.reader)
	}
	n = copy(b, s.unread)
	s.unread = s.unread[n:]
	return n, err
}

// Write does not wait: the link's window bounds the queue, and the reader meets any error.
func (s *pageSession) Write(b []byte) (int, error) {
	page.Forget(s.writer.Call("write", page.Array(b)))
	return len(b), nil
}

func (s *pageSession) Close() error {
	page.Forget(s.writer.Call("close"))
	return nil
}

func (s *pageSession) ReadPacket() ([]byte, error) { return s.next(s.packetReader) }

func (s *pageSession) SendPacket(packet []byte) {
	page.Forget(s.packetWriter.Call("write", page.Array(packet)))
}

func (s *pageSession) Abort() {
	s.cancel()
	_ = page.Try(func() { s.transport.Call("close") }) // it throws only if it has ended
}
