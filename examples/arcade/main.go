// Arcade builds Tandem's example games for the browser, serves them, and adds bots to play with.
//
//	go run ./examples/arcade
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
)

const defaultPort = "7770"

type options struct {
	listen, headlessHost string
	origins              []string
	brief, noBots        bool
}

func main() {
	var o options
	flag.StringVar(&o.listen, "listen", "127.0.0.1:"+defaultPort, "the `address` to serve on: :"+defaultPort+" lets other machines join, and port 0 picks a free one")
	flag.StringVar(&o.headlessHost, "headless-host", "", "give each listed room of this `game` a host that has no player")
	flag.Func("origins", "the other `sites` whose pages may connect, with commas between", func(sites string) error {
		o.origins = strings.Split(sites, ",")
		return nil
	})
	flag.BoolVar(&o.brief, "brief", false, "play rounds of a few seconds")
	flag.BoolVar(&o.noBots, "no-bots", false, "add no bots")
	if flag.Parse(); flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "arcade: %q is not a flag; see --help\n", flag.Arg(0))
		os.Exit(2)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends it at once
	if err := run(ctx, o, os.Stdout); err != nil && !errors.Is(ctx.Err(), context.Canceled) {
		fmt.Fprintln(os.Stderr, "arcade:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options, out io.Writer) error {
	// The port is opened before the slow build, so that a busy one is known at once.
	site := newSite()
	arcade, err := open(o, site, out)
	if err != nil {
		return err
	}
	defer arcade.close()

	fmt.Fprintln(out, "Building the games for the browser. The first time takes about a minute.")
	if err := site.build(ctx); err != nil {
		return err
	}
	printAddresses(out, arcade.server.Addr(), o.brief)
	<-ctx.Done()
	return nil
}
