package sim

import (
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/netsim"
)

const (
	segmentBytes   = 1400
	tcpHeaderBytes = 52
	// A lost segment is resent after a round trip, and then ever more rarely.
	minRetransmit = 10 * time.Millisecond
	minTimeout    = 200 * time.Millisecond
	maxTimeout    = 2 * time.Second
	tcpPatience   = time.Minute
)

// A tcpWay is one direction of a TCP connection over a host's link. Segments come
// out in order, so a lost one holds up those behind it. Acks and congestion
// control are not modelled.
type tcpWay struct {
	host *Host
	// addr is the host's when it connected. From any other, nothing gets through.
	addr netip.AddrPort
	// toServer is nil for the way to the host.
	toServer *Server
	segments []*segment
	// filling is the last segment, until push sends it.
	filling *segment
}

type segment struct {
	size    int
	arrived bool
	// deliveries are those of the writes that end in it.
	deliveries []func()
}

// write adds size bytes to the stream, and has deliver called when they have come.
func (t *tcpWay) write(size int, deliver func()) {
	for {
		if t.filling == nil {
			t.filling = new(segment)
		}
		n := min(size, segmentBytes-t.filling.size)
		if t.filling.size, size = t.filling.size+n, size-n; size == 0 {
			t.filling.deliveries = append(t.filling.deliveries, deliver)
			return
		}
		t.push()
	}
}

func (t *tcpWay) push() {
	if s := t.filling; s != nil {
		t.segments, t.filling = append(t.segments, s), nil
		t.transmit(s, t.host.roundTrip+minRetransmit, t.host.world.now+tcpPatience)
	}
}

// send is a write that leaves at once.
func (t *tcpWay) send(size int, deliver func()) {
	t.write(size, deliver)
	t.push()
}

func (t *tcpWay) transmit(s *segment, timeout, giveUpAt time.Duration) {
	h, w, path, cutUntil := t.host, t.host.world, t.host.down, t.host.downCutUntil
	if t.toServer != nil {
		path, cutUntil = h.up, h.upCutUntil
	}
	if h.addr != t.addr || h.frozenUntil == lane.Never || w.now > giveUpAt {
		return
	}
	if arrivals := path.Send(w.now, s.size+tcpHeaderBytes-netsim.HeaderBytes); len(arrivals) > 0 && w.now >= cutUntil {
		w.At(arrivals[0], func() {
			s.arrived = true
			t.deliver()
		})
	} else {
		w.At(w.now+timeout, func() { t.transmit(s, min(max(2*timeout, minTimeout), maxTimeout), giveUpAt) })
	}
}

func (t *tcpWay) deliver() {
	w, thaw := t.host.world, t.host.frozenUntil
	if t.toServer != nil {
		thaw = t.toServer.frozenUntil
	}
	if w.now < thaw {
		if thaw != lane.Never {
			w.At(thaw, t.deliver)
		}
		return
	}
	for len(t.segments) > 0 && t.segments[0].arrived {
		s := t.segments[0]
		t.segments[0], t.segments = nil, t.segments[1:]
		for _, deliver := range s.deliveries {
			deliver()
		}
	}
}
