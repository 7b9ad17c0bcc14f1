package websock

import (
	"bytes"
	"context"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/udp"
	"github.com/tandem/tandem/internal/ws"
)

// mostHeld is how many messages can be on a detour each way, after which their sender
// waits, and how many packets that have arrived wait for the reader.
const mostHeld = 256

// A Detoured is an Opener whose sockets take a detour whenever there is one. Until the
// first, they cost nothing more.
type Detoured struct {
	Opener
	Current func() lane.Detour
}

// Open implements Opener.
func (d Detoured) Open(ctx context.Context, pin *udp.PublicKey) (Socket, *ws.Greeting, *fault.Error) {
	socket, greeting, err := d.Opener.Open(ctx, pin)
	if err != nil {
		return nil, nil, err
	}
	s := &detourSocket{Socket: socket, current: d.Current}
	s.life, s.abort = context.WithCancel(context.Background())
	if packets, ok := socket.(Packets); ok {
		return &detourPackets{detourSocket: s, packets: packets}, greeting, nil
	}
	return s, greeting, nil
}

type detourSocket struct {
	Socket
	current func() lane.Detour
	life    context.Context
	abort   func()
	// down is the reader's and up the writer's. Each is nil until it first meets a detour.
	down, up chan held
	writing  sync.WaitGroup
}

// A held is a message on its way, or the error that follows the last one.
type held struct {
	message []byte
	err     error
	at      time.Time
	through bool
}

func (s *detourSocket) hold(way lane.Way, message []byte) held {
	detour := s.current()
	if detour == nil {
		return held{message: message, through: true}
	}
	delay, through := detour.Delay(way, len(message))
	return held{message: message, at: time.Now().Add(delay), through: through}
}

// await reports false if the socket ends before the message arrives.
func (s *detourSocket) await(way lane.Way, h held) bool {
	for ; ; h = s.hold(way, h.message) {
		if wait := time.Until(h.at); wait > 0 {
			select {
			case <-time.After(wait):
			case <-s.life.Done():
				return false
			}
		}
		if h.through {
			return true
		}
	}
}

func (s *detourSocket) put(queue chan<- held, h held) bool {
	select {
	case queue <- h:
		return true
	case <-s.life.Done():
		return false
	}
}

func (s *detourSocket) Read(most int) ([]byte, error) {
	if s.down == nil {
		if s.current() == nil {
			return s.Socket.Read(most)
		}
		s.down = make(chan held, mostHeld)
		go s.readAhead()
	}
	if h, open := <-s.down; open && s.await(lane.Down, h) {
		return h.message, h.err
	}
	return nil, errClosed
}

func (s *detourSocket) readAhead() {
	defer close(s.down)
	for {
		message, err := s.Socket.Read(ws.MaxMessage)
		h := s.hold(lane.Down, bytes.Clone(message))
		if h.err = err; !s.put(s.down, h) || err != nil {
			return
		}
	}
}

func (s *detourSocket) Write(messages iter.Seq[[]byte]) error {
	if s.up == nil {
		if s.current() == nil {
			return s.Socket.Write(messages)
		}
		s.up = make(chan held, mostHeld)
		s.writing.Go(s.writeBehind)
	}
	for message := range messages {
		if !s.put(s.up, s.hold(lane.Up, bytes.Clone(message))) {
			return errClosed
		}
	}
	return nil
}

func (s *detourSocket) writeBehind() {
	for {
		select {
		case <-s.life.Done():
			return
		case h, open := <-s.up:
			if !open || !s.await(lane.Up, h) {
				return
			}
			_ = s.Socket.Write(slices.Values([][]byte{h.message})) // the reader meets a broken socket too
		}
	}
}

func (s *detourSocket) Close() {
	if s.up != nil {
		close(s.up)
		s.writing.Wait()
	}
	s.Socket.Close()
}

func (s *detourSocket) Abort() {
	s.abort()
	s.Socket.Abort()
}
