package preview

import (
	"cmp"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/netsim"
	"github.com/tandem/tandem/internal/trace"
)

// A classic update is 32-bit numbers: a time, a position and perhaps a rotation.
const (
	plainPositionBytes = 4 + 3*4
	plainRotationBytes = 4 * 4
)

// A classic is a method that draws a line through two updates.
type classic struct {
	name  string
	delay time.Duration
	// reach is how far past the newest update it follows the line.
	reach time.Duration
	// newest shows the newest update and no line.
	newest bool
}

var deadReckoning = classic{name: "dead reckoning", reach: 500 * time.Millisecond}

// straightLines is the Source engine's default.
func straightLines(medianDelay time.Duration) classic {
	return classic{name: "straight lines", delay: medianDelay + 100*time.Millisecond, reach: 250 * time.Millisecond}
}

// unsmoothed is judged against the moment that suits it best: its typical age.
func unsmoothed(age time.Duration) classic {
	return classic{name: "no smoothing", delay: age, newest: true}
}

type arrival struct{ at, sent time.Duration }

// plainUpdates are poses that went straight over the link, with no server in the way.
type plainUpdates struct {
	Config
	arrivals       []arrival // in order
	packets, bytes uint64
	medianDelay    time.Duration
}

func sendPlainly(c Config) *plainUpdates {
	u := &plainUpdates{Config: c, medianDelay: c.Link.RoundTrip() / 2}
	size := plainPositionBytes
	if c.Trace.HasRotation() {
		size += plainRotationBytes
	}
	path := c.Link.From(c.Trace.Start()).Down(c.Seed)
	var delays []time.Duration
	for i := 0; c.frameTime(i) < c.Trace.Duration(); i++ {
		// An update is due in each frame that is the first of a period.
		if int64(i)*int64(c.Rate)%int64(c.FPS) >= int64(c.Rate) {
			continue
		}
		sent := c.frameTime(i)
		u.packets, u.bytes = u.packets+1, u.bytes+uint64(size+netsim.HeaderBytes)
		if arrivals := path.Send(sent, size); len(arrivals) > 0 {
			u.arrivals, delays = append(u.arrivals, arrival{arrivals[0], sent}), append(delays, arrivals[0]-sent)
		}
	}
	slices.SortStableFunc(u.arrivals, func(a, b arrival) int { return cmp.Compare(a.at, b.at) })
	if c.Link.Queues() && len(delays) > 0 {
		slices.Sort(delays)
		u.medianDelay = delays[len(delays)/2]
	}
	return u
}

// typicalAge is how old the newest update is, halfway to the next.
func (u *plainUpdates) typicalAge() time.Duration {
	return u.medianDelay + time.Second/time.Duration(2*min(u.Rate, u.FPS))
}

// show returns what a method draws at the times of the given frames. Until an
// update has come, that is the start of the trace.
func (u *plainUpdates) show(method classic, frames []frame) showing {
	shown := showing{method.name, make([]frame, len(frames)), u.packets, u.bytes}
	known, coming := []time.Duration{0}, u.arrivals
	for n, f := range frames {
		for ; len(coming) > 0 && coming[0].at <= f.at; coming = coming[1:] {
			if i, found := slices.BinarySearch(known, coming[0].sent); !found {
				known = slices.Insert(known, i, coming[0].sent)
			}
		}
		shown.frames[n] = frame{f.at, method.delay, method.pose(u.Trace, known, f.at)}
	}
	return shown
}

// pose is what the method draws from the updates that were sent at the known times.
func (m classic) pose(tr *trace.Trace, known []time.Duration, now time.Duration) trace.Pose {
	last := len(known) - 1
	if m.newest || last == 0 {
		return tr.At(known[last])
	}
	t := min(max(now-m.delay, 0), known[last]+m.reach)
	i, _ := slices.BinarySearch(known, t)
	i = min(max(i, 1), last)
	a, b := tr.At(known[i-1]), tr.At(known[i])
	return trace.Blend(&a, &b, float64(t-known[i-1])/float64(known[i]-known[i-1]))
}
