package main

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/internal/config"
	"github.com/tandem/tandem/natsstore"
	"github.com/tandem/tandem/server"
	"github.com/tandem/tandem/webtransport"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the room server",
		Long: `Run the room server, and print the address to share. GET /healthz on the same port answers
200 while it takes players. SIGTERM hands its rooms over or parks them, and stops it;
a second signal skips the wait.

A flag such as --public-address is also the variable TANDEM_PUBLIC_ADDRESS and the key
public_address in the --config file. Flags win over variables, and variables over the file.`,
		Example: `  tandem serve
  tandem serve --lan "Games room"
  tandem serve --listen 0.0.0.0:7777 --public-address play.example.com:7777 --data /var/lib/tandem
  tandem serve --listen 0.0.0.0:443 --domain play.example.com`,
		Args: cobra.NoArgs,
	}
	load := settingFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		c, err := load()
		if err != nil {
			return err
		}
		hurry, stop := untilSecondSignal()
		defer stop()
		return serve(cmd.Context(), hurry, c, cmd.OutOrStdout(), newLog(c, cmd.ErrOrStderr()))
	}
	return cmd
}

func newLog(c *config.Config, to io.Writer) *slog.Logger {
	var level slog.Level
	_ = level.UnmarshalText([]byte(c.LogLevel)) // it has been checked
	options := &slog.HandlerOptions{Level: level}
	if c.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(to, options))
	}
	return slog.New(slog.NewTextHandler(to, options))
}

// serve runs a server until ctx ends, and then drains it, unless hurry ends too.
func serve(ctx, hurry context.Context, c *config.Config, out io.Writer, log *slog.Logger) (err error) {
	c.Store.Log = log
	kept, err := natsstore.Open(ctx, c.Store)
	if err != nil && ctx.Err() == nil {
		return err
	} else if err != nil {
		log.Info("stopped before the store was open")
		return nil
	}
	defer func() { err = errors.Join(err, kept.Close()) }()
	options := serverOptions(c, log)
	options.Store = kept
	if options.Admin, err = openAdmin(c, log); err != nil {
		return err
	}
	certificates, err := openCertificates(c, log)
	if err != nil {
		return err
	}
	defer certificates.close()
	options.TLS = certificates.config
	srv, err := server.Start(options)
	if err != nil {
		return err
	}
	defer srv.Close()
	certificates.start(ctx)
	log.Info("taking players", "listen", srv.Addr(), "data", options.Data)
	share(out, log, options, srv)

	<-ctx.Done()
	stats := srv.Stats()
	log.Info("stopping", "sessions", stats.Sessions, "rooms", stats.Rooms, "dropped", stats.Dropped)
	patience, cancel := context.WithTimeout(hurry, c.DrainTimeout)
	defer cancel()
	if err := srv.Drain(patience); err != nil {
		log.Warn("stopping before the drain is done", "error", err)
	}
	return nil
}

// untilSecondSignal ends when the operator will not wait. A third signal kills the process.
func untilSecondSignal() (context.Context, func()) {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer cancel()
		defer signal.Stop(signals)
		for range 2 {
			select {
			case <-signals:
			case <-ctx.Done():
			}
		}
	}()
	return ctx, cancel
}

func serverOptions(c *config.Config, log *slog.Logger) server.Options {
	options := c.Server
	options.Log = log
	if c.WebTransport {
		options.WebTransport = webtransport.New(webtransport.Options{PublicAddress: options.PublicAddress})
	}
	options.OnRecorded = func(path string, err error) {
		if err != nil {
			log.Warn("a recording ended early", "file", path, "error", err)
		} else {
			log.Info("recorded", "file", path)
		}
	}
	return options
}
