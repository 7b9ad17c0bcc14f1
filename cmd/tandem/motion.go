package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/internal/netsim"
	"github.com/tandem/tandem/internal/preview"
	"github.com/tandem/tandem/internal/trace"
)

const motionHelp = `Show how a recorded movement looks to another player, so that you can choose its settings.
The real client and server run in a simulator, the sender on a perfect link and the
receiver behind --link. The trace has the columns t,x,y,z in seconds and metres, and
optionally qx,qy,qz,qw. The name "demo" gives a made-up kart lap.

Tandem is scored beside three classic methods, which get bare poses over the same link
at the same rate, with no server in the way:
  no smoothing     the newest update, judged against its typical age
  straight lines   between updates, 100 ms behind the link's median delay
  dead reckoning   from the last two updates, to the present
Where the link's losses are random, they draw their own, so try a few seeds.
The first 2 s and frames near a teleport are not scored, unless there are no others.
  error      distance from where the player was at the moment that the frame stands for
  jolt       99th percentile of how far a frame's step differs from the real step
  rotation   mean error of the rotation
  delay      how far behind the present that moment is, on average
  bytes/s    what the sender puts on the wire, with IP and UDP headers

`

func motionCommand() *cobra.Command {
	var flags motionFlags
	cmd := &cobra.Command{
		Use:   "motion TRACE.csv",
		Short: "Show how a recorded movement looks to another player",
		Long:  motionHelp + netsim.Help(),
		Example: `  tandem motion demo --link mobile --plot lap.svg
  tandem motion run.csv --mode predict --rate 10 --link rtt=100ms,loss=5% --out shown.csv`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("give one trace, as in: tandem motion run.csv; or try: tandem motion demo")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return runMotion(cmd, args[0], &flags) },
	}
	flags.declare(cmd)
	return cmd
}

func runMotion(cmd *cobra.Command, path string, flags *motionFlags) error {
	config, err := flags.check(cmd)
	if err != nil {
		return err
	}
	if config.Link, err = netsim.Parse(flags.link); err != nil {
		return err
	}
	csv, svg := output{"--out", flags.out}, output{"--plot", flags.plot}
	if err := checkOutputs(append(config.Link.Files(), path), csv, svg); err != nil {
		return err
	}
	if config.Trace, err = readTrace(path); err != nil {
		return err
	}
	config.Teleports = config.Trace.Teleports(flags.teleportDistance, flags.teleportSpeed)
	result, err := preview.Run(cmd.Context(), config)
	if err != nil {
		return err
	}
	title := fmt.Sprintf("%s over %s: %s, %d updates and %d frames a second",
		filepath.Base(path), linkName(flags.link, config.Link), flags.mode, config.Rate, config.FPS)
	if err := csv.write(result.WriteCSV); err != nil {
		return err
	}
	if err := svg.write(func(to io.Writer) error { return result.Figure(title).WriteSVG(to) }); err != nil {
		return err
	}
	if flags.asJSON {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(result.Report())
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n\n%s", title, result.Report())
	return err
}

func readTrace(path string) (*trace.Trace, error) {
	if path == "demo" {
		return trace.Demo(), nil
	}
	return trace.Read(path)
}

// linkName leaves a recording's folder out.
func linkName(spec string, link netsim.Link) string {
	switch {
	case spec == "":
		return "perfect"
	case len(link.Files()) > 0:
		return filepath.Base(link.Files()[0]) + strings.TrimPrefix(strings.TrimSpace(spec), link.Files()[0])
	}
	return spec
}
