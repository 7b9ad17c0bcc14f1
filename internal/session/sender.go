package session

import (
	"time"

	"github.com/tandem/tandem/internal/beat"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/stream"
)

// A sender holds the newest value of each stream that the game writes, and says
// when they leave.
type sender struct {
	// due is when the outbox may be sent; lane.Never while it is empty.
	due    time.Duration
	outbox stream.Outbox
	slots  stream.Slots[outgoing]
	slotOf map[room.ObjectID]int
	// lastSlot spares the many games with one stream a look in slotOf.
	lastSlot int

	grid   beat.Grid
	noBeat bool
	// aimed is set if due is that of beat number. lastDue paces a room with no beat.
	aimed   bool
	number  int64
	lastDue time.Duration
	framed  bool
}

type outgoing struct {
	protocol.StreamValue
	// left is set once a value has gone out under this sequence number.
	left bool
	// urgent is set if the value was hurried, and so holds for its resends too.
	urgent bool
	// zone and notedAt, the time of the last write, are for direct paths.
	zone    string
	notedAt time.Duration
}

// BeginVisit drops what is left of the last room, and numbers the next.
func (c *Core) BeginVisit() protocol.Visit {
	c.visit++
	c.leavePaths()
	c.sender, c.inbox.Values = sender{due: lane.Never}, nil
	return c.visit
}

// Enter says when the room wants its streams, and how long it holds a seat.
func (c *Core) Enter(beatZero time.Duration, settings room.Settings) {
	c.sender.grid, c.sender.noBeat = beat.Grid{Zero: beatZero, Period: settings.Period()}, settings.NoBeat
	c.grace = max(settings.Grace, 0)
	if p := c.paths; p != nil && settings.Direct && !settings.Record && c.hello.Seated == c.visit {
		p.allowed, p.period = true, settings.Period()
		c.offerSoon()
	}
}

// Publish makes a copy of sample the newest value of an object's stream, and returns
// its sequence number. Writes share one until it has been sent.
func (c *Core) Publish(now time.Duration, of *room.Object, sample *room.Sample) uint64 {
	s, object, generation := &c.sender, of.ID, of.Generation
	slot := s.lastSlot
	if slot == 0 || s.slots.At(slot).Object != object {
		slot = s.slotOf[object]
	}
	if slot == 0 {
		if s.slotOf == nil {
			s.slotOf = map[room.ObjectID]int{}
		}
		slot = s.slots.Add(outgoing{StreamValue: protocol.StreamValue{Object: object, Generation: generation}, left: true})
		s.slotOf[object] = slot
	}
	s.lastSlot = slot
	out := s.slots.At(slot)
	if out.left {
		out.Sequence, out.urgent = out.Sequence+1, false
	}
	out.Value, out.Written, out.left = append(out.Value[:0], sample.Value...), sample.Written, false
	s.outbox.Mark(slot)
	if s.due == lane.Never {
		c.schedule(now)
	}
	if c.HasPaths() {
		out.zone, out.notedAt = of.Zone, now
		c.noteValue(now, slot)
	}
	return out.Sequence
}

func (c *Core) schedule(now time.Duration) {
	s := &c.sender
	c.stirred = true
	if s.noBeat {
		s.due = max(now, s.lastDue+s.grid.Period)
		s.lastDue = s.due
		return
	}
	// A new estimate of the delay must not serve one beat twice. If the last
	// beat is further ahead than that, the server's clock has jumped.
	next := s.grid.Next(c.clock.Arrival(now))
	if next == s.number {
		next++
	}
	s.number, s.aimed, s.due = next, true, c.clock.Departure(s.grid.At(next))
}

// Hurry, right after Publish, makes that value urgent. All that are waiting leave now,
// and the beat that they were aimed at is still open to later ones.
func (c *Core) Hurry(now time.Duration) {
	s := &c.sender
	c.hurryPaths(now)
	if s.slots.At(s.lastSlot).urgent = true; s.due > now {
		if s.aimed {
			s.number, s.aimed = s.number-1, false
		}
		s.due, s.lastDue, c.stirred = now, now, true
	}
}

// Framed says that the waiting values are those of a frame: no newer ones will come
// before the next.
func (c *Core) Framed() { c.sender.framed = true }

// EndFrame lets a frame's values leave now if the next frame would be too late for their
// beat. That saves half a frame, on average, in a room with few senders.
func (c *Core) EndFrame(now time.Duration) {
	s := &c.sender
	if s.framed && s.aimed && now < s.due && s.due < c.polledAt+min(c.frame, s.grid.Period/2) {
		s.due, c.stirred = now, true
		c.hurryPaths(now)
	}
	s.framed = false
}

// Retire forgets an object's stream: its generation has ended. It reports whether
// the game had written it.
func (c *Core) Retire(object room.ObjectID) bool {
	s := &c.sender
	slot := s.slotOf[object]
	if slot != 0 {
		if s.outbox.Forget(slot); c.paths != nil {
			c.paths.forget(slot)
		}
		s.slots.Remove(slot)
		delete(s.slotOf, object)
		s.restIfEmpty()
	}
	return slot != 0
}

func (s *sender) restIfEmpty() {
	if s.outbox.Len() == 0 {
		s.due, s.aimed = lane.Never, false
	}
}

// Settle sends an object's newest value on the ordered lane, so that it comes
// before a request that ends the right to write it.
func (c *Core) Settle(object room.ObjectID) {
	slot := c.sender.slotOf[object]
	if slot == 0 {
		return
	}
	out := c.sender.slots.At(slot)
	w := protocol.NewStreamsWriter(nil, lane.MinFreshRoom, c.visit)
	w.Add(out.Object, out.Generation, &out.Sample)
	out.left = true
	// If the queue is full, the request that follows fails and says so.
	_ = c.Write(w.Finish(0))
}

func (c *Core) pingDeadline(now time.Duration) time.Duration {
	if !c.welcomed {
		return lane.Never
	}
	// A ping that would go alone waits for values that are about to leave.
	deadline := c.clock.PingDeadline()
	if c.sender.due-deadline < c.sender.grid.Period {
		deadline = max(deadline, c.sender.due)
	}
	return min(deadline, c.statusDeadline(now))
}

// HasFresh implements lane.Session.
func (c *Core) HasFresh(now time.Duration) bool {
	return c.welcomed && now >= min(c.sender.due, c.pingDeadline(now), c.tally.Deadline())
}

// AppendFresh implements lane.Session. It waits for the Welcome, since until then
// the server does not know whose link this is.
func (c *Core) AppendFresh(now time.Duration, packet []byte, room int, receipt lane.Receipt) []byte {
	if !c.welcomed {
		return packet
	}
	end, statusDue := len(packet)+room, now >= c.statusDeadline(now)
	pings := room >= protocol.LongestClockFrame && (statusDue || c.clock.PingMayRide(now))
	if pings {
		packet = protocol.AppendPing(packet, now, c.status(now))
		c.clock.Pinged(now)
	}
	if pings && statusDue {
		c.sure, c.told, c.toldIn = true, c.status(now), receipt
	}
	packet = c.tally.Append(now, packet, end-len(packet), pings, receipt)
	s := &c.sender
	if now < s.due {
		return packet
	}
	if c.HasPaths() && s.outbox.Len() > 0 {
		packet = c.paths.appendBypass(now, packet, end-len(packet))
	}
	var mark protocol.BeatMark
	w := protocol.NewStreamsWriter(packet, end-len(packet), c.visit)
	for s.outbox.Len() > 0 {
		slot := s.outbox.Next()
		out := s.slots.At(slot)
		if !w.Add(out.Object, out.Generation, &out.Sample) {
			break
		}
		if out.left = true; out.urgent {
			mark = protocol.BeatUrgent
			c.link.SetUrgency(lane.Urgent)
		}
		s.outbox.Sent(slot, receipt)
	}
	if s.aimed {
		mark = beat.Mark(s.number, s.outbox.Len() == 0)
	}
	s.restIfEmpty()
	return w.Finish(mark)
}

// Lost implements lane.Session. A stream's last value is resent at once, unless
// a beat is coming anyway.
func (c *Core) Lost(receipt lane.Receipt) {
	c.tally.Lost(receipt)
	c.sure = c.sure && receipt != c.toldIn
	if s := &c.sender; s.outbox.Lost(receipt) && s.due == lane.Never {
		s.due = 0
	}
}
