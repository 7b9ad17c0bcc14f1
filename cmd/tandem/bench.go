package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/internal/load"
	"github.com/tandem/tandem/internal/netsim"
	"github.com/tandem/tandem/internal/trace"
)

func benchCommand() *cobra.Command {
	config := load.Config{WarmUp: load.WarmUp}
	var traces, link string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "bench ADDR",
		Short: "Load a server of yours with real clients",
		Long: `Load a server of yours with real clients, each on its own socket. Each writes a stream
60 times a second, which is sent --rate times a second to the others in its room.

` + netsim.Help(),
		Example: "  tandem bench localhost:7777 --clients 400 --duration 10s",
		Args:    oneAddress,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if strings.Contains(args[0], "://") {
				return errors.New("tandem bench speaks only UDP; give it the server's host:port")
			}
			if traces != "" {
				if cmd.Flags().Changed("size") {
					return errors.New("give --size or --traces, not both")
				}
				if config.Traces, err = trace.ReadDir(traces); err != nil {
					return err
				}
			}
			route, err := openRoute(args[0], link)
			if err != nil {
				return err
			}
			defer route.close()
			config.Address = route.address
			config.Progress = func(line string) { fmt.Fprintln(cmd.ErrOrStderr(), line) }
			report, err := load.Run(cmd.Context(), config)
			switch {
			case err != nil:
				return errors.New(route.explain(err.Error()))
			case asJSON:
				return json.NewEncoder(cmd.OutOrStdout()).Encode(report)
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), report)
			return err
		},
	}
	f := cmd.Flags()
	f.IntVar(&config.Clients, "clients", 400, "how many clients to run")
	f.IntVar(&config.RoomSize, "room-size", 8, "clients in a room")
	f.IntVar(&config.Rate, "rate", 20, "how often a stream is sent in a second")
	f.IntVar(&config.Size, "size", 32, "bytes in a value")
	f.StringVar(&traces, "traces", "", "a folder of motion traces (t,x,y,z,qx,qy,qz,qw) for the clients to play")
	f.DurationVar(&config.Duration, "duration", 10*time.Second, "how long to measure")
	f.StringVar(&link, "link", "", linkUsage)
	f.BoolVar(&asJSON, "json", false, "print the result as JSON")
	return cmd
}
