package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tandem/tandem/internal/baseline"
	"github.com/tandem/tandem/internal/release"
)

func TestCommandsAndFlagsKeepToTheBaseline(t *testing.T) {
	var lines []string
	var list func(*cobra.Command)
	list = func(cmd *cobra.Command) {
		lines = append(lines, cmd.CommandPath())
		for _, alias := range cmd.Aliases {
			lines = append(lines, cmd.CommandPath()+" alias "+alias)
		}
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			lines = append(lines, fmt.Sprintf("%s --%s %s = %q", cmd.CommandPath(), f.Name, f.Value.Type(), f.DefValue))
			if f.Shorthand != "" {
				lines = append(lines, fmt.Sprintf("%s -%s is --%s", cmd.CommandPath(), f.Shorthand, f.Name))
			}
		})
		for _, sub := range cmd.Commands() {
			list(sub)
		}
	}
	list(rootCommand())
	baseline.Check(t, "commands", lines)
}

func TestTheVersionIsACommandAndAFlag(t *testing.T) {
	for args, want := range map[string]string{"version": "tandem ", "--version": "tandem ", "version --json": `{"version":"`} {
		var out strings.Builder
		root := rootCommand()
		root.SetOut(&out)
		root.SetArgs(strings.Fields(args))
		if err := root.Execute(); err != nil || !strings.HasPrefix(out.String(), want+release.Version) {
			t.Errorf("%s printed %q, and ended with %v", args, &out, err)
		}
	}
}
