package relay

import (
	"math"
	"net/netip"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/resend"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/wire"
)

// A packedRoom is a room with its sessions, as a checkpoint holds it. The checkpoint's
// own version covers the layout, which grows only at the ends of its groups.
type packedRoom struct {
	// wall is the wall clock at room time at. beat is the room time of beat zero.
	wall, at, beat time.Duration
	password       lobby.Password
	state          *room.State
	seats          []packedSeat
}

type packedSeat struct {
	token   digest
	account struct{ id, name string }
	origin  netip.Addr
	peer    room.PeerID
	visit   protocol.Visit
	status  protocol.Status
	mayHost bool
	link    uint64
	clockID uint64
	// zero is the session's clock at room time zero.
	zero time.Duration

	// The rest is only in an exact checkpoint.
	crashed, behind bool
	taken, first    uint64
	frames          [][]byte
	decided         protocol.RequestID
	refused         refusals
	inheritedIn     uint64
}

func (p *packedRoom) layoutHead(c *wire.Codec) {
	c.Time(&p.wall)
	c.Time(&p.at)
	c.Time(&p.beat)
	c.Array(p.password[:])
}

// newerRoom tells a later release's room from a damaged one, since the state has a version of its own.
func newerRoom(packed []byte) *fault.Error {
	var whole []byte
	_ = wire.Decode(packed, func(c *wire.Codec) { // what is cut short has no version
		new(packedRoom).layoutHead(c)
		c.Bytes(&whole)
	})
	return room.NewerWhole(whole)
}

func (p *packedRoom) layout(c *wire.Codec) {
	p.layoutHead(c)
	if c.Reading() {
		p.state = new(room.State)
	}
	c.Group(p.state.LayoutWhole)
	var last room.PeerID
	wire.List(c, &p.seats, math.MaxInt32, func(seat *packedSeat, c *wire.Codec) {
		c.Group(seat.layout)
		c.Require(seat.peer > last && p.state.Peers.Get(seat.peer) != nil)
		last = seat.peer
	})
	c.Require(len(p.seats) == p.state.Peers.Len())
}

func (p *packedSeat) layout(c *wire.Codec) {
	c.Array(p.token[:])
	c.Text(&p.account.id)
	c.Text(&p.account.name)
	origin := p.origin.AsSlice()
	c.Bytes(&origin)
	p.origin, _ = netip.AddrFromSlice(origin)
	c.Require(p.origin.IsValid())
	wire.Uint(c, &p.peer)
	wire.Uint(c, &p.visit)
	wire.Uint(c, &p.status)
	c.Flags(&p.mayHost, &p.crashed, &p.behind)
	c.Time(&p.zero)
	for _, number := range []*uint64{&p.link, &p.clockID, &p.taken, &p.first, &p.inheritedIn} {
		wire.Uint(c, number)
	}
	wire.List(c, &p.frames, math.MaxInt32, func(frame *[]byte, c *wire.Codec) { c.Bytes(frame) })
	wire.Uint(c, &p.decided)
	wire.Uint(c, &p.refused.forgotten)
	wire.List(c, &p.refused.ids, mostRefusals, func(id *protocol.RequestID, c *wire.Codec) { wire.Uint(c, id) })
}

// encode packs the room. If it is exact, every session can go on from it with nothing lost.
func (r *liveRoom) encode(exact bool) []byte {
	node := r.loop.node
	p := packedRoom{
		wall: node.cluster.WallTime(), at: node.cluster.Now() - r.origin, beat: r.gather.Zero - r.origin,
		password: node.directory.Password(r.entry), state: r.state, seats: make([]packedSeat, len(r.members)),
	}
	for i, s := range r.members {
		p.seats[i] = packedSeat{
			token: s.token, origin: s.seeker.Origin, peer: s.peer, visit: s.visit, status: s.status, mayHost: s.mayHost,
			link: s.linkNumber, clockID: s.clockID, zero: r.origin + s.skew,
		}
		p.seats[i].account.id, p.seats[i].account.name = s.account.ID, s.account.Name
		if exact {
			s.packOrder(&p.seats[i])
		}
	}
	return wire.Encode(nil, p.layout)
}

func (s *Session) packOrder(p *packedSeat) {
	p.crashed, p.behind, p.decided, p.refused, p.inheritedIn = s.crashed, s.behind, s.decided, s.refused, s.inheritedIn
	p.taken, p.first, p.frames = s.tally.Count(), s.log.First(), s.log.Frames()
	for _, queued := range s.frames {
		p.frames = append(p.frames, queued.bytes)
	}
}

func (p *packedSeat) unpack(r *liveRoom, exact bool) standing {
	st := standing{
		seat:  seat{room: r, peer: p.peer, inState: r.state.Peers.Get(p.peer), visit: p.visit, inheritedIn: p.inheritedIn},
		token: p.token, mayHost: p.mayHost, linkNumber: p.link, clockID: p.clockID, skew: p.zero - r.origin,
		seeker: lobby.Seeker{App: r.entry.App(), Origin: p.origin},
		moved:  true, crashed: p.crashed || !exact, tenure: r.loop.node.newTenure(),
		tally: resend.TallyFrom(p.taken), backlog: backlog{log: resend.LogFrom(p.first), behind: p.behind},
		decided: p.decided, refused: p.refused,
	}
	st.account.ID, st.account.Name = p.account.id, p.account.name
	st.status, st.away = p.status, st.inState.Away
	for _, frame := range p.frames {
		st.log.Add(frame)
	}
	return st
}
