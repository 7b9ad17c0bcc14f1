package main

import (
	"cmp"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/internal/config"
	"github.com/tandem/tandem/internal/pump"
	"github.com/tandem/tandem/server"
	"github.com/tandem/tandem/webtransport"
)

const (
	defaultListen = "127.0.0.1:7777"
	defaultData   = "tandem-data"
)

func serveCommand() *cobra.Command {
	var flags config.File
	var path string
	var withWebTransport bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the room server",
		Long: `Run the room server. It accepts any app, and prints the address to connect to.
GET /healthz on the same port answers 200 while it takes players. SIGTERM stops it.`,
		Example: `  tandem serve
  tandem serve --listen 0.0.0.0:7777 --public-address play.example.com:7777 --data /var/lib/tandem`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			var file config.File
			if path != "" {
				if file, err = config.Read(path); err != nil {
					return err
				}
			}
			options := server.Options{
				Listen: cmp.Or(flags.Listen, file.Listen, defaultListen),
				Data:   cmp.Or(flags.Data, file.Data, defaultData),
				Loops:  cmp.Or(flags.Loops, file.Loops),
				Limits: file.Limits,

				Origins:        file.Origins,
				TrustedProxies: file.TrustedProxies,
				HostKeys:       file.HostKeys,
				RecordingBytes: file.RecordingBytes,
			}
			if flags.Origins != nil {
				options.Origins = flags.Origins
			}
			return serve(cmd, options, cmp.Or(flags.PublicAddress, file.PublicAddress), withWebTransport)
		},
	}
	f := cmd.Flags()
	f.StringVar(&flags.Listen, "listen", "", "host:port to serve on, over UDP and TCP (default "+defaultListen+")")
	f.StringVar(&flags.Data, "data", "", "the folder that keeps the server's key and recordings (default "+defaultData+")")
	f.StringVar(&flags.PublicAddress, "public-address", "", "host:port at which players reach the server, for the address that it prints")
	f.StringSliceVar(&flags.Origins, "origins", nil, "the sites whose pages may connect, such as https://game.example, or * (default pages from localhost)")
	f.BoolVar(&withWebTransport, "webtransport", true, "let browsers connect over WebTransport, and not only over WebSocket")
	f.IntVar(&flags.Loops, "loops", 0, "how many cores run rooms (default all)")
	f.StringVar(&path, "config", "", "a TOML file with these settings and the limits; flags win")
	return cmd
}

func serve(cmd *cobra.Command, options server.Options, public string, withWebTransport bool) error {
	if public != "" {
		hostPort, _, err := pump.ParseAddress(public)
		if err != nil {
			return err
		}
		public = hostPort
	}
	if withWebTransport {
		options.WebTransport = webtransport.New(webtransport.Options{PublicAddress: public})
	}
	log := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	options.OnRecorded = func(path string, err error) {
		if err != nil {
			log.Warn("a recording ended early", "file", path, "error", err)
		} else {
			log.Info("recorded", "file", path)
		}
	}
	srv, err := server.Start(options)
	if err != nil {
		return err
	}
	log.Info("taking players", "listen", srv.Addr(), "data", options.Data)
	fmt.Fprintf(cmd.OutOrStdout(), "%s#%s\n", cmp.Or(public, srv.Addr()), srv.Key())

	<-cmd.Context().Done()
	stats := srv.Stats()
	srv.Close()
	log.Info("stopped", "sessions", stats.Sessions, "rooms", stats.Rooms, "dropped", stats.Dropped)
	return nil
}
