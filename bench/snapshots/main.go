// Snapshots measures the bytes that package authority sends one client for 500 moving objects,
// through the real server in the simulator. See ../README.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/tandem/tandem/internal/trace"
)

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "snapshots:", err)
		os.Exit(1)
	}
}

func run(arguments []string, out io.Writer) error {
	flags := flag.NewFlagSet("snapshots", flag.ContinueOnError)
	folder := flags.String("traces", "", "also measure objects that play the motion traces in this `folder`")
	duration := flags.Duration("duration", time.Minute, "the simulated time of each run")
	seed := flags.Uint64("seed", 1, "decides the objects' paths and the link's losses")
	switch err := flags.Parse(arguments); {
	case err != nil:
		return err
	case flags.NArg() > 0:
		return fmt.Errorf("%q is no flag; see --help", flags.Arg(0))
	case *duration < leastDuration:
		return fmt.Errorf("--duration is %v, but must be at least %v", *duration, leastDuration)
	}

	columns := standardColumns()
	if *folder != "" {
		traces, err := trace.ReadDir(*folder)
		if err != nil {
			return err
		}
		columns = append(columns, tracesColumn(traces))
	}
	for i := range columns {
		if err := columns[i].measure(*seed, *duration); err != nil {
			return err
		}
	}
	_, err := io.WriteString(out, report(columns, *duration))
	return err
}
