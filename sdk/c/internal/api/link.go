package api

import (
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/sdk/c/internal/barelink"
)

// A Link is a bare UDP connection.
type Link struct {
	registration
	link *barelink.Link
}

func (*Link) kind() string { return "link" }

func LinkDial(address string) (Handle, error) {
	link, err := barelink.Dial(address)
	if err != nil {
		return 0, err
	}
	return register(&Link{link: link}, nil, func() { link.Close(nil) })
}

func LinkState(l *Link) error {
	open, err := l.link.State()
	if err != nil {
		return err
	}
	return noneUnless(open)
}

func LinkKey(l *Link) (string, error) {
	key := l.link.Key()
	return key, noneUnless(key != "")
}

func LinkWrite(l *Link, data []byte) error { return l.link.Write(data) }

func LinkRead(l *Link, buffer []byte) (int, error) {
	n := l.link.Read(buffer)
	return n, noneUnless(n > 0)
}

func LinkSend(l *Link, data []byte) error { return l.link.Send(data) }

func LinkSendFresh(l *Link, data []byte, urgent int) (uint64, error) {
	return l.link.SendFresh(data, urgent != 0)
}

func LinkNextLost(l *Link) (uint64, error) {
	receipt := l.link.NextLost()
	return receipt, noneUnless(receipt != 0)
}

func LinkReceive(l *Link, buffer []byte) (int, time.Duration, error) {
	size, age, found := l.link.Receive(buffer)
	if size > len(buffer) {
		return size, 0, errShortBuffer(size, buffer)
	}
	return size, age, noneUnless(found)
}

func errShortBuffer(size int, buffer []byte) error {
	return fault.New(fault.TooLarge, "a buffer of %d bytes is needed, not %d", size, len(buffer))
}

func LinkFlush(l *Link) error {
	l.link.Flush()
	return nil
}

func LinkWait(l *Link, timeout time.Duration) error { return await(l.link.News(), timeout) }

func await(signal <-chan struct{}, timeout time.Duration) error {
	select {
	case <-signal:
		return nil
	default:
	}
	select {
	case <-signal:
		return nil
	case <-time.After(timeout):
		return errNone
	}
}

func LinkGetStats(l *Link) (LinkStats, error) {
	s := l.link.Stats()
	return LinkStats{
		Silence: s.Silence, RoundTrip: s.RTT, Jitter: s.Jitter, Loss: s.Loss,
		BytesSent: s.BytesSent, BytesReceived: s.BytesReceived, PacketsSent: s.PacketsSent, PacketsReceived: s.PacketsReceived,
		Dropped: s.DatagramsDropped, Unsent: uint64(s.Unsent), Unacked: uint64(s.Unacked),
	}, nil
}

func LinkClose(l *Link, reason Status) error {
	l.unregister()
	switch name, known := statusNames[reason]; {
	case reason == StatusNone:
		l.link.Close(nil)
	case known && reason >= StatusBadRequest:
		l.link.Close(fault.New(fault.Code(name), "the client closed the connection"))
	default:
		l.link.Close(fault.New(fault.Closed, "the client closed the connection"))
	}
	return nil
}
