package conformance

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/motion"
)

const (
	traceFrames = 150
	// traceDelayMS is long enough that a busy machine does not make a client guess.
	traceDelayMS = 700
	traceMargin  = 0.01
	// A pose's time is checked more loosely than its place, since a late frame is smoothed over.
	traceLagMS = 100
)

// trace is a made-up walk up a spiral. Its height tells the frame.
func trace(frame float64) motion.Vec3 {
	return motion.Vec3{X: 6 * math.Cos(frame/300), Y: frame / 100, Z: 6 * math.Sin(frame/300)}
}

// It runs before the parallel tests start, as its clients should get their frames.
func TestPlayersSeeEachOtherOnOnePath(t *testing.T) {
	alone, mixed := casts(t)
	all := together{T: t}
	defer all.Wait()
	all.run("trace", slices.Concat(mixed, alone)[0], func(s *stage) error {
		worst, err := followTrace(s, traceFrames)
		t.Logf("%s: at most %.1f mm off the path", s.cast, 1000*worst)
		return err
	})
}

// A walker remembers its requests, whose answers are read at the end.
type walker struct {
	*client
	object any
	poses  []int
	looks  map[*walker][]int
}

func followTrace(s *stage, frames int) (worst float64, err error) {
	walkers, err := spawnWalkers(s)
	if err != nil {
		return 0, err
	}
	ticks := time.Tick(time.Second / 60)
	for frame := range frames {
		<-ticks
		at := trace(float64(frame))
		for _, w := range walkers {
			w.poses = append(w.poses, w.send(fields{"op": "pose", "object": w.object, "position": []float64{at.X, at.Y, at.Z}}))
			for _, other := range walkers {
				if other != w {
					w.looks[other] = append(w.looks[other], w.send(fields{"op": "shown", "object": other.object}))
				}
			}
		}
	}
	for _, w := range walkers {
		for _, other := range slices.DeleteFunc(slices.Clone(walkers), func(o *walker) bool { return o == w }) {
			off, err := w.judge(other)
			if worst = max(worst, off); err != nil {
				return worst, fmt.Errorf("%s, watching %s: %w", w, other, err)
			}
		}
	}
	return worst, nil
}

func spawnWalkers(s *stage) (walkers []*walker, err error) {
	if err := s.gather(max(len(s.cast), 2)); err != nil {
		return nil, err
	}
	for _, c := range s.clients {
		if _, err := c.ask(fields{"op": "track", "kind": "walker", "delay_ms": traceDelayMS}); err != nil {
			return nil, err
		}
		spawned, err := c.ask(fields{"op": "spawn", "kind": "walker"})
		if err != nil {
			return nil, err
		}
		walkers = append(walkers, &walker{client: c, object: spawned["object"], looks: map[*walker][]int{}})
	}
	return walkers, s.newPlay().inStep(s.clients)
}

// judge returns how far from the path w has seen the other.
func (w *walker) judge(other *walker) (worst float64, err error) {
	var setAt []float64
	for _, id := range other.poses {
		answer, err := other.answer(id)
		at, ok := answer.fields["time_ms"].(float64)
		if setAt = append(setAt, at); err != nil || !ok {
			return 0, fmt.Errorf("pose gave %s, %w", toJSON(answer.fields), err)
		}
	}
	places := map[int]bool{}
	for _, id := range w.looks[other] {
		answer, err := w.answer(id)
		if err != nil {
			return worst, err
		}
		position, _ := answer.fields["position"].([]any)
		shownAt, _ := answer.fields["time_ms"].(float64)
		if len(position) != 3 || shownAt < setAt[0] {
			continue
		}
		part := func(i int) float64 { x, _ := position[i].(float64); return x }
		frame := 100 * part(1)
		off := trace(frame).Sub(motion.Vec3{X: part(0), Y: part(1), Z: part(2)}).Len()
		first, _ := slices.BinarySearch(setAt, shownAt-traceLagMS)
		last, _ := slices.BinarySearch(setAt, shownAt+traceLagMS)
		if worst = max(worst, off); off > traceMargin || frame < float64(first-2) || frame > float64(last+1) {
			return worst, fmt.Errorf("%s is %.1f mm off the path, at frame %.1f when frames %d to %d were set", toJSON(answer.fields), 1000*off, frame, first, last)
		}
		places[int(frame)] = true
	}
	if len(places) < len(setAt)/10 {
		return worst, fmt.Errorf("it was seen in only %d places", len(places))
	}
	return worst, nil
}
