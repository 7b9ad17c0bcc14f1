package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/internal/preview"
)

type motionFlags struct {
	config                          preview.Config
	mode, link, out, plot           string
	teleportDistance, teleportSpeed float64
	asJSON                          bool
}

func (m *motionFlags) declare(cmd *cobra.Command) {
	f, options := cmd.Flags(), &m.config.Options
	f.SortFlags = false
	f.StringVar(&m.mode, "mode", "interpolate", "interpolate, to show the recent past, or predict, to show the present")
	f.IntVar(&m.config.Rate, "rate", 20, "updates sent in a second")
	f.IntVar(&m.config.FPS, "fps", 60, "frames in a second, at both ends")
	f.StringVar(&m.link, "link", "perfect", "the receiver's link (see above); a file's t is the trace's clock")
	f.Uint64Var(&m.config.Seed, "seed", 1, "decides the delays, the losses and when frames fall")
	f.StringVar(&m.out, "out", "", "write the receiver's frames to this CSV file: t,x,y,z,qx,qy,qz,qw,delay_ms")
	f.StringVar(&m.plot, "plot", "", "draw the paths and the error to this SVG file")
	f.BoolVar(&m.asJSON, "json", false, "print the result as JSON, with distances in metres")
	f.DurationVar(&options.Delay, "delay", 0, "interpolate at this fixed delay, such as 150ms (default: adapt to the link)")
	f.Float64Var(&options.Precision, "precision", 0.001, "the step of a sent position, in metres")
	f.Float64Var(&options.TopSpeed, "top-speed", 0, "prediction speeds up to no more than this, in m/s")
	f.DurationVar(&options.Limit, "limit", 0, "how long the player moves on once an update is overdue (default: as in motion.Options)")
	f.DurationVar(&options.Fade, "fade", 0, "how long a correction takes (default: as in motion.Options)")
	f.Float64Var(&options.Tolerance, "tolerance", 0, "send only when the prediction would be off by more metres than this")
	f.BoolVar(&m.config.NoBeat, "no-beat", false, "have the server pass on each update at once")
	f.Float64Var(&m.teleportDistance, "teleport-distance", 2, "a teleport is a step of more metres than this,")
	f.Float64Var(&m.teleportSpeed, "teleport-speed", 80, "and of more m/s than this")
}

// check returns the configuration, still without its trace and link.
func (m *motionFlags) check(cmd *cobra.Command) (preview.Config, error) {
	const farthest, longest = 1e15, time.Minute
	c := m.config
	c.Options.Predict = m.mode == "predict"
	switch {
	case !c.Options.Predict && m.mode != "interpolate":
		return c, fmt.Errorf("--mode is %q, but must be interpolate or predict", m.mode)
	case c.Options.Predict && c.Options.Delay != 0:
		return c, errors.New("--delay is for --mode interpolate; a prediction shows the present")
	case cmd.Flags().Changed("out") && m.out == "" || cmd.Flags().Changed("plot") && m.plot == "":
		return c, errors.New("--out and --plot need the name of a file")
	}
	return c, cmp.Or(
		inRange("--rate", c.Rate, 1, 240),
		inRange("--fps", c.FPS, 1, 1000),
		inRange("--delay", c.Options.Delay, 0, 2*time.Second),
		inRange("--precision", c.Options.Precision, 1e-6, 50),
		inRange("--top-speed", c.Options.TopSpeed, 0, farthest),
		inRange("--limit", c.Options.Limit, 0, longest),
		inRange("--fade", c.Options.Fade, 0, longest),
		inRange("--tolerance", c.Options.Tolerance, 0, farthest),
		inRange("--teleport-distance", m.teleportDistance, 0, farthest),
		inRange("--teleport-speed", m.teleportSpeed, 0, farthest),
	)
}

func inRange[T cmp.Ordered](flag string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("%s is %v, but must be from %v to %v", flag, value, least, most)
}
