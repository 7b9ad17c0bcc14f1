package websock

import (
	"errors"
	"io"
	"iter"
)

var (
	// ErrNotAMessage is a Socket's error for what no message can be.
	ErrNotAMessage = errors.New("text, or a message of more than 65,535 bytes")

	errClosed = errors.New("the other end closed the connection")
)

// A Socket carries binary messages in order, for one reader and one writer.
type Socket interface {
	// Read returns the next message, which is valid until the next call.
	Read(most int) ([]byte, error)
	// Write sends messages together. It does not keep them.
	Write(messages iter.Seq[[]byte]) error
	// Close waits for the other end to close too, or for Abort. Closing with bytes
	// unread would reset the connection, which can lose the last message.
	Close()
	// Abort ends the socket, and every call that waits. It does not block.
	Abort()
}

// Packets is the methods that a Socket also has if it can carry the unreliable lane
// beside its messages.
type Packets interface {
	// ReadPacket waits for one packet, or the socket's end.
	ReadPacket() ([]byte, error)
	// SendPacket neither blocks nor keeps the packet.
	SendPacket(packet []byte)
}

// cause drops the layers that only say where an error passed through.
func cause(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errClosed
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
