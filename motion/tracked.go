package motion

import (
	"slices"
	"time"

	"github.com/tandem/tandem"
)

// tracked is what a Tracker keeps of one object.
type tracked struct {
	object tandem.Object
	// hidden is out of sight, and gone is despawned.
	mine, hidden, gone bool
	// followed is set once owner and the above are those of the object.
	followed bool
	receiver Receiver

	tracker *Tracker
	owner   tandem.PeerID
	// written is the time of the last value that the receiver was given.
	written time.Duration
	// own is set once this peer has given a pose, as the present owner.
	own *ownership
	// touched is when the game last set it, or else when it became this peer's. idlePolls
	// counts the Polls since.
	touched   time.Duration
	idlePolls int
	// settled is set once it is known that the last owner left it at rest.
	settled bool
}

// A clock that is further ahead than this is wrong, and its poses count from their arrival.
const mostAhead = 250 * time.Millisecond

// follow catches up with a change of owner or of sight.
func (e *tracked) follow() {
	owner, hidden := e.object.Owner().ID(), !e.object.InSight()
	if e.followed && owner == e.owner && hidden == e.hidden {
		return
	}
	t, own := e.tracker, e.own
	wasMine, wasHidden := e.mine, e.hidden
	e.followed, e.owner, e.hidden, e.mine = true, owner, hidden, e.object.Mine()
	if e.mine && wasMine {
		return
	}
	if e.own, e.receiver.gauge = nil, t.scene.gaugeOf(owner); wasMine || wasHidden {
		e.receiver.restart()
	}
	if e.touched, e.idlePolls, e.settled = t.netcode.FrameTime(), 0, false; e.mine && !slices.Contains(t.owned, e) {
		t.owned = append(t.owned, e)
	}
	// A value that comes with the change has been under way for an unknown time.
	if packet, ok := t.stream.Get(e.object); ok && !e.mine {
		e.receive(packet, false)
	}
	if own != nil {
		e.receiver.takeOver(&own.pose, t.netcode.FrameTime())
	}
}

// forget has the next follow start afresh.
func (e *tracked) forget() {
	e.followed, e.mine, e.own = false, false, nil
	e.receiver.restart()
}

func (e *tracked) receive(packet []byte, prompt bool) {
	if e == nil || e.mine {
		return
	}
	r, t := &e.receiver, e.tracker
	written, arrived := e.object.StreamTime(), min(e.object.StreamArrival(), t.netcode.FrameTime())
	if len(r.path) > 0 && written == e.written && (!prompt || e.holds(packet)) {
		return
	}
	if e.written = written; written > arrived+mostAhead {
		written = arrived
	}
	// The room has put the values in order, whatever their owners' clocks say.
	if len(r.path) > 0 {
		written = max(written, r.path.newest().at+time.Microsecond)
	}
	if err := r.receive(arrived, written, packet, prompt && arrived-written < mostDelay); err != nil && t.settings.err == nil {
		t.netcode.BadValue(t.kind, err)
	}
}

// holds reports whether the receiver's newest update is this packet's.
func (e *tracked) holds(packet []byte) bool {
	newest := e.receiver.path.newest()
	u := update{head: head{at: newest.at}, outlook: outlook{overdue: newest.overdue}}
	return u.unpack(packet, newest.data) == nil && u == *newest
}

func (e *tracked) show(pose *Pose, now time.Duration) bool {
	if e.mine {
		return e.showOwn(pose, now)
	}
	return !e.hidden && e.receiver.show(pose, now)
}

// shownTime may be called on nil.
func (e *tracked) shownTime(now time.Duration) time.Duration {
	if e == nil || e.mine || e.hidden || len(e.receiver.path) == 0 {
		return now
	}
	r := &e.receiver
	r.advance(now)
	return r.playhead.shown()
}
