// Strain starts a server on loopback, and soaks or abuses it. It takes no address, so it can be aimed at nothing else.
// ../README.md states the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "strain:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("strain", flag.ExitOnError)
	switch {
	case len(args) > 0 && args[0] == "soak":
		clients := flags.Int("clients", 1000, "clients at a time")
		duration := flags.Duration("duration", 30*time.Minute, "how long they come and go")
		profiles := flags.String("profiles", "", "a folder that gets the server's heap profile at each sample")
		_ = flags.Parse(args[1:]) // it exits
		if *clients < 1 || *clients > 5000 || *duration < time.Minute || *duration > 24*time.Hour {
			return errors.New("--clients must be from 1 to 5000, and --duration from 1m to 24h")
		}
		return soak(ctx, *clients, *duration, *profiles)
	case len(args) > 0 && args[0] == "abuse":
		only := flags.String("only", "", "run the abuses whose names have one of these texts, with commas between them")
		_ = flags.Parse(args[1:])
		return abuseAll(ctx, strings.Split(*only, ","))
	}
	return errors.New("say what to do: soak, or abuse")
}

// sleep reports false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
