package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/replay"
)

func ghostCommand() *cobra.Command {
	var object uint64
	var from, to, out string
	var fps int
	var options replay.GhostOptions
	cmd := &cobra.Command{
		Use:   "ghost FILE --object ID --out GHOST",
		Short: "Cut the ghost of an object out of a recording",
		Long: `Cut the ghost of an object out of a recording. The object must have been sent with
motion.Track; tandem replay objects lists the ids. Times are room times.`,
		Example: `  tandem replay ghost final.tandem --object 7 --out ada.ghost
  tandem replay ghost final.tandem --object 7 --from 30s --to 1m30s --label "Ada, lap 2" --out lap.ghost`,
		Args: oneRecording,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case object == 0:
				return fmt.Errorf("give --object an id, from: tandem replay objects %s", args[0])
			case out == "" || sameFile(out, args[0]):
				return errors.New("give --out a file for the ghost, other than the recording")
			case fps < 1 || fps > 1000:
				return fmt.Errorf("--fps is %d, but must be from 1 to 1000", fps)
			}
			match, err := replay.Open(args[0])
			if err != nil {
				return err
			}
			defer match.Close()
			options.Frame = time.Second / time.Duration(fps)
			if options.From, err = parseRoomTime(match, "from", from); err != nil {
				return err
			}
			if options.To, err = parseRoomTime(match, "to", to); err != nil {
				return err
			}
			options.To = max(options.To, 1) // zero would mean the end
			ghost, err := match.Ghost(tandem.ObjectID(object), motion.Options{}, options)
			noteCut(cmd.ErrOrStderr(), args[0], match)
			if err != nil {
				return err
			}
			if err := ghost.Save(out); err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s has %s of object %d\n", out, roomTime(ghost.Duration()), object)
			return err
		},
	}
	f := cmd.Flags()
	f.Uint64Var(&object, "object", 0, "the object's id")
	f.StringVar(&out, "out", "", "the file to write")
	f.StringVar(&from, "from", "0", "start at this time: 1m30s or 90 (seconds)")
	f.StringVar(&to, "to", "end", "stop at this time")
	f.StringVar(&options.Label, "label", "", "text for the game, such as a level and a name")
	f.IntVar(&fps, "fps", 60, "the ghost's frames a second")
	f.Float64Var(&options.Precision, "precision", 0.001, "how far the ghost may be from the recorded path")
	return cmd
}
