package pipe

import (
	"fmt"
	"strconv"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/cborjson"
	"github.com/tandem/tandem/motion"
)

const longestDelayMS = 2000

func parseTrack(f *fields) action {
	f.require("kind")
	kind := f.text("kind")
	options := motion.Options{Predict: f.flag("predict"), Delay: time.Duration(f.integer("delay_ms", 0, longestDelayMS, 0)) * time.Millisecond}
	if options.Predict && options.Delay > 0 {
		f.fail(badRequest(`track takes "predict" or "delay_ms", not both`))
	}
	return action{local: true, run: inRoom(func(p *Pipe, r *request, room *tandem.Room) error {
		if old := p.trackers[kind]; old != nil {
			old.Close()
		} else if len(p.trackers) >= mostDeclared {
			return refusal(tandem.ErrLimitReached, "a pipe tracks at most %d kinds", mostDeclared)
		}
		p.trackers[kind] = motion.Track(room, kind, options)
		p.answer(r, nil, nil)
		return nil
	})}
}

func parsePose(f *fields) action {
	id := parseObject(f)
	f.require("position")
	at, turn := parseNumbers(f, "position", 3), parseNumbers(f, "rotation", 4)
	pose := motion.Pose{
		Position: motion.Vec3{X: at[0], Y: at[1], Z: at[2]}, Rotation: motion.Quat{X: turn[0], Y: turn[1], Z: turn[2], W: turn[3]},
		Teleport: f.flag("teleport"), Carrier: tandem.ObjectID(f.id("carrier")),
	}
	return onTracked(id, func(tracker *motion.Tracker, o tandem.Object) (record, error) {
		err := tracker.Set(o, pose)
		return record{}.float("time_ms", milliseconds(tracker.Time(o))), err
	})
}

func parseShown(f *fields) action {
	return onTracked(parseObject(f), func(tracker *motion.Tracker, o tandem.Object) (record, error) {
		pose, ok := tracker.Get(o)
		if !ok {
			return record{}.raw("position", []byte("null")), nil
		}
		at, turn := pose.Position, pose.Rotation
		return record{}.raw("position", numbersJSON(at.X, at.Y, at.Z)).raw("rotation", numbersJSON(turn.X, turn.Y, turn.Z, turn.W)).
			float("time_ms", milliseconds(tracker.Time(o))), nil
	})
}

func onTracked(id tandem.ObjectID, do func(*motion.Tracker, tandem.Object) (record, error)) action {
	return action{local: true, run: inRoom(func(p *Pipe, r *request, room *tandem.Room) error {
		o := room.Object(id)
		tracker := p.trackers[o.Kind()]
		if tracker == nil || !o.Exists() {
			return refusal(tandem.ErrNotFound, "there is no object %d of a kind that is tracked", id)
		}
		result, err := do(tracker, o)
		p.answer(r, result, err)
		return nil
	})}
}

// parseNumbers reads a list of so many numbers, which are zeros if it is absent.
func parseNumbers(f *fields, name string, count int) []float64 {
	numbers, items := make([]float64, count), f.list(name)
	good := len(items) == count
	for i := 0; good && i < count; i++ {
		var err error
		numbers[i], err = strconv.ParseFloat(string(items[i]), 64)
		good = err == nil
	}
	if !good && f.has(name) {
		f.mismatch(name, fmt.Sprintf("a list of %d numbers", count), f.given(name))
	}
	return numbers
}

func numbersJSON(numbers ...float64) []byte {
	return listJSON(numbers, func(x float64) []byte { return cborjson.AppendFloat(nil, x) })
}
