// Package preview shows how a recorded movement looks to another player: through
// the real client and server in the simulator, and by the classic methods.
package preview

import (
	"context"
	"fmt"
	"time"

	"github.com/tandem/tandem/internal/netsim"
	"github.com/tandem/tandem/internal/trace"
	"github.com/tandem/tandem/motion"
)

// Every method's frames are kept, so a run has limits.
const (
	mostFrames   = 1_000_000
	longestTrace = 5 * time.Hour
)

// Config says what to play, and how.
type Config struct {
	Trace *trace.Trace
	// Teleports are the trace's.
	Teleports []trace.Teleport
	// Link is the receiver's. The sender's is perfect.
	Link netsim.Link
	// Rate is the room's send rate, and FPS the frame rate of both ends.
	Rate, FPS int
	NoBeat    bool
	Seed      uint64
	Options   motion.Options
}

// frameTime is exact for every frame, where a sum of periods would drift.
func (c *Config) frameTime(frame int) time.Duration {
	return time.Duration(frame) * time.Second / time.Duration(c.FPS)
}

// A frame is what the receiver draws.
type frame struct {
	// at is the time since the trace's start, and the pose is meant to be that of delay earlier.
	at, delay time.Duration
	pose      trace.Pose
}

// A showing is what one method makes of the trace.
type showing struct {
	method         string
	frames         []frame
	packets, bytes uint64
}

// A Result is a finished run.
type Result struct {
	config Config
	judge  judge
	// The rival is the classic method that does the same job as Tandem's mode.
	tandem, rival showing
	classics      []showing
}

// Run plays the trace.
func Run(ctx context.Context, config Config) (*Result, error) {
	length := config.Trace.Duration()
	if longest := min(longestTrace, config.frameTime(mostFrames)); length > longest {
		return nil, fmt.Errorf("the trace lasts %.0f s, but at %d frames a second it may last %.0f s; check that t is in seconds, or cut it",
			length.Seconds(), config.FPS, longest.Seconds())
	}
	stage, err := newStage(config)
	if err != nil {
		return nil, err
	}
	if err := stage.warmUp(ctx); err != nil {
		return nil, err
	}
	r := &Result{config: config}
	if r.tandem, err = stage.play(ctx); err != nil {
		return nil, err
	}
	if len(r.tandem.frames) == 0 {
		return nil, fmt.Errorf("the trace ends after %v, before any of it has reached the receiver; use a longer trace or a better link", length)
	}
	updates := sendPlainly(config)
	r.classics = []showing{
		updates.show(unsmoothed(updates.typicalAge()), r.tandem.frames),
		updates.show(straightLines(updates.medianDelay), r.tandem.frames),
		updates.show(deadReckoning, r.tandem.frames),
	}
	if r.rival = r.classics[1]; config.Options.Predict {
		r.rival = r.classics[2]
	}
	r.judge = newJudge(config, updates.medianDelay, r.tandem.frames)
	return r, nil
}
