package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/replay"
)

func objectsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "objects FILE",
		Short: "List the objects in a recording",
		Long: `List the objects in a recording, in the order in which they end: id, kind, first
owner, the room times between which each was there, and how many stream values it had.`,
		Example: `  tandem replay objects final.tandem
  tandem replay objects final.tandem --json`,
		Args: oneRecording,
		RunE: func(cmd *cobra.Command, args []string) error {
			match, err := replay.Open(args[0])
			if err != nil {
				return err
			}
			defer match.Close()
			out := bufio.NewWriter(cmd.OutOrStdout())
			if !asJSON {
				fmt.Fprintf(out, lifeRow, "id", "kind", "owner", "from", "to", "stream values")
			}
			err = listObjects(cmd.Context(), match, func(l *life) error { return l.print(out, asJSON) })
			noteCut(cmd.ErrOrStderr(), args[0], match)
			return cmp.Or(err, out.Flush())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object a line, for programs")
	return cmd
}

// A life is what tandem replay objects says of one object.
type life struct {
	ID           tandem.ObjectID `json:"id"`
	Kind         quoted          `json:"kind"`
	Owner        quoted          `json:"owner"`
	FromMS       int64           `json:"from_ms"`
	ToMS         int64           `json:"to_ms"`
	StreamValues int             `json:"stream_values"`
}

const lifeRow = "%6v  %-16v %-16v %10v %10v  %v\n"

func (l *life) print(out io.Writer, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(out).Encode(l)
	}
	_, err := fmt.Fprintf(out, lifeRow, l.ID, l.Kind, l.Owner, time.Duration(l.FromMS)*time.Millisecond, time.Duration(l.ToMS)*time.Millisecond, l.StreamValues)
	return err
}

// listObjects tells of each object when it ends, so it holds no more than the room does.
func listObjects(ctx context.Context, match *replay.Replay, tell func(*life) error) error {
	room, living := match.Room(), map[tandem.ObjectID]*life{}
	meet := func(o tandem.Object) *life {
		if living[o.ID()] == nil {
			living[o.ID()] = &life{ID: o.ID(), Kind: quoted(o.Kind()), Owner: quoted(o.Owner().Name()), FromMS: room.Time().Milliseconds()}
		}
		return living[o.ID()]
	}
	end := func(l *life) error {
		delete(living, l.ID)
		l.ToMS = room.Time().Milliseconds()
		return tell(l)
	}
	endAll := func(keep func(tandem.Object) bool) (err error) {
		for _, id := range slices.Sorted(maps.Keys(living)) {
			if !keep(room.Object(id)) {
				err = cmp.Or(err, end(living[id]))
			}
		}
		return err
	}
	err := playAll(ctx, match, func(e tandem.Event) error {
		switch e := e.(type) {
		case tandem.Spawned:
			meet(e.Object)
		case tandem.Streamed:
			meet(e.Object).StreamValues++
		case tandem.Despawned:
			return end(meet(e.Object))
		case tandem.Reset:
			for o := range room.Objects() {
				meet(o)
			}
			return endAll(tandem.Object.Exists)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return endAll(func(tandem.Object) bool { return false })
}
