package main

import (
	"errors"
	"fmt"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/netsim"
	"github.com/tandem/tandem/internal/pipe"
	"github.com/tandem/tandem/internal/pump"
	"github.com/tandem/tandem/lan"
)

func clientCommand() *cobra.Command {
	var options tandem.Options
	var via, link, identity string
	var find, watch bool
	cmd := &cobra.Command{
		Use:   "client ADDR",
		Short: "A whole client on a pipe: JSON requests in, answers and events out",
		Long: `A whole client on a pipe. It reads one JSON request a line and prints one JSON object
a line. At the end of its input it waits for the open answers, leaves and exits.
docs/pipe.md has each op's fields.

  rooms       join create quick leave list watch unwatch
  properties  set delete expect add claim release update
  objects     spawn take give lock despawn stream zones move
  poses       track pose shown
  messages    send
  the host    round kick configure hand_over tally
  connection  drop pause unpause connection regions
  reading     state time stats

` + netsim.Help(),
		Example: `  printf '%s\n' '{"id":1,"op":"join","room":"Dogs","create":true}' \
    '{"id":2,"op":"set","key":"level","value":3}' | tandem client localhost:7777 --name Ada
  tandem client --lan --app race`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case find && len(args) > 0:
				return errors.New("--lan lists servers and takes no address")
			case find:
				return nil
			case watch:
				return errors.New("--watch needs --lan")
			}
			return oneAddress(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if find {
				return listLAN(cmd.Context(), lan.Options{App: options.App, Version: options.Version}, watch, cmd.OutOrStdout())
			}
			if options.Transport, err = parseVia(via); err != nil {
				return err
			}
			if identity != "" {
				if options.Identity, err = tandem.LoadIdentity(identity); err != nil {
					return err
				}
			}
			// A link is on loopback, whichever server is behind it.
			if target, bad := pump.ParseTarget(args[0], pump.Transport(options.Transport)); bad == nil && link != "" {
				if err := target.CheckToken(options.Token); err != nil {
					return err
				}
			}
			route, err := openRoute(args[0], link)
			if err != nil {
				return err
			}
			defer route.close()
			// A reader that goes away must not end the process before it has left.
			signal.Ignore(syscall.SIGPIPE)

			p := pipe.New(tandem.Connect(route.address, options))
			p.Explain = route.explain
			if err := p.Run(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout()); err != nil {
				return errors.New(route.explain(err.Error()))
			}
			return nil
		},
	}
	f := cmd.Flags()
	f.StringVar(&options.App, "app", "demo", "the game's id; apps never see each other's rooms")
	f.StringVar(&options.Version, "app-version", "", "the game's version; two versions never share a room")
	f.StringVar(&options.Name, "name", "", "the name that other peers see")
	f.StringVar(&identity, "identity", "", "a file that makes this the same player each time; it is created if absent")
	f.StringVar(&options.Token, "token", "", "a JWT from the studio's login, or from tandem token")
	f.StringVar(&options.HostKey, "host-key", "", "the app's host key, to join as a headless host")
	f.StringVar(&via, "via", "", "use only this transport, udp or websocket (default udp, falling back to websocket)")
	f.StringVar(&link, "link", "", linkUsage)
	f.BoolVar(&options.DirectPaths, "direct", false, "agree to direct paths, which show this machine's address to the other peers")
	f.BoolVar(&find, "lan", false, "connect to nothing, and list the app's servers on this network")
	f.BoolVar(&watch, "watch", false, "with --lan, print the list again whenever it changes, until interrupted")
	return cmd
}

func parseVia(via string) (tandem.Transport, error) {
	switch via {
	case "":
		return tandem.BestTransport, nil
	case "udp":
		return tandem.UDPOnly, nil
	case "websocket":
		return tandem.WebSocketOnly, nil
	}
	return 0, fmt.Errorf("--via %q is no transport: use udp or websocket", via)
}
