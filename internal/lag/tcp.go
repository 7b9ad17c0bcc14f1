package lag

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/netsim"
)

const (
	segmentBytes   = 1460
	tcpHeaderBytes = 40
	windowSegments = 256 // in flight each way; beyond that the sender is held back
	minRetransmit  = 5 * time.Millisecond
	dialTimeout    = 10 * time.Second
)

// A tcpRelay cuts each stream into segments and sends them over the link. They
// come out whole and in order, so a late or lost one holds up those behind it.
type tcpRelay struct {
	*route
	listener *net.TCPListener
}

type segment struct {
	arrival time.Duration
	payload []byte
	end     error // why the stream ends after this payload, if it does
}

// run returns once ctx has ended and the listener is closed.
func (r *tcpRelay) run(ctx context.Context) {
	var connections sync.WaitGroup
	defer connections.Wait()
	slots := make(chan struct{}, r.limits.connections)
	for ctx.Err() == nil {
		slots <- struct{}{} // the end of ctx frees every slot
		conn, err := r.listener.AcceptTCP()
		if err != nil {
			<-slots
			sleep(ctx, errorPause)
			continue
		}
		connections.Go(func() {
			r.relay(ctx, conn)
			<-slots
		})
	}
}

func (r *tcpRelay) relay(ctx context.Context, client *net.TCPConn) {
	defer client.Close()
	server, err := r.dial(ctx)
	if err != nil {
		return
	}
	defer server.Close()

	ctx, cut := context.WithCancel(ctx)
	defer cut()
	up, down := r.newPaths()
	var ways sync.WaitGroup
	ways.Go(func() { r.carry(ctx, cut, client, server, up) })
	ways.Go(func() { r.carry(ctx, cut, server, client, down) })
	stop := context.AfterFunc(ctx, func() {
		client.Close()
		server.Close()
	})
	defer stop()
	ways.Wait()
}

func (r *tcpRelay) dial(ctx context.Context) (conn *net.TCPConn, err error) {
	dialer := net.Dialer{Timeout: dialTimeout}
	for _, address := range r.server {
		if conn, err = dialer.DialTCP(ctx, "tcp", netip.AddrPort{}, address); err == nil {
			break
		}
	}
	return conn, err
}

// carry relays one way until it ends. It leaves the other way alone, which may
// still hold the last words of a peer that has gone.
func (r *tcpRelay) carry(ctx context.Context, cut func(), from, to *net.TCPConn, path *netsim.Path) {
	ctx, stopSending := context.WithCancel(ctx)
	window := make(chan segment, windowSegments)
	var sender sync.WaitGroup
	sender.Go(func() {
		defer close(window)
		if stalled := r.send(ctx, from, path, window); stalled {
			cut()
		}
	})
	r.deliver(ctx, window, to)

	stopSending()
	_ = from.SetReadDeadline(time.Now()) // wakes the sender
	sender.Wait()
}

// send reads segments into the window, each once the link has agreed to carry it.
func (r *tcpRelay) send(ctx context.Context, from *net.TCPConn, path *netsim.Path, window chan<- segment) (stalled bool) {
	buffer := make([]byte, segmentBytes)
	for {
		n, end := from.Read(buffer)
		arrival, ok := r.transmit(ctx, path, n)
		if !ok {
			return ctx.Err() == nil
		}
		select {
		case window <- segment{arrival, bytes.Clone(buffer[:n]), end}:
		case <-ctx.Done():
			return false
		}
		if end != nil {
			return false
		}
	}
}

// transmit tries a segment once each round trip, until it gets through or the link is taken for dead.
func (r *tcpRelay) transmit(ctx context.Context, path *netsim.Path, size int) (arrival time.Duration, ok bool) {
	for giveUp := r.now() + r.limits.stall; ; {
		if arrivals := path.Send(r.now(), size+tcpHeaderBytes-netsim.HeaderBytes); len(arrivals) > 0 {
			return arrivals[0], true
		}
		if r.now() >= giveUp || !sleep(ctx, max(r.link.RoundTrip(), minRetransmit)) {
			return 0, false
		}
	}
}

func (r *tcpRelay) deliver(ctx context.Context, window <-chan segment, to *net.TCPConn) {
	for s := range window {
		if !sleep(ctx, s.arrival-r.now()) {
			return
		}
		if _, err := to.Write(s.payload); err != nil {
			return
		}
		switch {
		case errors.Is(s.end, io.EOF):
			_ = to.CloseWrite()
		case s.end != nil:
			to.Close()
		}
	}
}
