package motion

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/bridge"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/prefetch"
)

// A Tracker sends and shows the poses of one kind of object in a room, on those objects'
// streams. It shows them as of the last Poll, so they hold still through a frame.
type Tracker struct {
	room     *tandem.Room
	netcode  bridge.Netcode
	scene    *scene
	kind     string
	stream   tandem.StreamOf[[]byte]
	settings *settings

	// objects is by rising id.
	objects []*tracked
	byID    map[tandem.ObjectID]*tracked
	// owned is those of them that are this peer's. It may hold some that it has lost.
	owned []*tracked
	// anyGone is set while objects holds one that has been despawned.
	anyGone bool
	steps   inStep
	remove  []func()
}

// Track starts to follow the room's objects of one kind. It works in a replay too. If the
// options are wrong, Set says how, and so does a [tandem.BadValue] event.
func Track(room *tandem.Room, kind string, options Options) *Tracker {
	t := &Tracker{
		room: room, netcode: bridge.NetcodeOf(room), scene: sceneOf(room),
		kind: kind, stream: tandem.Stream[[]byte](kind), byID: map[tandem.ObjectID]*tracked{},
	}
	if t.settings = newSettings(t.netcode.Period(), options); t.settings.err != nil {
		t.netcode.BadValue(kind, t.settings.err)
	}
	t.settings.Carriers = func(id tandem.ObjectID) (Pose, bool) {
		if pose, ok := t.scene.carrier(id, t, t.netcode.FrameTime()); ok || options.Carriers == nil {
			return pose, ok
		}
		return options.Carriers(id)
	}
	t.scene.trackers = append(t.scene.trackers, t)
	t.remove = []func(){
		t.stream.Handle(room, func(o tandem.Object, packet []byte) { t.follow(o).receive(packet, !room.CatchingUp()) }),
		tandem.On(room, func(e tandem.Spawned) { t.follow(e.Object) }),
		tandem.On(room, func(e tandem.OwnerChanged) { t.follow(e.Object) }),
		tandem.On(room, func(e tandem.SightChanged) { t.follow(e.Object) }),
		tandem.On(room, func(e tandem.Despawned) { t.bury(t.byID[e.Object.ID()]) }),
		tandem.On(room, func(tandem.Reset) { t.reset() }),
		t.netcode.AfterPoll(t.afterPoll),
	}
	t.followAll()
	return t
}

// Close stops tracking, and leaves what it has set at rest. A Tracker whose room has
// ended needs no Close.
func (t *Tracker) Close() {
	for _, e := range t.owned {
		if _ = e.sendIfWaiting(); e.own != nil {
			e.halt(t.netcode.FrameTime())
		}
	}
	for _, remove := range t.remove {
		remove()
	}
	t.scene.trackers = slices.DeleteFunc(t.scene.trackers, func(other *Tracker) bool { return other == t })
	t.remove, t.objects, t.owned, t.byID, t.steps = nil, nil, nil, nil, inStep{}
}

// Set gives the pose of an object that this peer owns. Call it in every frame, moving or
// not: only what is news is sent, at the room's rate.
func (t *Tracker) Set(o tandem.Object, pose Pose) error {
	e := t.follow(o)
	switch {
	case t.byID == nil:
		return fault.New(fault.Closed, "the Tracker of %q objects is closed", t.kind)
	case e != nil && e.mine && !e.gone:
		return e.set(&pose)
	case o != t.room.Object(o.ID()):
		return fault.New(fault.NotFound, "object %d is not of this Tracker's room", o.ID())
	case !o.Exists():
		return fault.New(fault.NotFound, "there is no object %d", o.ID())
	case o.Kind() != t.kind:
		return fault.New(fault.BadRequest, "object %d is a %q, but this Tracker is for %q objects", o.ID(), o.Kind(), t.kind)
	}
	return cmp.Or(t.room.Err(), error(fault.New(fault.NotOwner, "object %d belongs to peer %d; take it before you set its pose", o.ID(), e.owner)))
}

// Get returns the pose to draw. For an object of this peer's that is what was last set,
// or until then the pose to carry on from its last owner. ok is false if there is none
// yet, or the object is out of sight.
func (t *Tracker) Get(o tandem.Object) (pose Pose, ok bool) {
	if e := t.follow(o); e != nil {
		ok = e.show(&pose, t.netcode.FrameTime())
	}
	return pose, ok
}

// All yields each object that has a pose to draw, this peer's too, the oldest first.
func (t *Tracker) All() iter.Seq2[tandem.Object, Pose] {
	return func(yield func(tandem.Object, Pose) bool) {
		now := t.netcode.FrameTime()
		var pose Pose
		objects, last := t.objects, tandem.ObjectID(0)
		if len(objects) > 0 {
			last = objects[len(objects)-1].object.ID()
		}
		for i := 0; i < len(objects); i++ {
			e := objects[i]
			// A game's frame has emptied the cache, and waiting for memory would be most of the work.
			const ahead = 4
			if i+2*ahead < len(objects) {
				prefetch.Value(objects[i+2*ahead])
				objects[i+ahead].receiver.prefetch()
			}
			if e.show(&pose, now) && !yield(e.object, pose) {
				return
			}
			// The game has waited for a request in its loop, and objects have come or gone.
			if len(t.objects) != len(objects) || objects[i] != e {
				objects, now = t.objects[:t.after(last)], t.netcode.FrameTime()
				i = t.after(e.object.ID()) - 1
			}
		}
	}
}

// after is the index of the first object with a higher id.
func (t *Tracker) after(id tandem.ObjectID) int {
	return sort.Search(len(t.objects), func(i int) bool { return t.objects[i].object.ID() > id })
}

// Time is the room time that the object's pose stands for.
func (t *Tracker) Time(o tandem.Object) time.Duration {
	return t.follow(o).shownTime(t.netcode.FrameTime())
}

// InStep is for a handler of an object's message, property change or despawn. It has f
// called, inside Poll, in the frame in which the drawn object reaches the moment at which
// that was sent. A despawned object is drawn until then.
func (t *Tracker) InStep(o tandem.Object, f func()) {
	moment := t.netcode.EventTime()
	e := t.follow(o)
	if e != nil && e.receiver.gauge != nil {
		e.receiver.gauge.detour.note(t.netcode, o)
	}
	// An object that vanished with its owner is drawn to the end of its path.
	if moment == 0 && e != nil && e.gone && len(e.receiver.path) > 0 {
		moment = e.receiver.path.newest().at
	}
	t.steps.add(o.ID(), min(moment, t.netcode.FrameTime()), f)
}

// follow returns what is kept of an object of the Tracker's kind, or else nil. It brings
// that up to date, since a game's handler may hear of a change before the Tracker's.
func (t *Tracker) follow(o tandem.Object) *tracked {
	e := t.byID[o.ID()]
	switch {
	case e != nil && e.object != o:
		return nil
	case e == nil && (t.byID == nil || o.Kind() != t.kind || o != t.room.Object(o.ID())):
		return nil
	case e == nil:
		e = &tracked{tracker: t, object: o, receiver: Receiver{settings: t.settings}}
		t.objects, t.byID[o.ID()] = slices.Insert(t.objects, t.after(o.ID()), e), e
	}
	if !o.Exists() {
		t.bury(e)
	} else {
		e.follow()
	}
	return e
}

func (t *Tracker) followAll() {
	for o := range t.room.Objects() {
		t.follow(o)
	}
}

func (t *Tracker) bury(e *tracked) {
	if e != nil {
		e.gone, t.anyGone = true, true
	}
}

// reset starts afresh from the room's state, which in a replay may be an earlier one.
func (t *Tracker) reset() {
	t.steps.hurry()
	for _, e := range t.objects {
		if e.gone = false; !e.object.Exists() {
			t.bury(e)
		} else if !e.mine || !e.object.Mine() {
			e.forget()
		} else if e.own != nil {
			e.own.sender.hasSent = false // it may have been another's in the meantime
		}
	}
	t.followAll()
}

func (t *Tracker) afterPoll() {
	now := t.netcode.FrameTime()
	t.owned = slices.DeleteFunc(t.owned, func(e *tracked) bool { return !e.tend(now) })
	t.steps.run(func(id tandem.ObjectID) time.Duration { return t.byID[id].shownTime(now) })
	if !t.anyGone {
		return
	}
	t.anyGone = false
	t.objects = slices.DeleteFunc(t.objects, func(e *tracked) bool {
		if e.gone && !t.steps.waitsFor(e.object.ID()) {
			delete(t.byID, e.object.ID())
			return true
		}
		t.anyGone = t.anyGone || e.gone
		return false
	})
}
