package ws

import (
	"bytes"
	"sync"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/wire"
)

// An inbox is all that the shell's goroutines share with the link's owner.
type inbox struct {
	mu      sync.Mutex
	ordered bytes.Buffer
	news    news
	// poked is set from when the owner is told of news until it collects them.
	poked bool
	// writing is set while the shell has a batch, and wanted if Flush has more.
	writing, wanted bool
}

// news is what has come since the last Flush.
type news struct {
	messages, bytes int
	// owed is how many of the messages are to be acknowledged.
	owed    uint64
	ordered bool
	// datagrams each start with their length.
	datagrams []byte
	// So do packets, which came by the bypass.
	packets []byte
	ack     ack
	hasAck  bool
	// end stays set once it is. If breached, the other end is told.
	end      *fault.Error
	breached bool
}

func (n *news) full() bool { return len(n.datagrams) >= datagramQueueBytes }

// Receive takes one message from the pipe, and may overwrite it. One goroutine
// at a time may call it. If it reports full, the next call should wait for the
// shell's Resume: a datagram that was dropped here could be a stream's last value.
func (l *Link) Receive(message []byte) (full bool) {
	size := len(message)
	message, authentic := l.agreed.opener.open(message)
	in := &l.inbox
	in.mu.Lock()
	switch {
	case in.news.end != nil:
	case !authentic:
		// That is the path's doing and not the peer's, so the session may resume.
		in.news.end = fault.New(fault.Unreachable, "a message on the WebSocket was changed on its way")
	case len(message) == 0 || size > MaxMessage:
		in.refuse("a message of an impossible size")
	default:
		in.news.messages, in.news.bytes = in.news.messages+1, in.news.bytes+size
		in.take(message[0], message[1:])
	}
	full = in.news.full()
	l.unlockAndPoke()
	return full
}

func (in *inbox) take(kind byte, payload []byte) {
	n := &in.news
	switch kind {
	case kindOrdered:
		if in.ordered.Len()+len(payload) > orderedWindow {
			in.refuse("more ordered bytes than it had credit for")
			return
		}
		in.ordered.Write(payload)
		n.owed, n.ordered = n.owed+1, true
	case kindDatagram:
		n.owed, n.datagrams = n.owed+1, wire.AppendBytes(n.datagrams, payload)
	case kindPing:
		n.owed++
	case kindAck:
		if n.ack, n.hasAck = parseAck(payload); !n.hasAck {
			in.refuse("a malformed ack")
		}
	case kindClose:
		var ok bool
		if n.end, ok = parseReason(payload); !ok {
			in.refuse("a malformed close")
		}
	}
}

func (in *inbox) refuse(what string) { in.news.end, in.news.breached = breach(what), true }

// Broken says that the pipe has ended. Any goroutine may call it.
func (l *Link) Broken(cause error) {
	l.endPipe(fault.New(fault.Unreachable, "the connection broke: %v", cause), false)
}

// Breached says that the pipe carried something that is not a message.
func (l *Link) Breached(what string) { l.endPipe(breach(what), true) }

func (l *Link) endPipe(reason *fault.Error, breached bool) {
	l.inbox.mu.Lock()
	if n := &l.inbox.news; n.end == nil {
		n.end, n.breached = reason, breached
	}
	l.unlockAndPoke()
}

// Sent says that the socket has taken the batch. Any goroutine may call it.
func (l *Link) Sent() {
	in := &l.inbox
	in.mu.Lock()
	if in.writing = false; in.wanted {
		in.wanted = false
		l.unlockAndPoke()
	} else {
		in.mu.Unlock()
	}
}

func (l *Link) unlockAndPoke() {
	poked := l.inbox.poked
	l.inbox.poked = true
	l.inbox.mu.Unlock()
	if !poked {
		l.shell.Poke()
	}
}

// collect takes the news, and leaves the spares to be filled.
func (in *inbox) collect(spare, sparePackets []byte) (n news, writing bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	n, in.news = in.news, news{datagrams: spare, packets: sparePackets, end: in.news.end, breached: in.news.breached}
	in.poked, in.wanted = false, in.writing
	return n, in.writing
}

func (in *inbox) startWriting(more bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.writing, in.wanted = true, more
}

func (in *inbox) readable() int {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.ordered.Len()
}

func (in *inbox) read(dst []byte, most int) []byte {
	in.mu.Lock()
	defer in.mu.Unlock()
	dst = append(dst, in.ordered.Next(most)...)
	if in.ordered.Len() == 0 && in.ordered.Cap() > maxIdleBuffer {
		in.ordered = bytes.Buffer{}
	}
	return dst
}
