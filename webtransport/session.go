package webtransport

import (
	"bytes"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	wt "github.com/quic-go/webtransport-go"
)

// unsentPackets bounds a session's datagrams that QUIC has not taken. More are lost.
const unsentPackets = 128

// A session is a webtrans.Session, and the only one on its connection.
type session struct {
	*wt.Stream
	session *wt.Session
	conn    *quic.Conn
	unsent  chan []byte
}

func newSession(conn *quic.Conn, s *wt.Session, stream *wt.Stream) *session {
	made := &session{Stream: stream, session: s, conn: conn, unsent: make(chan []byte, unsentPackets)}
	go made.sendAll()
	return made
}

// sendAll is a goroutine because SendDatagram blocks while the path is congested.
func (s *session) sendAll() {
	for {
		select {
		case packet := <-s.unsent:
			_ = s.session.SendDatagram(packet) // one that was not sent is a lost one
		case <-s.conn.Context().Done():
			return
		}
	}
}

func (s *session) SendPacket(packet []byte) {
	select {
	case s.unsent <- bytes.Clone(packet):
	default:
	}
}

func (s *session) ReadPacket() ([]byte, error) { return s.session.ReceiveDatagram(s.conn.Context()) }

func (s *session) Abort() { go hangUp(s.conn) }

func hangUp(conn *quic.Conn) {
	_ = conn.CloseWithError(quic.ApplicationErrorCode(http3.ErrCodeNoError), "") // it never fails
}
