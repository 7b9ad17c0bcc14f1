// Package barelink is one UDP connection with a socket and a timer of its own and no
// session, for a client in another language. Any goroutine may use a Link.
package barelink

import (
	"context"
	"net/netip"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/pump"
	"github.com/tandem/tandem/internal/session"
	"github.com/tandem/tandem/internal/udp"
)

const mostUnacked = 32 << 20

// A Link dials, and then carries two lanes.
type Link struct {
	mu        sync.Mutex
	socket    socket
	timer     *time.Timer
	stop      func()
	news      chan struct{}
	dialledAt time.Duration

	attempt session.Attempt
	// early is what was written while dialling.
	early     []byte
	conn      *udp.Conn
	datagrams datagrams
	err       error
}

// Dial starts to connect.
func Dial(address string) (*Link, error) {
	target, problem := pump.ParseTarget(address, pump.UDPOnly)
	if problem != nil {
		return nil, problem
	}
	life, stop := context.WithCancel(context.Background())
	l := &Link{stop: stop, news: make(chan struct{}, 1), dialledAt: pump.Now()}
	l.socket.deliver = l.receive
	route := pump.LookupRoute{Server: target.HostPort, Lookup: target.Lookup, Prepare: l.socket.open, Life: life, Poke: l.Flush}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.timer = time.AfterFunc(lane.Never, l.Flush)
	l.attempt = route.Dial(l.dialledAt, target.Pin)
	return l, nil
}

// Flush sends what is due.
func (l *Link) Flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.advance(pump.Now())
}

func (l *Link) receive(from netip.AddrPort, packet []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := pump.Now()
	if l.conn == nil {
		l.attempt.(interface {
			Receive(time.Duration, netip.AddrPort, []byte)
		}).Receive(now, from, packet)
	} else if l.err == nil {
		before := l.conn.Readable()
		l.conn.Receive(now, from, packet, &l.datagrams)
		l.datagrams.news = l.datagrams.news || l.conn.Readable() > before
	}
	l.advance(now)
}

func (l *Link) advance(now time.Duration) {
	if l.err != nil {
		return
	}
	var deadline time.Duration
	var err error
	if l.conn == nil {
		deadline, err = l.dial(now)
	}
	staleAt := l.datagrams.expire(now)
	if l.conn != nil {
		deadline, err = l.conn.Flush(now, &l.datagrams, &l.socket), l.conn.Err()
	}
	if err != nil {
		l.end(err)
		return
	}
	l.timer.Reset(min(deadline, staleAt) - now)
	if l.datagrams.news {
		l.datagrams.news = false
		select {
		case l.news <- struct{}{}:
		default:
		}
	}
}

func (l *Link) dial(now time.Duration) (deadline time.Duration, _ error) {
	deadline = l.attempt.Flush(now, &l.socket)
	link, err := l.attempt.Result()
	if link != nil {
		l.conn = link.(*udp.Conn)
		l.conn.Write(l.early)
		l.early, l.datagrams.setUrgency, l.datagrams.news = nil, l.conn.SetUrgency, true
	}
	return deadline, err
}

func (l *Link) end(err error) {
	l.err = err
	l.timer.Stop()
	l.stop()
	l.socket.close()
	close(l.news)
}

// Close ends the link, and tells the server the reason unless that is nil.
func (l *Link) Close(reason error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.conn != nil && reason != nil {
		l.advance(pump.Now())
		l.conn.Close(reason)
		l.advance(pump.Now())
	}
	if l.err == nil {
		l.end(fault.New(fault.Closed, "the link is closed"))
	}
}

// News has a signal when something has come or changed, and is closed with the link.
func (l *Link) News() <-chan struct{} { return l.news }

// State is false and nil while dialling.
func (l *Link) State() (open bool, _ error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.conn != nil && l.err == nil, l.err
}

// Key is the server's, or empty before the handshake.
func (l *Link) Key() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.conn == nil {
		return ""
	}
	return l.conn.ServerKey().String()
}

// Write queues ordered bytes, which it keeps.
func (l *Link) Write(data []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.err != nil:
	case l.stats().Unacked+len(data) > mostUnacked:
		return fault.New(fault.LimitReached, "more than %d MiB would be unacknowledged; write it when some has gone", mostUnacked>>20)
	case l.conn == nil:
		l.early = append(l.early, data...)
	default:
		l.conn.Write(data)
	}
	return nil
}

// Read takes ordered bytes.
func (l *Link) Read(buffer []byte) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.conn == nil || l.conn.Readable() == 0 {
		return 0
	}
	n := len(l.conn.Read(buffer[:0], len(buffer)))
	l.advance(pump.Now()) // the server may be waiting for credit
	return n
}

// Stats adds to a lane's what a session asks its link.
type Stats struct {
	lane.Stats
	Silence         time.Duration
	Unsent, Unacked int
}

// Stats measures the link now.
func (l *Link) Stats() Stats {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.stats()
}

func (l *Link) stats() Stats {
	if l.conn == nil {
		return Stats{Silence: pump.Now() - l.dialledAt, Unsent: len(l.early), Unacked: len(l.early)}
	}
	s := Stats{l.conn.Stats(), pump.Now() - l.conn.HeardAt(), l.conn.Unsent(), l.conn.Unacked()}
	s.DatagramsDropped += l.datagrams.dropped
	return s
}
