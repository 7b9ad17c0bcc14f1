// Tandem is the room server, and the tools that go with it.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	if err := rootCommand().ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "tandem:", strings.Join(strings.Fields(err.Error()), " "))
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "tandem",
		Short: "A room server for games, and its tools",
		Example: `  tandem serve
  tandem client localhost:7777 --name Ada
  tandem bench localhost:7777`,
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(serveCommand(), configCommand(), doctorCommand(), clientCommand(), benchCommand(), lagCommand(), motionCommand(), replayCommand())
	root.AddCommand(backupCommand(), restoreCommand())
	root.AddCommand(tokenCommand(), adminCommand())
	addVersion(root)
	return root
}

// oneAddress is the arguments of a command that connects to a server.
func oneAddress(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("give one address, the server's, as in: %s localhost:7777", cmd.CommandPath())
	}
	return nil
}
