package motion_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

const degree = math.Pi / 180

func atX(x float64) motion.Pose { return motion.Pose{Position: motion.Vec3{X: x}} }

func apart(a, b motion.Pose) float64 { return a.Position.Sub(b.Position).Len() }

// A racer is a client that tracks karts.
type racer struct {
	*tandemtest.Client
	t     testing.TB
	room  *tandem.Room
	karts *motion.Tracker
	tasks []func()
}

func joinRace(t testing.TB, sim *tandemtest.Sim, link string, options motion.Options) *racer {
	t.Helper()
	return enterRace(t, sim, sim.ConnectOver(link, tandem.Options{}), tandem.RoomOptions{}, options)
}

func enterRace(t testing.TB, sim *tandemtest.Sim, client *tandemtest.Client, room tandem.RoomOptions, options motion.Options) *racer {
	t.Helper()
	r := &racer{Client: client, t: t}
	var err error
	if r.room, err = r.JoinOrCreate("race", room).Wait(t.Context()); err != nil {
		t.Fatal(err)
	}
	r.karts = motion.Track(r.room, "kart", options)
	r.OnFrame(func() {
		for _, task := range r.tasks {
			task()
		}
	})
	sim.Run(3 * time.Second)
	return r
}

func (r *racer) spawn(kind string, options tandem.SpawnOptions) tandem.Object {
	r.t.Helper()
	o, err := r.room.Spawn(kind, options).Wait(r.t.Context())
	if err != nil {
		r.t.Fatal(err)
	}
	return o
}

func (r *racer) own(o tandem.Object) tandem.Object { return r.room.Object(o.ID()) }

// drive sets the object in each frame in which it is this racer's, by the time since now.
func (r *racer) drive(o tandem.Object, at func(seconds float64) motion.Pose) (start time.Duration) {
	start, o = r.room.Time(), r.own(o)
	r.tasks = append(r.tasks, func() {
		if o.Mine() {
			if err := r.karts.Set(o, at((r.room.Time() - start).Seconds())); err != nil {
				r.t.Fatal(err)
			}
		}
	})
	return start
}

// A still is one drawn frame, and the room time that it stands for.
type still struct {
	motion.Pose
	now, of time.Duration
}

func (r *racer) watch(o tandem.Object) *[]still {
	var film []still
	o = r.own(o)
	r.tasks = append(r.tasks, func() {
		if pose, ok := r.karts.Get(o); ok {
			film = append(film, still{pose, r.room.Time(), r.karts.Time(o)})
		}
	})
	return &film
}

func lastOf(film *[]still) still { return (*film)[len(*film)-1] }

func longestStep(film []still) (longest float64) {
	for i := 1; i < len(film); i++ {
		longest = max(longest, apart(film[i].Pose, film[i-1].Pose))
	}
	return longest
}

// A wire joins a Sender to a Receiver, as a game's own transport would.
type wire struct {
	options          motion.Options
	rate             int
	senderFPS, fps   int
	lateness, length time.Duration
	lost             func(sent time.Duration) bool
	packets, bytes   int
}

type parcel struct {
	arrives, written time.Duration
	bytes            []byte
}

func nth(n, perSecond int) time.Duration {
	return time.Duration(n) * time.Second / time.Duration(perSecond)
}

func (w *wire) send(t testing.TB, at func(seconds float64) motion.Pose) (parcels []parcel) {
	t.Helper()
	sender := motion.NewSender(w.rate, w.options)
	var newest parcel
	for frame, turn := 0, 0; nth(frame, w.senderFPS) <= w.length; frame++ {
		now := nth(frame, w.senderFPS)
		packet, err := sender.Set(now, at(now.Seconds()))
		if err != nil {
			t.Fatal(err)
		}
		if packet != nil {
			newest = parcel{0, now, slices.Clone(packet)}
		}
		for ; nth(turn, w.rate) < nth(frame+1, w.senderFPS); turn++ {
			if sent := nth(turn, w.rate); newest.bytes != nil && (w.lost == nil || !w.lost(sent)) {
				w.packets, w.bytes, newest.arrives = w.packets+1, w.bytes+len(newest.bytes), sent+w.lateness
				parcels, newest = append(parcels, newest), parcel{}
			}
		}
	}
	return parcels
}

func (w *wire) play(t testing.TB, at func(seconds float64) motion.Pose) (film []still) {
	t.Helper()
	parcels, receiver := w.send(t, at), motion.NewReceiver(w.rate, w.options)
	for frame := 0; nth(frame, w.fps) <= w.length; frame++ {
		now := nth(frame, w.fps)
		for ; len(parcels) > 0 && parcels[0].arrives <= now; parcels = parcels[1:] {
			if err := receiver.Receive(parcels[0].arrives, parcels[0].written, parcels[0].bytes); err != nil {
				t.Fatal(err)
			}
		}
		if pose, ok := receiver.At(now); ok {
			film = append(film, still{pose, now, receiver.Time()})
		}
	}
	return film
}

func usualWire(options motion.Options, length time.Duration) *wire {
	return &wire{options: options, rate: 20, senderFPS: 60, fps: 60, lateness: 31 * time.Millisecond, length: length}
}

// worstMiss is over the frames from a time on.
func worstMiss(film []still, from time.Duration, at func(float64) motion.Pose) (distance, angle, jolt float64) {
	var last motion.Vec3
	for _, s := range film {
		truth := at(s.of.Seconds())
		miss := s.Position.Sub(truth.Position)
		if s.now >= from {
			distance, angle, jolt = max(distance, miss.Len()), max(angle, s.Rotation.AngleTo(truth.Rotation)), max(jolt, miss.Sub(last).Len())
		}
		last = miss
	}
	return distance, angle, jolt
}

// told returns a receiver that has been given these poses, one update each, with no delay.
func told(t *testing.T, options motion.Options, interval time.Duration, poses ...motion.Pose) *motion.Receiver {
	t.Helper()
	rate := int(time.Second / interval)
	sender, receiver := motion.NewSender(rate, options), motion.NewReceiver(rate, options)
	for i, pose := range poses {
		now := time.Duration(i) * interval
		packet, err := sender.Set(now, pose)
		if err == nil && packet != nil {
			err = receiver.Receive(now, now, packet)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return receiver
}

// inBothModes runs a test interpolated and predicted.
func inBothModes(t *testing.T, test func(t *testing.T, options motion.Options)) {
	t.Run("interpolated", func(t *testing.T) { test(t, motion.Options{}) })
	t.Run("predicted", func(t *testing.T) { test(t, motion.Options{Predict: true}) })
}
