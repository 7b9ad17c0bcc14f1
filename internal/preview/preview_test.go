package preview

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/netsim"
	"github.com/tandem/tandem/internal/trace"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func saved(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// straightRun is 10 m/s along x, from t=100 to t=110.
const straightRun = "100,0,0,0\n110,100,0,0\n"

func configOf(t *testing.T, rows, link string) Config {
	t.Helper()
	tr := must(trace.Read(saved(t, "t,x,y,z\n"+rows)))
	return Config{Trace: tr, Teleports: tr.Teleports(2, 80), Link: must(netsim.Parse(link)), Rate: 20, FPS: 60, Seed: 1}
}

func run(t *testing.T, c Config) *Result {
	t.Helper()
	result, err := Run(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func expectNear(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, within)
	}
}

func TestAFramesDelayIsHowFarBehindItReallyIs(t *testing.T) {
	// The jitter leaves the receiver's clock a little wrong, which must not show as error.
	frames := run(t, configOf(t, straightRun, "rtt=200ms,jitter=20ms")).tandem.frames
	for i, f := range frames {
		expectNear(t, "the time since the first frame", (f.at - frames[0].at).Seconds(), float64(i)/60, 2e-9)
		if f.at > leadIn {
			expectNear(t, "x", f.pose.Position[0], 10*(f.at-f.delay).Seconds(), 0.003)
			expectNear(t, "the delay", f.delay.Seconds(), 0.2, 0.12)
		}
	}
	expectNear(t, "the last frame's time", frames[len(frames)-1].at.Seconds(), 10, 1.0/60)
}

func TestTheClassicMethodsScoreAsWorkedOutByHand(t *testing.T) {
	// x = t², sent every h = 0.1 s with a delay of d = 0.05 s.
	var rows strings.Builder
	for i := range 10_001 {
		fmt.Fprintf(&rows, "%g,%g,0,0\n", float64(i)/1000, float64(i*i)/1e6)
	}
	c := configOf(t, rows.String(), "rtt=100ms")
	c.Rate, c.FPS = 10, 500
	report := run(t, c).Report()
	raw, lines, reckoning := report.Classic[0], report.Classic[1], report.Classic[2]
	expectNear(t, "the error with no smoothing: the mean speed for a quarter of a period", raw.ErrorMean, 11.9*0.025, 0.003)
	expectNear(t, "the error of chords: h²/6", lines.ErrorMean, 0.01/6, 1e-5)
	expectNear(t, "their delay", lines.DelayMS, 150, 1e-6)
	expectNear(t, "the error of dead reckoning: the mean of a(a+h) over its ages", reckoning.ErrorMean, 0.02083, 5e-4)
	expectNear(t, "its jolt: 2h(h+d)", reckoning.Jolt, 0.03, 0.001)
	expectNear(t, "the bytes a second", lines.BytesPerSecond, 10*(28+16), 0)
	expectNear(t, "Tandem's packets a second", report.PacketsPerSecond, 11, 2)
}

func TestALinkFileRunsOnTheTracesClock(t *testing.T) {
	c := configOf(t, straightRun, saved(t, "t,rtt_ms\n0,40\n104,\n107,40\n1000,40\n"))
	c.Options.Predict = true
	result := run(t, c)
	for _, shown := range []showing{result.tandem, result.rival} {
		for _, f := range shown.frames {
			seconds, wrong := f.at.Seconds(), result.judge.error(f) > 1
			if f.delay != 0 || wrong && (seconds > 1 && seconds < 4 || seconds > 9) || !wrong && seconds > 6.5 && seconds < 7 {
				t.Fatalf("%s shows %+v, with an outage from 4 s to 7 s", shown.method, f)
			}
		}
	}
}

func TestFramesNearATeleportAreNotScored(t *testing.T) {
	report := run(t, configOf(t, "0,0,0,0\n5,5,0,0\n5.05,500,0,0\n10,505,0,0\n", "lan")).Report()
	expectNear(t, "the scored frames", float64(report.ScoredFrames), (10-2-0.9)*60, 1)
	for _, score := range []Score{report.Score, report.Classic[1], report.Classic[2]} {
		expectNear(t, score.Method+"'s error", score.ErrorP99, 0, 0.01)
	}
}

func TestEveryLinkConnects(t *testing.T) {
	links := []string{"perfect", "lan", "wifi", "mobile", "satellite", "awful", saved(t, "t,rtt_ms\n0,40\n80,\n100,40\n101,\n106,40\n1000,40\n")}
	for _, pattern := range []string{"*.csv", "*.down"} {
		links = append(links, must(filepath.Glob("../../../shared/data/links/"+pattern))...)
	}
	for _, link := range links {
		if frames := run(t, configOf(t, straightRun, link)).Report().Frames; frames < 8*60 {
			t.Errorf("%s shows %d frames", link, frames)
		}
	}
}

func TestOddTracesAndRatesGiveAReportAndAFigure(t *testing.T) {
	for name, rows := range map[string]string{
		"short":      "0,0,0,0\n0.3,1,0,0\n",
		"idle":       "0,1,2,3\n30,1,2,3\n",
		"far":        "0,1e8,0,-1e8\n5,100000050,0,-1e8\n",
		"Unix times": "1700000000,0,0,0\n1700000005,5,0,0\n",
		"negative":   "-9,0,0,0\n-4,5,0,0\n",
	} {
		for _, fps := range []int{10, 144} {
			c := configOf(t, rows, "lan")
			c.FPS = fps
			result := run(t, c)
			var svg strings.Builder
			if err := result.Figure(name).WriteSVG(&svg); err != nil || strings.Contains(svg.String()+result.Report().String(), "NaN") {
				t.Errorf("%s at %d frames a second gives %v and\n%s", name, fps, err, result.Report())
			}
			expectNear(t, name+": the error", result.Report().ErrorMean, 0, 0.2)
		}
	}
}

func TestARunThatCannotBeSaysWhy(t *testing.T) {
	for want, c := range map[string]Config{
		"could not connect":    configOf(t, straightRun, "loss=100%"),
		"check that t is in":   configOf(t, "0,0,0,0\n1e6,1,0,0\n", ""),
		"before any of it has": configOf(t, "0,0,0,0\n0.01,1,0,0\n", "satellite"),
		"a coarser precision":  configOf(t, "0,1e11,0,0\n1,1e11,0,0\n", ""),
		"out of the room":      configOf(t, "0,0,0,0\n200,1,0,0\n", saved(t, "t,rtt_ms\n0,40\n20,\n150,40\n300,40\n")),
	} {
		if _, err := Run(t.Context(), c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	if _, err := Run(ctx, configOf(t, straightRun, "")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("an interrupted run gives %v", err)
	}
}
