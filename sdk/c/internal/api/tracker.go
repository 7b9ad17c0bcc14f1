package api

import (
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
)

func (p Pose) convert() (motion.Pose, error) {
	pose := motion.Pose{
		Position: motion.Vec3(p.Position), Rotation: motion.Quat(p.Rotation), Velocity: motion.Vec3(p.Velocity),
		Animation: motion.Animation{ID: p.Animation, Time: p.AnimationTime, Speed: p.AnimationSpeed},
		Teleport:  p.Teleport, Carrier: tandem.ObjectID(p.Carrier), Data: string(p.Data),
	}
	if copy(pose.Numbers[:], p.Numbers) < len(p.Numbers) {
		return pose, badRequest("a pose has %d numbers at the most, not %d", len(pose.Numbers), len(p.Numbers))
	}
	return pose, nil
}

func poseOf(p motion.Pose, at time.Duration) Pose {
	return Pose{
		Position: Vec3(p.Position), Rotation: Quat(p.Rotation), Velocity: Vec3(p.Velocity),
		Animation: p.Animation.ID, AnimationTime: p.Animation.Time, AnimationSpeed: p.Animation.Speed,
		Teleport: p.Teleport, Carrier: uint64(p.Carrier), Numbers: p.Numbers[:], Data: []byte(p.Data), Time: at,
	}
}

// A mover is what trackers and input syncs share.
type mover struct {
	registration
	client     *Client
	room       *tandem.Room
	objectKind string
}

func (m *mover) of() *mover { return m }

// A drawer is package motion's half of a mover.
type drawer interface {
	Get(tandem.Object) (motion.Pose, bool)
	Time(tandem.Object) time.Duration
	InStep(tandem.Object, func())
}

func (m *mover) get(d drawer, object uint64) (Pose, error) {
	o := objectIn(m.room, object)
	if pose, ok := d.Get(o); ok {
		return poseOf(pose, d.Time(o)), nil
	}
	return Pose{}, errNone
}

func (m *mover) inStep(d drawer, object uint64, number int64) error {
	err := m.client.loop.checkRoom()
	if err == nil {
		d.InStep(objectIn(m.room, object), func() {
			m.client.emit(Event{Type: EventInStep, Handle: m.handle, Object: object, Number: number})
		})
	}
	return err
}

// retire closes package motion's half once no frame is inside it.
func (m *mover) retire(close func()) {
	if l := &m.client.loop; l.running && (l.current.Type == EventStep || l.current.Type == EventInStep) {
		l.chores = append(l.chores, close)
	} else {
		close()
	}
}

// A Tracker sends and shows poses.
type Tracker struct {
	mover
	tracker *motion.Tracker
}

func (*Tracker) kind() string { return "tracker" }
func (t *Tracker) close()     { t.retire(t.tracker.Close) }

func Track(c *Client, kind string, o TrackOptions) (Handle, error) {
	if c.room == nil {
		return 0, errNoRoom
	}
	options := motion.Options{
		Predict: o.Predict, Delay: o.Delay, Precision: o.Precision, TopSpeed: o.TopSpeed,
		Limit: o.Limit, Fade: o.Fade, Tolerance: o.Tolerance, Tick: o.Tick,
	}
	// A sender's first pose is the way to have options checked at once.
	if err := options.Check(); err != nil {
		return 0, err
	}
	return c.adopt(&Tracker{mover{client: c, room: c.room, objectKind: kind}, motion.Track(c.room, kind, options)})
}

func TrackerClose(t *Tracker) error { return t.client.disown(t) }

func TrackerSet(t *Tracker, object uint64, p Pose) error {
	pose, err := p.convert()
	if err != nil {
		return err
	}
	return t.tracker.Set(objectIn(t.room, object), pose)
}

func TrackerGet(t *Tracker, object uint64) (Pose, error) { return t.get(t.tracker, object) }

func TrackerGetObjects(t *Tracker) (objects Ids, _ error) {
	for o := range t.tracker.All() {
		objects.Items = append(objects.Items, id(o))
	}
	return objects, nil
}

func TrackerInStep(t *Tracker, object uint64, number int64) error {
	return t.inStep(t.tracker, object, number)
}
