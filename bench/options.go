package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

type options struct {
	plan     []scenario
	roomSize int
	runs     int
	duration time.Duration
	json     bool
}

// largestRoom is the most that enet/server.c holds.
const largestRoom = 128

const usage = `Runs the relay workload against Tandem, ENet and Colyseus, and judges Tandem's targets.

  go run ./bench
  go run ./bench --only tandem --clients 1600 --runs 1

`

func parseOptions(args []string, help io.Writer) (options, error) {
	var o options
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	only := flags.String("only", "", "set-ups to run, separated by commas: "+setupNames())
	clients := flags.String("clients", "", "client counts to run, separated by commas (default 400,1600,2400)")
	flags.IntVar(&o.roomSize, "room-size", standardRoomSize, "clients in a room; the targets are for the default")
	flags.IntVar(&o.runs, "runs", 3, "runs of each row, of which the median is shown")
	flags.DurationVar(&o.duration, "duration", 10*time.Second, "measured time of a run")
	flags.BoolVar(&o.json, "json", false, "print JSON, with every run's figures")

	err := flags.Parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(help, usage)
		flags.SetOutput(help)
		flags.PrintDefaults()
		return o, err
	case err != nil:
		return o, fmt.Errorf("%w (see --help)", err)
	case flags.NArg() > 0:
		return o, fmt.Errorf("unexpected argument %q (see --help)", flags.Arg(0))
	case o.roomSize < 2 || o.roomSize > largestRoom:
		return o, fmt.Errorf("--room-size must be from 2 to %d", largestRoom)
	case o.roomSize != standardRoomSize && *clients == "":
		return o, errors.New("--room-size needs --clients, since the load grows with both")
	case o.runs < 1:
		return o, errors.New("--runs must be at least 1")
	case o.duration < time.Second || o.duration > time.Hour:
		return o, errors.New("--duration must be from 1s to 1h")
	}

	chosen, err := parseList(*only, setupNamed)
	if err != nil {
		return o, err
	}
	sizes, err := parseList(*clients, o.parseClientCount)
	if err != nil {
		return o, err
	}
	o.plan = plan(chosen, sizes)
	return o, nil
}

func parseList[T any](list string, parse func(string) (T, error)) ([]T, error) {
	var values []T
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		value, err := parse(item)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

func (o options) parseClientCount(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < o.roomSize || count%o.roomSize != 0 {
		return 0, fmt.Errorf("--clients takes multiples of the room size, %d, not %q", o.roomSize, text)
	}
	return count, nil
}
