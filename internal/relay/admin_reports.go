package relay

import (
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/wire"
	"github.com/tandem/tandem/internal/ws"
)

// A SessionReport is how a session is doing.
type SessionReport struct {
	Guest
	Address   netip.Addr
	Transport string
	Link      lane.Stats
	Away      bool
	// Room and Code are empty outside a room.
	Room, Code string
	Peer       room.PeerID
	Host       bool
}

// Sessions reports on the loop's sessions.
func (l *Loop) Sessions() (reports []SessionReport) {
	for s := range l.guests() {
		reports = append(reports, s.report())
	}
	return reports
}

func (s *Session) report() SessionReport {
	r := SessionReport{Guest: s.guest(), Address: s.origin, Transport: "websocket", Link: s.link.Stats(), Away: s.away, Peer: s.peer}
	if s.conn != nil {
		r.Transport, r.Address = "udp", s.conn.Remote().Addr()
	} else if link, ok := s.link.(*ws.Link); ok && link.Bypassed() {
		r.Transport = "webtransport"
	} else if s.id == 0 {
		r.Transport, r.Link = "none", lane.Stats{}
	}
	if s.room != nil {
		r.Room, r.Code, r.Host = s.room.state.Name, s.room.state.Code, s.room.state.Host == s.peer
	}
	return r
}

// A RoomReport is a room at a glance.
type RoomReport struct {
	App lobby.App
	room.Header
	Peers, Players, Objects, Bytes int
	Time                           time.Duration
}

// Rooms reports on the loop's rooms, in no order.
func (l *Loop) Rooms() []RoomReport {
	reports := make([]RoomReport, 0, len(l.rooms))
	for _, r := range l.rooms {
		reports = append(reports, r.report())
	}
	return reports
}

func (r *liveRoom) report() RoomReport {
	s := r.state
	return RoomReport{r.entry.App(), s.Header, s.Peers.Len(), s.Players.Len(), s.Objects.Len(), s.Size(), r.time()}
}

// A Room is a room as an operator has it, during one Call.
type Room struct{ live *liveRoom }

// Room finds one of the loop's rooms by its name or code. One that is being handed over is no longer its own.
func (l *Loop) Room(app, nameOrCode string) (Room, bool) {
	r := l.rooms[l.node.directory.Named(app, nameOrCode)]
	return Room{r}, r != nil && r.stage() != frozen
}

// Inspect costs the loop what a join does. The snapshot is to be decoded elsewhere.
func (r Room) Inspect() (report RoomReport, members []SessionReport, snapshot []byte) {
	for _, s := range r.live.members {
		members = append(members, s.report())
	}
	return r.live.report(), members, wire.Encode(nil, r.live.state.Layout)
}

// Close puts everybody out, and ends the room.
func (r Room) Close(why *fault.Error) {
	for len(r.live.members) > 0 {
		r.live.expel(r.live.members[0], why)
	}
	r.live.close()
}

// Traffic is what links have carried.
type Traffic struct {
	PacketsSent, PacketsReceived, PacketsLost, BytesSent, BytesReceived, Dropped uint64
}

// Add adds more to t.
func (t *Traffic) Add(more Traffic) {
	t.PacketsSent += more.PacketsSent
	t.PacketsReceived += more.PacketsReceived
	t.PacketsLost += more.PacketsLost
	t.BytesSent += more.BytesSent
	t.BytesReceived += more.BytesReceived
	t.Dropped += more.Dropped
}

// Traffic never falls, also when sessions end or change loops. It is read from the links' own
// counters, so a packet costs nothing more.
func (l *Loop) Traffic() Traffic {
	for s := range l.guests() {
		if s.counted == nil {
			s.counted = new(lane.Stats)
		}
		l.countTraffic(s)
	}
	return l.traffic
}

func (l *Loop) countTraffic(s *Session) {
	now, before := s.link.Stats(), lane.Stats{}
	if s.counted != nil {
		before, *s.counted = *s.counted, now
	}
	l.traffic.Add(Traffic{
		now.PacketsSent - before.PacketsSent, now.PacketsReceived - before.PacketsReceived, now.PacketsLost - before.PacketsLost,
		now.BytesSent - before.BytesSent, now.BytesReceived - before.BytesReceived, now.DatagramsDropped - before.DatagramsDropped,
	})
}
