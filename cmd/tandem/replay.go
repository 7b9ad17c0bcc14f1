package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/pipe"
	"github.com/tandem/tandem/replay"
)

func replayCommand() *cobra.Command {
	var events, asJSON bool
	var at string
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Summarise a recording, or print its events or its state at a time",
		Long: `Summarise a recording, or print its events or its state at a time. Events and states
have the JSON shapes of tandem client. Times are room times. A file that is cut short
or damaged is read up to that point, and standard error says so.`,
		Example: `  tandem replay final.tandem
  tandem replay final.tandem --at 1m30s
  tandem replay final.tandem --events --json | grep '"claimed"'`,
		Args: oneRecording,
		RunE: func(cmd *cobra.Command, args []string) error {
			match, err := replay.Open(args[0])
			if err != nil {
				return err
			}
			defer match.Close()
			seeking := cmd.Flags().Changed("at")
			if seeking {
				if err := seek(match, at, cmd.ErrOrStderr()); err != nil {
					return err
				}
			}
			out := bufio.NewWriter(cmd.OutOrStdout())
			switch {
			case events:
				err = printEvents(cmd.Context(), out, match, asJSON)
			case seeking:
				err = printJSON(out, pipe.State(match.Room()), !asJSON)
			default:
				err = printSummary(cmd.Context(), out, match, asJSON)
			}
			if err == nil {
				err = out.Flush()
			}
			if err == nil {
				noteCut(cmd.ErrOrStderr(), args[0], match)
			}
			return err
		},
	}
	f := cmd.Flags()
	f.BoolVar(&events, "events", false, "print the events, one a line; with --at, those after that time")
	f.StringVar(&at, "at", "", "print the state at this time: 1m30s, 90 (seconds) or end")
	f.BoolVar(&asJSON, "json", false, "print one JSON object a line, for programs")
	cmd.AddCommand(objectsCommand(), ghostCommand())
	return cmd
}

func oneRecording(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("give one recording, as in: %s final.tandem", cmd.CommandPath())
	}
	return nil
}

func noteCut(notes io.Writer, path string, match *replay.Replay) {
	if match.Err() != nil {
		fmt.Fprintf(notes, "tandem: %s plays up to %s: %v\n", path, roomTime(match.End()), match.Err())
	}
}

func parseRoomTime(match *replay.Replay, flag, text string) (time.Duration, error) {
	at, err := time.ParseDuration(text)
	if _, notPlain := strconv.ParseFloat(text, 64); notPlain == nil {
		at, err = time.ParseDuration(text + "s")
	} else if text == "end" {
		at, err = match.End(), nil
	}
	if err != nil || at < 0 {
		return 0, fmt.Errorf("--%s %q is no room time; give one like 1m30s, 90 or end", flag, text)
	}
	return at, nil
}

func seek(match *replay.Replay, text string, notes io.Writer) error {
	at, err := parseRoomTime(match, "at", text)
	if err != nil {
		return err
	}
	if at != 0 && at < match.Start() || at > match.End() {
		fmt.Fprintf(notes, "tandem: the recording runs from %s to %s, so this is the nearest time to %s\n", roomTime(match.Start()), roomTime(match.End()), at)
	}
	return match.Seek(at)
}

// playAll gives handle every event to the end, unless it fails or ctx ends.
func playAll(ctx context.Context, match *replay.Replay, handle func(tandem.Event) error) (err error) {
	defer tandem.On(match.Room(), func(e tandem.Event) {
		if err != nil {
			return
		}
		if err = errors.Join(ctx.Err(), handle(e)); err != nil {
			match.Close()
		}
	})()
	match.Advance(math.MaxInt64)
	return err
}

func printEvents(ctx context.Context, out io.Writer, match *replay.Replay, asJSON bool) error {
	return playAll(ctx, match, func(e tandem.Event) error {
		for _, object := range pipe.Event(match.Room(), e) {
			if !asJSON {
				fmt.Fprintf(out, "%10s  ", roomTime(match.Room().Time()))
			}
			if err := printJSON(out, object, false); err != nil {
				return err
			}
		}
		return nil
	})
}

func printJSON(out io.Writer, object []byte, indented bool) error {
	var buffer bytes.Buffer
	if indented && json.Indent(&buffer, object, "", "  ") == nil {
		object = buffer.Bytes()
	}
	_, err := out.Write(append(object, '\n'))
	return err
}

func roomTime(d time.Duration) time.Duration { return d.Round(time.Millisecond) }
