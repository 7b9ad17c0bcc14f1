package session

import (
	"slices"
	"time"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

const (
	// inboxBytes is how much a game that does not poll can have waiting. Half of
	// it is closed to unreliable messages.
	inboxBytes    = 4 << 20
	frameOverhead = 48
	// A game that polls gets every stream value that arrives. One that has been
	// away for longer than this gets only the newest of each stream.
	staleValues = 250 * time.Millisecond
	// valuesPerObject bounds the values kept, for objects that come and go.
	valuesPerObject = 4
)

// An Inbox is what has come since the game last polled.
type Inbox struct {
	// Frames are the ordered ones, with unreliable messages among them. An empty Redirect
	// marks where the session came to another node.
	Frames []protocol.Frame
	// Values are those of the room that Visit names.
	Values []protocol.StreamValue
	Visit  protocol.Visit
	// Welcomed is set once, when the server has accepted the client.
	Welcomed bool

	frameBytes int
	// arena holds the bytes of Values.
	arena []byte
	// thinned is how many values were left when they were last thinned.
	thinned int
}

func (in *Inbox) full() bool { return in.frameBytes >= inboxBytes }

func (in *Inbox) addFrame(frame protocol.Frame) {
	in.Frames = append(in.Frames, frame)
	in.frameBytes += len(frame.Body) + frameOverhead
}

func (in *Inbox) addValue(v *protocol.StreamValue) {
	start := len(in.arena)
	in.arena = append(in.arena, v.Value...)
	in.Values = append(in.Values, *v)
	in.Values[len(in.Values)-1].Value = in.arena[start:len(in.arena):len(in.arena)]
}

func (in *Inbox) stale(now time.Duration) bool {
	return len(in.Values) > 0 && now-in.Values[0].Arrived > staleValues
}

// dropUnreliable spares a game that has been stalled, as in a hidden tab, the messages
// that were meant for their moment.
func (in *Inbox) dropUnreliable() {
	in.Frames = slices.DeleteFunc(in.Frames, func(f protocol.Frame) bool { return f.Type == protocol.TypeDelivered || f.Type == protocol.TypeCast })
}

// thin keeps only the newest value of each stream, from each sender: a peer's may be false.
func (in *Inbox) thin(l *limits.Set) {
	all := in.Values
	type source struct {
		object room.ObjectID
		from   room.PeerID
	}
	newest := map[source]int{}
	for i := range all {
		if best, seen := newest[source{all[i].Object, all[i].From}]; !seen || all[i].NewerThan(&all[best]) {
			newest[source{all[i].Object, all[i].From}] = i
		}
	}
	in.Values, in.arena = nil, nil
	// Each sender has a limit of its own, so that no peer can push another's values out.
	excess := map[room.PeerID]int{0: -(valuesPerObject - 1) * l[limits.RoomObjects]}
	for s := range newest {
		excess[s.from]++
	}
	for i := range all {
		if newest[source{all[i].Object, all[i].From}] != i {
			continue
		}
		if excess[all[i].From]--; excess[all[i].From] < l[limits.RoomObjects] {
			in.addValue(&all[i])
		}
	}
	in.thinned = len(in.Values)
}

// HasNews reports whether the game should poll.
func (c *Core) HasNews(now time.Duration) bool {
	return len(c.inbox.Frames) > 0 || len(c.inbox.Values) > 0 || c.inbox.Welcomed || c.err != nil || now >= c.polledAt+nudgeAfter
}

// Take fills in with what has come, with times of arrival on the server's clock.
// What in held before must be finished with:
// its memory is used again.
func (c *Core) Take(now time.Duration, in *Inbox) {
	if c.inbox.stale(now) {
		c.inbox.thin(c.limits)
	}
	if c.frame > protocol.Patience {
		c.inbox.dropUnreliable()
	}
	c.stirred = c.stirred || c.inbox.full()
	*in, c.inbox = c.inbox, Inbox{Values: in.Values[:0], arena: in.arena[:0]}
	in.Visit = c.visit
	if len(in.Values) > 0 && c.hello.Resumes {
		offset := c.clock.Now(now) - now
		for i := range in.Values {
			in.Values[i].Arrived += offset
		}
	}
}

// Datagram implements lane.Session.
func (c *Core) Datagram(now time.Duration, payload []byte) {
	for frame, rest, ok := protocol.Cut(payload); ok; frame, rest, ok = protocol.Cut(rest) {
		switch frame.Type {
		case protocol.TypeStreams:
			c.takeValues(now, 0, frame.Body)
		case protocol.TypePong:
			if pong, err := protocol.ReadPong(frame.Body); err == nil && pong.Pinged <= now {
				c.clock.Observe(now, pong)
			}
		case protocol.TypeSeen:
			c.log.Confirm(protocol.ReadSeen(frame.Body))
		case protocol.TypeDelivered:
			if c.inbox.frameBytes < inboxBytes/2 {
				frame.Body = slices.Clone(frame.Body)
				c.inbox.addFrame(frame)
			}
		}
	}
}

func (c *Core) takeValues(now time.Duration, from room.PeerID, body []byte) {
	values := protocol.NewStreamsReader(body)
	if from == 0 && values.Visit != c.visit {
		return
	}
	in := &c.inbox
	for v := (protocol.StreamValue{From: from}); values.Next(&v); {
		if v.Arrived = now; from == 0 || len(v.Value) <= c.limits[limits.StreamBytes] {
			in.addValue(&v)
		}
	}
	const fewValues = 256
	flooded := from != 0 && len(in.Values) > valuesPerObject*c.limits[limits.RoomObjects]
	if len(in.Values) > 2*in.thinned+fewValues && (flooded || in.stale(now)) {
		in.thin(c.limits)
	}
}
