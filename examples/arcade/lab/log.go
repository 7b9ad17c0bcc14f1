package lab

import (
	"cmp"
	"slices"
	"time"

	"github.com/tandem/tandem/motion"
)

// The log keeps logSpan, and its figures are means over meanSpan.
const (
	logSpan, meanSpan = 5 * time.Second, 2 * time.Second
	mostEntries       = 2000
)

// A log is the bench's last frames, oldest first.
type log []entry

type entry struct {
	at    time.Duration
	truth motion.Pose
	// live is false until a packet has come.
	live  bool
	views [methods]view
}

// A view is what one method shows in a frame, and the moment that it means that for.
type view struct {
	pose   motion.Pose
	moment time.Duration
	score
}

// A score measures a view in every way, since each way alone would flatter one method.
type score struct {
	// offNow is the distance from where the ship is in this frame.
	offNow float64
	// age is how many seconds ago the view's moment was, and offThen the distance from where the ship was then.
	age, offThen float64
	// jolt is how far the view's step in this frame differs from the ship's own step at that moment.
	jolt float64
}

// add scores a frame. The ship has flown with no jump from since.
func (l *log) add(e entry, since time.Duration) {
	if n := len(*l); n > 0 && (*l)[n-1].at == e.at {
		*l = (*l)[:n-1]
	}
	for len(*l) >= mostEntries || len(*l) > 0 && (*l)[0].at < e.at-logSpan {
		*l = (*l)[1:]
	}
	*l = append(*l, e)
	if !e.live {
		return
	}
	truthAt := func(t time.Duration) motion.Vec3 { return l.truthAt(max(t, since)) }
	last := &(*l)[max(len(*l)-2, 0)]
	for method, v := range e.views {
		shown, then := v.pose.Position, truthAt(v.moment)
		s := score{offNow: shown.Sub(e.truth.Position).Len(), age: (e.at - v.moment).Seconds(), offThen: shown.Sub(then).Len()}
		if last.live && last.at >= since {
			trueStep := then.Sub(truthAt(v.moment - (e.at - last.at)))
			s.jolt = shown.Sub(last.views[method].pose.Position).Sub(trueStep).Len()
		}
		(*l)[len(*l)-1].views[method].score = s
	}
}

// from is the index of the first entry that is not before t.
func (l log) from(t time.Duration) int {
	i, _ := slices.BinarySearchFunc(l, t, func(e entry, t time.Duration) int { return cmp.Compare(e.at, t) })
	return i
}

func (l log) truthAt(t time.Duration) motion.Vec3 {
	i := min(l.from(t), len(l)-1)
	if i == 0 || l[i].at <= t {
		return l[i].truth.Position
	}
	from, to := l[i-1].truth.Position, l[i].truth.Position
	return from.Add(to.Sub(from).Scale(float64(t-l[i-1].at) / float64(l[i].at-l[i-1].at)))
}

// mean is a method's score of late.
func (l log) mean(method int) score {
	var sum score
	frames := 0.0
	for i := len(l) - 1; i >= 0 && l[i].at > l[len(l)-1].at-meanSpan && !l[i].truth.Teleport; i-- {
		if s := l[i].views[method].score; l[i].live {
			sum, frames = score{sum.offNow + s.offNow, sum.age + s.age, sum.offThen + s.offThen, sum.jolt + s.jolt}, frames+1
		}
	}
	frames = max(frames, 1)
	return score{sum.offNow / frames, sum.age / frames, sum.offThen / frames, sum.jolt / frames}
}
