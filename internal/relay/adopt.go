package relay

import (
	"context"
	"errors"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/cluster"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/wire"
)

// adopt starts to bring a room that no node runs to this one, unless that is under way.
// awaited says that one of its own peers asks for it.
func (n *Node) adopt(slot lobby.Slot, awaited bool) {
	hold := n.cluster.Reserve(slot)
	if hold == nil {
		return
	}
	const likelySeats = 8
	l := n.quietestLoop()
	l.seats.Add(likelySeats)
	var checkpoint cluster.Checkpoint
	var packed packedRoom
	var err error
	l.shell.Go(func(ctx context.Context) {
		if checkpoint, err = hold.Adopt(ctx); err != nil {
			return
		}
		if wire.Decode(checkpoint.Room, packed.layout) != nil {
			err = errors.Join(errors.New("its checkpoint is damaged, so it has been ended"), hold.Delete(ctx))
		}
	}, func() {
		if l.seats.Add(-likelySeats); err == nil {
			l.reopen(hold, &checkpoint, &packed, awaited)
			return
		}
		if hold.Release(); !errors.Is(err, cluster.ErrLost) {
			n.troubled(l.now, "a room could not be brought back", err)
		}
	})
}

func (l *Loop) reopen(hold *cluster.Hold, checkpoint *cluster.Checkpoint, p *packedRoom, awaited bool) {
	nodes, state := l.node.cluster, p.state
	for range checkpoint.Crashes {
		state.NextEpoch()
	}
	now, wall := nodes.Now(), nodes.WallTime()
	r := l.openRoom(now-p.at-max(wall-p.wall, 0), hold.Entry, state)
	r.keepBeat(p.beat)
	r.keep(hold, p.password)
	for object := range state.Objects.All() {
		if object.Stream.Arrived = l.now; len(object.Stream.Value) > 0 {
			object.Slot = r.streams.Add(object)
		}
	}

	// Nobody is waited for who must have given up.
	const slack = 5 * time.Second
	heardAt := l.now
	if down := wall - max(p.wall, checkpoint.Ended); !awaited && down > protocol.Patience+state.Grace+slack && (checkpoint.Exact || checkpoint.Ended != 0) {
		heardAt -= down
	}
	for i := range p.seats {
		r.members = append(r.members, l.holdSeat(p.seats[i].unpack(r, checkpoint.Exact), heardAt))
	}
	for object := range state.Objects.All() {
		if object.Slot != 0 {
			r.forward(object, state.Writer(object))
		}
	}
	l.node.directory.Update(r.entry, state, nil)
	hold.SetOpen(true)
	if state.Record && r.startObserver(r.entry.App().ID) != nil {
		nodes.Warn("a room that moved here is no longer recorded", "room", state.Name)
	}
	if len(r.members) == 0 && !r.linger.start(netip.IPv6Loopback()) {
		r.close()
		return
	}
	if !checkpoint.Exact {
		r.touch()
		r.kept.announce()
	}
}

// holdSeat makes a session that waits for its client to resume it.
func (l *Loop) holdSeat(st standing, heardAt time.Duration) *Session {
	if st.away {
		heardAt -= protocol.Patience
	}
	s := &Session{loop: l, standing: st, origin: st.seeker.Origin}
	s.start(l.now, noLink{heardAt})
	s.helloBy, s.unfit, s.awaitedAt = lane.Never, st.away, l.now
	s.owner.Store(int32(l.index))
	l.node.lodgeMoved(s)
	s.wake()
	return s
}

// noLink is a link that broke at a time.
type noLink struct{ heardAt time.Duration }

var errNoLink = fault.New(fault.Unreachable, "the client has not come to this node yet")

func (noLink) Write([]byte)                                                 {}
func (noLink) Unsent() int                                                  { return 0 }
func (noLink) Unacked() int                                                 { return 0 }
func (noLink) Readable() int                                                { return 0 }
func (noLink) Read(dst []byte, _ int) []byte                                { return dst }
func (noLink) SendDatagram(time.Duration, []byte)                           {}
func (noLink) SetUrgency(lane.Urgency)                                      {}
func (noLink) Flush(time.Duration, lane.Session, lane.Output) time.Duration { return lane.Never }
func (noLink) Close(error)                                                  {}
func (noLink) Err() error                                                   { return errNoLink }
func (l noLink) HeardAt() time.Duration                                     { return l.heardAt }

// Stats ranks the peer last as a host.
func (noLink) Stats() lane.Stats { return lane.Stats{Loss: 1} }
