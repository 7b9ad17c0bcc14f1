package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/internal/doctor"
)

func doctorCommand() *cobra.Command {
	var options doctor.Options
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor ADDR",
		Short: "Try each way to a server, and name the fix for what fails",
		Long: `Try a server of yours as players would: its name, TCP, TLS, health, protocol version, key, UDP,
WebSocket, WebTransport, a join, and each address and region that it advertises. Run it from
outside the server's network. The exit status is 1 if any check fails.`,
		Example: `  tandem doctor play.example.com:7777
  tandem doctor https://example.com/games/rt --app race --json`,
		Args: oneAddress,
		RunE: func(cmd *cobra.Command, args []string) error {
			if options.Patience <= 0 {
				return fmt.Errorf("--timeout is %v, but must be more than 0", options.Patience)
			}
			findings, err := doctor.Examine(cmd.Context(), args[0], options)
			if err != nil {
				return err
			}
			first := slices.IndexFunc(findings, func(f doctor.Finding) bool { return f.Status == doctor.Failed })
			if asJSON {
				err = json.NewEncoder(cmd.OutOrStdout()).Encode(map[string]any{"address": args[0], "ok": first < 0, "checks": findings})
			} else {
				err = printFindings(cmd.OutOrStdout(), findings)
			}
			if first >= 0 {
				return fmt.Errorf("%s failed: %s", printable(findings[first].Check), printable(findings[first].Fix))
			}
			return err
		},
	}
	f := cmd.Flags()
	f.StringVar(&options.App, "app", "demo", "the app to join as")
	f.StringVar(&options.Token, "token", "", "a JWT, if that app needs a login")
	f.DurationVar(&options.Patience, "timeout", 4*time.Second, "how long each check waits for an answer")
	f.BoolVar(&asJSON, "json", false, "print the findings as JSON")
	return cmd
}

func printFindings(out io.Writer, findings []doctor.Finding) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, f := range findings {
		line := f.Detail
		if f.Fix != "" {
			line += ". Fix: " + f.Fix
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", f.Status, printable(f.Check), printable(line))
	}
	return table.Flush()
}

// printable keeps what a server said from steering the terminal.
func printable(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}
