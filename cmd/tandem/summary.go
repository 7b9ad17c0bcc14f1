package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/pipe"
	"github.com/tandem/tandem/replay"
)

// mostNamed bounds the players that a summary names.
const mostNamed = 64

// quoted is text from a file, which prints with quotes and no control characters.
type quoted string

func (q quoted) MarshalJSON() ([]byte, error) { return pipe.Text(string(q)), nil }
func (q quoted) String() string               { return string(pipe.Text(string(q))) }

// A summary is what tandem replay says of a recording.
type summary struct {
	Room       quoted    `json:"room"`
	App        quoted    `json:"app"`
	By         quoted    `json:"by"`
	Began      time.Time `json:"began,omitzero"`
	StartMS    int64     `json:"start_ms"`
	EndMS      int64     `json:"end_ms"`
	DurationMS int64     `json:"duration_ms"`
	// Players counts all who ever had a seat.
	Players      int      `json:"players"`
	Names        []quoted `json:"names"`
	HostChanges  int      `json:"host_changes"`
	Writes       int      `json:"writes"`
	Spawns       int      `json:"spawns"`
	Messages     int      `json:"messages"`
	StreamValues int      `json:"stream_values"`
	Cut          bool     `json:"cut"`
	Detail       quoted   `json:"detail,omitempty"`
}

func (s *summary) count(e tandem.Event) error {
	switch e := e.(type) {
	case tandem.PlayerJoined:
		if s.Players++; len(s.Names) < mostNamed {
			s.Names = append(s.Names, quoted(e.Player.Name()))
		}
	case tandem.HostChanged:
		s.HostChanges++
	case tandem.PropertyChanged:
		s.Writes++
	case tandem.Spawned:
		s.Spawns++
	case tandem.Received:
		s.Messages++
	case tandem.Streamed:
		s.StreamValues++
	}
	return nil
}

func printSummary(ctx context.Context, out io.Writer, match *replay.Replay, asJSON bool) error {
	info := match.Info()
	s := summary{Room: quoted(match.Room().Name()), App: quoted(info.App), By: quoted(info.By), Began: info.Began, Names: []quoted{}}
	if err := playAll(ctx, match, s.count); err != nil {
		return err
	}
	s.StartMS, s.EndMS, s.DurationMS = match.Start().Milliseconds(), match.End().Milliseconds(), match.Duration().Milliseconds()
	if s.Cut = match.Err() != nil; s.Cut {
		s.Detail = quoted(match.Err().Error())
	}
	if asJSON {
		return json.NewEncoder(out).Encode(s)
	}

	began, ending := "", "whole"
	if !s.Began.IsZero() {
		began = ", from " + s.Began.Format("2006-01-02 15:04:05 MST")
	}
	if s.Cut {
		ending = "cut short"
	}
	_, err := fmt.Fprintf(out, `room      %s, of app %s
recorded  by a %s%s
length    %s (room time %s to %s), %s
players   %d %s
events    %d stream values, %d writes, %d messages, %d spawns, %d host changes
`, s.Room, s.App, strings.Trim(s.By.String(), `"`), began, roomTime(match.Duration()), roomTime(match.Start()), roomTime(match.End()), ending,
		s.Players, s.Names, s.StreamValues, s.Writes, s.Messages, s.Spawns, s.HostChanges)
	return err
}
