package webtrans

import (
	"bytes"
	"encoding/binary"
	"io"
	"iter"
	"sync"

	"github.com/tandem/tandem/internal/websock"
)

// maxIdleBuffer is the most that a buffer keeps between messages.
const maxIdleBuffer = 4 << 10

// A Session is an open WebTransport session with its one stream.
type Session interface {
	// Close ends the stream's sending half.
	io.ReadWriteCloser
	websock.Packets
	// Abort ends the session, and every call that waits. It does not block.
	Abort()
}

// NewSocket puts messages on a session's stream, each after its length in two bytes,
// big-endian.
func NewSocket(s Session) websock.Socket { return &socket{Session: s} }

type socket struct {
	Session
	reading sync.Mutex
	length  [2]byte
	message bytes.Buffer
	batch   []byte
}

func (s *socket) Read(most int) ([]byte, error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	if s.message.Reset(); s.message.Cap() > maxIdleBuffer {
		s.message = bytes.Buffer{}
	}
	if _, err := io.ReadFull(s.Session, s.length[:]); err != nil {
		return nil, err
	}
	size := int(binary.BigEndian.Uint16(s.length[:]))
	if size > most {
		return nil, websock.ErrNotAMessage
	}
	_, err := io.CopyN(&s.message, s.Session, int64(size))
	return s.message.Bytes(), err
}

func (s *socket) Write(messages iter.Seq[[]byte]) (err error) {
	for message := range messages {
		s.batch = append(binary.BigEndian.AppendUint16(s.batch, uint16(len(message))), message...)
	}
	if len(s.batch) > 0 {
		_, err = s.Session.Write(s.batch)
	}
	if s.batch = s.batch[:0]; cap(s.batch) > maxIdleBuffer {
		s.batch = nil
	}
	return err
}

// Close waits for the other end's half of the stream to end, since ending a session
// throws away what is on its way. An error means that it has.
func (s *socket) Close() {
	_ = s.Session.Close()
	s.reading.Lock()
	defer s.reading.Unlock()
	_, _ = io.Copy(io.Discard, s.Session)
}
