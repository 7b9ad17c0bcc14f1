package preview

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/plot"
	"github.com/tandem/tandem/internal/trace"
)

var (
	realPen   = plot.Pen{Colour: "#c5cbd3", Width: 5}
	rivalPen  = plot.Pen{Colour: "#d9730d", Width: 1.3}
	tandemPen = plot.Pen{Colour: "#0b62c4", Width: 1.5}
)

// Figure draws the real and the shown path, a close-up of a hard moment, and the
// error over time, for Tandem and the classic method that does the same job.
func (r *Result) Figure(title string) plot.Figure {
	ours, theirs := r.judge.score(r.tandem), r.judge.score(r.rival)
	label := func(s Score) string {
		return fmt.Sprintf("%s: mean error %s, delay %.0f ms", s.Method, millimetres(s.ErrorMean), s.DelayMS)
	}
	hard := r.hardMoment()
	from, to := r.closeUp(hard)
	axes := widestAxes(r.extent(0, r.config.Trace.Duration()))
	whole := r.paths("The whole path", 0, r.config.Trace.Duration(), axes)
	whole.Marks = []plot.Point{project(r.judge.truth(hard).Position, axes)}
	near := r.paths(fmt.Sprintf("Close-up: %.1f s at the ring, a dot for each frame", (to-from).Seconds()), from, to, r.closeUpAxes(hard, from, to))
	near.Lines[1].Dots, near.Lines[2].Dots = true, true
	return plot.Figure{
		Title:  title,
		Legend: []plot.Key{{Pen: realPen, Label: "real path"}, {Pen: tandemPen, Label: label(ours)}, {Pen: rivalPen, Label: label(theirs)}},
		Rows:   []plot.Row{{Height: 340, Panels: []plot.Panel{whole, near}}, {Height: 220, Panels: []plot.Panel{r.errorOverTime(hard)}}},
	}
}

// hardMoment is the worse of the two methods' frames at the 98th percentile of their
// errors' sum: hard, but no freak, and picked to flatter neither.
func (r *Result) hardMoment() frame {
	type miss struct {
		frame int
		error float64
	}
	var misses []miss
	for i, f := range r.rival.frames {
		if r.judge.counts[i] {
			misses = append(misses, miss{i, r.judge.error(f) + r.judge.error(r.tandem.frames[i])})
		}
	}
	slices.SortStableFunc(misses, func(a, b miss) int { return cmp.Compare(a.error, b.error) })
	i := misses[len(misses)*98/100].frame
	if r.judge.error(r.tandem.frames[i]) > r.judge.error(r.rival.frames[i]) {
		return r.tandem.frames[i]
	}
	return r.rival.frames[i]
}

// closeUp is the longest stretch around a frame in which its error is still plain to see.
func (r *Result) closeUp(hard frame) (from, to time.Duration) {
	const shortest, longest, step = 100 * time.Millisecond, 1500 * time.Millisecond, 50 * time.Millisecond
	const errorsAcross = 12
	tr, middle, half := r.config.Trace, hard.at-hard.delay, shortest
	reach := errorsAcross / 2 * r.judge.error(hard)
	within := func(t time.Duration) bool { return trace.Distance(tr.At(t).Position, tr.At(middle).Position) <= reach }
	for half < longest && within(middle-half) && within(middle+half) {
		half += step
	}
	return max(middle-half, 0), min(max(middle, 0)+half, tr.Duration())
}

// closeUpAxes include the one along which the frame is most wrong, so that it shows.
func (r *Result) closeUpAxes(hard frame, from, to time.Duration) [2]int {
	miss, extent := distances(hard.pose.Position, r.judge.truth(hard).Position), r.extent(from, to)
	extent[max(0, slices.Index(miss[:], slices.Max(miss[:])))] = math.Inf(1)
	return widestAxes(extent)
}

// extent is how far the object moves along each axis in a stretch.
func (r *Result) extent(from, to time.Duration) [3]float64 {
	low := r.config.Trace.At(from).Position
	high := low
	for t := from; t <= to; t += r.config.frameTime(1) {
		for axis, v := range r.config.Trace.At(t).Position {
			low[axis], high[axis] = min(low[axis], v), max(high[axis], v)
		}
	}
	return distances(low, high)
}

func distances(a, b [3]float64) [3]float64 {
	return [3]float64{math.Abs(a[0] - b[0]), math.Abs(a[1] - b[1]), math.Abs(a[2] - b[2])}
}

func widestAxes(extent [3]float64) [2]int {
	switch x, y, z := extent[0], extent[1], extent[2]; {
	case z <= x && z <= y:
		return [2]int{0, 1}
	case y <= x:
		return [2]int{0, 2}
	}
	return [2]int{2, 1}
}

func project(position [3]float64, axes [2]int) plot.Point {
	return plot.Point{X: position[axes[0]], Y: position[axes[1]]}
}

// paths draws the real, the rival's and Tandem's path, over a stretch of the trace.
func (r *Result) paths(title string, from, to time.Duration, axes [2]int) plot.Panel {
	path := func(pen plot.Pen, frames []frame) plot.Line {
		line, teleports := plot.Line{Pen: pen}, r.config.Teleports
		for _, f := range frames {
			t := f.at - f.delay
			for ; len(teleports) > 0 && teleports[0].To <= t; teleports = teleports[1:] {
				line.Points = append(line.Points, plot.Gap)
			}
			if t >= from && t <= to && (len(teleports) == 0 || t <= teleports[0].From) {
				line.Points = append(line.Points, project(f.pose.Position, axes))
			}
		}
		return line
	}
	var truth []frame
	for t := from; t <= to; t += r.config.frameTime(1) {
		truth = append(truth, frame{at: t, pose: r.config.Trace.At(t)})
	}
	names := [...]string{"x (m)", "y (m)", "z (m)"}
	return plot.Panel{
		Title: title, XLabel: names[axes[0]], YLabel: names[axes[1]], Scale: plot.Map,
		Lines: []plot.Line{path(realPen, truth), path(rivalPen, r.rival.frames), path(tandemPen, r.tandem.frames)},
	}
}

func (r *Result) errorOverTime(hard frame) plot.Panel {
	const mostPoints, leastMillimetres = 240, 0.1
	start := r.config.Trace.Start()
	group := (len(r.tandem.frames) + mostPoints - 1) / mostPoints
	point := func(at time.Duration, metres float64) plot.Point {
		return plot.Point{X: (start + at).Seconds(), Y: max(1000*metres, leastMillimetres)}
	}
	line := func(pen plot.Pen, frames []frame) plot.Line {
		line := plot.Line{Pen: pen}
		for first := 0; first < len(frames); first += group {
			worst, last := math.Inf(-1), min(first+group, len(frames))-1
			for i := first; i <= last; i++ {
				if r.judge.counts[i] {
					worst = max(worst, r.judge.error(frames[i]))
				}
			}
			if worst < 0 {
				line.Points = append(line.Points, plot.Gap)
			} else {
				line.Points = append(line.Points, point((frames[first].at+frames[last].at)/2, worst))
			}
		}
		return line
	}
	title := "Error over time"
	if group > 1 {
		title += fmt.Sprintf(": the worst of every %d frames", group)
	}
	return plot.Panel{
		Title: title, XLabel: "t (s)", YLabel: "error (mm, log scale)", Scale: plot.LogY,
		Lines: []plot.Line{line(rivalPen, r.rival.frames), line(tandemPen, r.tandem.frames)},
		Marks: []plot.Point{point(hard.at, r.judge.error(hard))},
	}
}
