package websock

import (
	"bufio"
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/udp"
	"github.com/tandem/tandem/internal/ws"
)

// mostRefusing bounds the sockets that linger after a refusal.
const mostRefusing = 256

// Config is what an Acceptor is made from.
type Config struct {
	Key     udp.Key
	Limits  *limits.Set
	Origins Origins
	Proxies Proxies
	Now     func() time.Duration
	// Attach gives a link a session, and returns how to poke that session's owner.
	Attach func(from netip.AddrPort, link lane.Link) (poke func(), refused *fault.Error)
}

// An Acceptor is the server's end: an http.Handler that makes links of requests.
type Acceptor struct {
	config   Config
	gate     *ws.Gate
	refusing atomic.Int32

	// mu keeps running from growing once life is done.
	mu      sync.Mutex
	life    context.Context
	cancel  func()
	running sync.WaitGroup
}

// NewAcceptor returns an Acceptor, which must be closed.
func NewAcceptor(c Config) *Acceptor {
	a := &Acceptor{config: c, gate: ws.NewGate(c.Limits)}
	a.life, a.cancel = context.WithCancel(context.Background())
	return a
}

// Close gives the sockets 1 s for their last messages, and waits for them to end.
func (a *Acceptor) Close() {
	a.mu.Lock()
	a.cancel()
	a.mu.Unlock()
	a.running.Wait()
}

// ServeHTTP upgrades a request, and leaves the socket to a goroutine of its own.
func (a *Acceptor) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !a.config.Origins.Admit(w, r) {
		return
	}
	offered := strings.FieldsFunc(strings.Join(r.Header.Values("Sec-WebSocket-Protocol"), ","), func(c rune) bool { return c == ',' || c == ' ' })
	subprotocol, refused := ws.Choose(offered)
	taken := &hijacker{ResponseWriter: w}
	socket, err := websocket.Accept(taken, r, &websocket.AcceptOptions{Subprotocols: []string{subprotocol}, InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	p, from := newPipe(newTCPSocket(socket, taken.carrier)), a.config.Proxies.Client(r)
	a.start(p, func() {
		if refused != nil {
			a.refuse(p, ws.Refusal(refused))
		} else if busy := a.gate.Enter(a.config.Now(), from.Addr()); busy != nil {
			a.refuse(p, ws.Busy(busy))
		} else {
			a.serve(p, from, subprotocol, a.gate.Leave)
		}
	})
}

// Carry makes a link of a socket that is secure already and has passed a gate of its
// own. It does not wait, and calls settled when the handshake has ended, either way.
func (a *Acceptor) Carry(socket Socket, from netip.AddrPort, settled func()) {
	p := newPipe(socket)
	a.start(p, func() { a.serve(p, from, ws.Plain, settled) })
}

func (a *Acceptor) start(p *pipe, serve func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.life.Err() != nil {
		p.abort()
		return
	}
	a.running.Go(func() {
		defer context.AfterFunc(a.life, p.end)()
		serve()
	})
}

func (a *Acceptor) serve(p *pipe, from netip.AddrPort, subprotocol string, settled func()) {
	timeout := time.AfterFunc(ws.HandshakeTimeout, p.abort)
	link, refused := a.shakeHands(p, from, subprotocol)
	timeout.Stop()
	settled()
	if refused != nil {
		a.refuse(p, ws.Refusal(refused))
		return
	}
	p.poke()
	p.run(link)
}

func (a *Acceptor) shakeHands(p *pipe, from netip.AddrPort, subprotocol string) (*ws.Link, *fault.Error) {
	var hello []byte
	if subprotocol == ws.Noise {
		var err error
		if hello, err = p.socket.Read(ws.MaxGreeting); err != nil {
			hello = nil // which Answer refuses
		}
	}
	reply, agreed, refused := ws.Answer(subprotocol, hello, a.config.Key, rand.Reader)
	if refused != nil {
		return nil, refused
	}
	link := p.newLink(a.config.Now(), agreed)
	if p.poke, refused = a.config.Attach(from, link); refused != nil {
		return nil, refused
	}
	_ = p.write(reply) // the reader finds a broken socket, and tells the session
	return link, nil
}

func (a *Acceptor) refuse(p *pipe, reply []byte) {
	defer a.refusing.Add(-1)
	crowded := a.refusing.Add(1) > mostRefusing
	p.end()
	if err := p.write(reply); err != nil || crowded {
		p.abort()
	}
	p.close()
}

// A hijacker puts a carrier under the WebSocket.
type hijacker struct {
	http.ResponseWriter
	carrier *carrier
}

func (h *hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	h.carrier = newCarrier(conn)
	buffers.Writer.Reset(h.carrier)
	return h.carrier, buffers, nil
}
