package replay

import (
	"slices"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/motion"
)

// mostKinds bounds the kinds that are tracked for one ghost: its own and its carriers'.
const mostKinds = 8

// Ghost is [Replay.GhostFrom] for an object that was sent with [motion.Track] and
// these options. It follows the path that the owner sent, and predicts nothing.
func (r *Replay) Ghost(id tandem.ObjectID, tracked motion.Options, options GhostOptions) (*motion.Ghost, error) {
	if err := r.settle(&options); err != nil {
		return nil, err
	}
	defer r.borrow()()
	kind, end, err := r.scout(id, options.From, options.To)
	if err != nil {
		return nil, err
	}
	// By a second later, all news of a moment has come. Whole frames keep one on From.
	tracked.Predict, tracked.Delay = false, time.Second.Round(options.Frame)

	// Which kinds carry the object shows only in playing, so a new one means playing again.
	kinds, gamesCarriers := []string{kind}, tracked.Carriers
	tracked.Carriers = func(id tandem.ObjectID) (motion.Pose, bool) {
		if gamesCarriers != nil {
			if pose, ok := gamesCarriers(id); ok {
				return pose, true
			}
		}
		if carrier := r.room.Object(id); carrier.Exists() && len(kinds) < mostKinds && !slices.Contains(kinds, carrier.Kind()) {
			kinds = append(kinds, carrier.Kind())
		}
		return motion.Pose{}, false
	}
	for {
		known := len(kinds)
		if g, err := r.trackGhost(id, kinds, end, tracked, options); len(kinds) == known {
			return g, err
		}
	}
}

func (r *Replay) trackGhost(id tandem.ObjectID, kinds []string, end time.Duration, tracked motion.Options, options GhostOptions) (*motion.Ghost, error) {
	if err := r.Seek(options.From - sourceLead); err != nil {
		return nil, err
	}
	var trackers []*motion.Tracker
	for _, kind := range kinds {
		trackers = append(trackers, motion.Track(r.room, kind, tracked))
	}
	defer func() {
		for _, tracker := range trackers {
			tracker.Close()
		}
	}()
	// A Tracker shows the first pose at once, before its time has come.
	first := end
	return r.recordGhost(func() (motion.Pose, time.Duration, bool) {
		object := r.room.Object(id)
		pose, ok := trackers[0].Get(object)
		if ok {
			first = min(first, object.StreamTime())
		}
		at := trackers[0].Time(object)
		return pose, at, ok && at >= first
	}, end, options)
}

// scout plays a span, for an object's kind and the last time before it is despawned.
// Playing stops there for its ghost, since a Tracker would drop the poses still to be shown.
func (r *Replay) scout(id tandem.ObjectID, from, to time.Duration) (kind string, end time.Duration, err error) {
	if err := r.Seek(from); err != nil {
		return "", 0, err
	}
	end = r.End()
	look := func(tandem.Event) {
		if object := r.room.Object(id); object.Exists() {
			kind = object.Kind()
		} else if kind != "" {
			end, r.paused = r.room.Time()-1, true
		}
	}
	defer tandem.On(r.room, look)()
	look(nil)
	r.Advance(to + sourceLead - from)
	if r.paused = false; kind == "" {
		return "", 0, fault.New(fault.NotFound, "the recording has no object %d from %v to %v", id, from, to)
	}
	return kind, end, nil
}
