// Bench runs the relay workload against Tandem, ENet and Colyseus, and judges Tandem's targets.
// README.md states the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, results, progress io.Writer) error {
	options, err := parseOptions(args, progress)
	if err != nil {
		return err
	}
	cores, err := chooseCores()
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "tandem-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	programs, err := buildPrograms(ctx, options.plan, scratch, progress)
	if err != nil {
		return err
	}

	// Each round runs every scenario once, so that a noisy minute hits all servers alike.
	outcomes := make([]outcome, len(options.plan))
	for round := 1; round <= options.runs; round++ {
		for i, scenario := range options.plan {
			fmt.Fprintf(progress, "run %d of %d, %s: ", round, options.runs, scenario)
			trial := trial{scenario, options.roomSize, programs[scenario.product], cores, options.duration, scratch}
			sample, err := trial.run(ctx)
			if ctx.Err() != nil {
				fmt.Fprintln(progress)
				return ctx.Err()
			}
			outcomes[i].scenario = scenario
			if err != nil {
				fmt.Fprintln(progress, "failed:", err)
				outcomes[i].failures = append(outcomes[i].failures, err.Error())
				continue
			}
			fmt.Fprintln(progress, sample)
			outcomes[i].samples = append(outcomes[i].samples, sample)
		}
	}

	rows := summarize(outcomes)
	report := report{RoomSize: options.roomSize, Runs: options.runs, Seconds: options.duration.Seconds(), Rows: rows}
	if options.roomSize == standardRoomSize {
		report.Targets = judge(rows)
	}
	write := report.writeText
	if options.json {
		write = report.writeJSON
	}
	if err := write(results); err != nil {
		return err
	}
	if slices.ContainsFunc(rows, func(r row) bool { return len(r.Failures) > 0 }) {
		return errors.New("some runs failed; the progress lines give the causes")
	}
	return nil
}
