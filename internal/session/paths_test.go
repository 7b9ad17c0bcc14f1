package session

import (
	"testing"
	"time"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

func TestAPeerThatFloodsItsPathTakesLittleMemoryAndHurtsNoOther(t *testing.T) {
	const honest, flooder room.PeerID = 2, 3
	for _, size := range []int{1, 16 << 10} {
		c := New(0, protocol.Hello{})
		c.AgreeToPaths(nil, nil)
		c.paths.host = flooder
		next := room.ObjectID(0)
		send := func(now time.Duration, from room.PeerID, size int) {
			w := protocol.NewStreamsWriter(nil, size+1000, 0)
			for next++; w.Add(next, 1, &room.Sample{Value: make([]byte, size), Sequence: 1}) && from == flooder; {
				next++
			}
			frame, _, _ := protocol.Cut(w.Finish(0))
			c.paths.FromPeer(now, from, frame)
		}
		send(0, honest, 1)
		values, bytes := 0, 0
		for i := range 1500 {
			send(time.Duration(i)*100*time.Microsecond, flooder, size)
			values, bytes = max(values, len(c.inbox.Values)), max(bytes, len(c.inbox.arena))
		}
		var in Inbox
		if c.Take(time.Second, &in); values > 5*c.limits[limits.RoomObjects] || bytes > 1<<20 || in.Values[0].From != honest {
			t.Errorf("values of %d bytes: %d waited, in %d bytes, and the first is from peer %d", size, values, bytes, in.Values[0].From)
		}
	}
}

func TestAPeerGetsNoMoreMessagesThroughOnAPathThanThroughTheServer(t *testing.T) {
	c := New(0, protocol.Hello{})
	c.AgreeToPaths(nil, nil)
	for range 10_000 {
		c.paths.FromPeer(time.Second, 2, protocol.Frame{Type: protocol.TypeCast})
	}
	if got, most := len(c.inbox.Frames), c.limits[limits.PeerRequestRate]; got != most {
		t.Errorf("%d messages wait, not %d", got, most)
	}
}
