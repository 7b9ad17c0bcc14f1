package preview

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
)

// A Report is Tandem's score beside those of the classic methods.
type Report struct {
	Mode    string  `json:"mode"`
	Rate    int     `json:"rate"`
	FPS     int     `json:"fps"`
	Seed    uint64  `json:"seed"`
	Seconds float64 `json:"seconds"`
	// Frames is how many the receiver showed, and ScoredFrames how many of them count.
	Frames       int `json:"frames"`
	ScoredFrames int `json:"scored_frames"`
	Teleports    int `json:"teleports"`
	Score
	Classic []Score `json:"classic"`
}

// Report scores every method.
func (r *Result) Report() Report {
	c := r.config
	report := Report{
		Mode: "interpolate", Rate: c.Rate, FPS: c.FPS, Seed: c.Seed, Seconds: c.Trace.Duration().Seconds(),
		Frames: len(r.tandem.frames), Teleports: len(c.Teleports), Score: r.judge.score(r.tandem),
	}
	if c.Options.Predict {
		report.Mode = "predict"
	}
	for _, counts := range r.judge.counts {
		if counts {
			report.ScoredFrames++
		}
	}
	for _, shown := range r.classics {
		report.Classic = append(report.Classic, r.judge.score(shown))
	}
	return report
}

// String is a table for people.
func (r Report) String() string {
	var text strings.Builder
	row := func(method, mean, p99, jolt, rotation, delay, packets, bytes string) {
		fmt.Fprintf(&text, "%-15s %10s %10s %10s", method, mean, p99, jolt)
		if r.RotationError != nil {
			fmt.Fprintf(&text, " %9s", rotation)
		}
		fmt.Fprintf(&text, " %8s %10s %8s\n", delay, packets, bytes)
	}
	row("", "mean error", "p99 error", "jolt", "rotation", "delay", "packets/s", "bytes/s")
	for _, s := range append([]Score{r.Score}, r.Classic...) {
		rotation := ""
		if s.RotationError != nil {
			rotation = fmt.Sprintf("%.2f°", *s.RotationError)
		}
		row(s.Method, millimetres(s.ErrorMean), millimetres(s.ErrorP99), millimetres(s.Jolt), rotation,
			fmt.Sprintf("%.0f ms", s.DelayMS), fmt.Sprintf("%.1f", s.PacketsPerSecond), fmt.Sprintf("%.0f", s.BytesPerSecond))
	}
	fmt.Fprintf(&text, "\n%d of %d frames scored; teleports: %d. Tandem's bytes are all that its sender puts on the wire.\n", r.ScoredFrames, r.Frames, r.Teleports)
	text.WriteString("The others' are bare 32-bit numbers with IP and UDP headers: no encryption, acks or clock.\n")
	if r.Teleports > 1 && float64(r.Teleports) > r.Seconds {
		text.WriteString("That is over one teleport a second. If the trace is not in metres, raise --teleport-distance.\n")
	}
	return text.String()
}

func millimetres(metres float64) string { return fmt.Sprintf("%.1f mm", 1000*metres) }

// WriteCSV writes a row for each frame that Tandem showed.
func (r *Result) WriteCSV(to io.Writer) error {
	decimals := 6
	if precision := r.config.Options.Precision; precision > 0 {
		decimals = max(decimals, 2-int(math.Floor(math.Log10(precision))))
	}
	out := bufio.NewWriter(to)
	// Flush reports the first write that failed.
	_, _ = out.WriteString("t,x,y,z,qx,qy,qz,qw,delay_ms\n")
	for _, f := range r.tandem.frames {
		row := strconv.AppendFloat(out.AvailableBuffer(), (r.config.Trace.Start() + f.at).Seconds(), 'f', 7, 64)
		for _, n := range append(f.pose.Position[:], f.pose.Rotation[:]...) {
			row = strconv.AppendFloat(append(row, ','), n, 'f', decimals, 64)
		}
		row = strconv.AppendFloat(append(row, ','), float64(f.delay)/float64(time.Millisecond), 'f', -1, 64)
		_, _ = out.Write(append(row, '\n'))
	}
	return out.Flush()
}
