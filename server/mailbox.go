package server

import (
	"net/netip"
	"sync"

	"github.com/tandem/tandem/internal/relay"
)

// mailboxBytes bounds the packets that wait for a busy loop. More are dropped, as
// a full socket would drop them.
const mailboxBytes = 4 << 20

// A batch is what goes from one goroutine to a loop with one synchronisation.
type batch struct {
	packets  []letter
	bytes    []byte
	sessions []*relay.Session
	calls    []func()
}

// A letter is a packet whose bytes follow those of the one before.
type letter struct {
	from netip.AddrPort
	size int
}

func (b *batch) empty() bool { return len(b.packets) == 0 && len(b.sessions) == 0 }

func (b *batch) add(from netip.AddrPort, packet []byte) {
	b.packets, b.bytes = append(b.packets, letter{from, len(packet)}), append(b.bytes, packet...)
}

func (b *batch) reset() {
	clear(b.sessions)
	clear(b.calls)
	b.calls = b.calls[:0]
	b.packets, b.bytes, b.sessions = b.packets[:0], b.bytes[:0], b.sessions[:0]
}

// A mailbox is a loop's way in.
type mailbox struct {
	mu             sync.Mutex
	waiting        batch
	posted, asleep bool
	wake           func()
}

// post moves b's content into the mailbox.
func (m *mailbox) post(b *batch) {
	m.mu.Lock()
	defer m.mu.Unlock()
	w := &m.waiting
	if len(w.bytes) < mailboxBytes {
		w.packets, w.bytes = append(w.packets, b.packets...), append(w.bytes, b.bytes...)
	}
	w.sessions = append(w.sessions, b.sessions...)
	b.reset()
	m.rouse()
}

// postSession has the loop serve a session.
func (m *mailbox) postSession(s *relay.Session) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.waiting.sessions = append(m.waiting.sessions, s)
	m.rouse()
}

// postCall has the loop call f.
func (m *mailbox) postCall(f func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.waiting.calls = append(m.waiting.calls, f)
	m.rouse()
}

func (m *mailbox) rouse() {
	if m.posted = true; m.asleep {
		m.asleep = false
		m.wake()
	}
}

// maySleep reports whether nothing has been posted. If so, the next post wakes.
func (m *mailbox) maySleep() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.asleep = !m.posted
	return m.asleep
}

// take swaps what is waiting for b, which must be empty.
func (m *mailbox) take(b *batch) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.posted {
		*b, m.waiting = m.waiting, *b
	}
	m.posted, m.asleep = false, false
}
