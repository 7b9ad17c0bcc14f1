package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/internal/config"
)

func configCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "config [FILE]",
		Short: "Print a commented configuration file, or check one",
		Long: `Print a configuration file for tandem serve, with every setting at its default.
With a file, check it, and print the settings that it and the environment give, but for secrets.`,
		Example: `  tandem config > tandem.toml
  tandem config tandem.toml`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			text := config.Commented()
			if len(args) == 1 {
				c, err := config.Load(config.Sources{File: args[0], Getenv: os.Getenv})
				if err != nil {
					return err
				}
				text = c.String()
			}
			_, err := fmt.Fprint(cmd.OutOrStdout(), text)
			return err
		},
	}
}

// settingFlags gives a command a flag for each setting, and returns how to load them all.
func settingFlags(cmd *cobra.Command) func() (*config.Config, error) {
	given := map[string]string{}
	for _, setting := range config.Flags() {
		flag := cmd.Flags().VarPF(settingFlag{setting, given}, setting.Name, "", setting.Help)
		if setting.Kind == "bool" {
			flag.NoOptDefVal = "true"
		}
	}
	file := cmd.Flags().String("config", "", "A TOML file, as tandem config prints it.")
	return func() (*config.Config, error) {
		return config.Load(config.Sources{File: cmp.Or(*file, os.Getenv("TANDEM_CONFIG")), Getenv: os.Getenv, Flags: given})
	}
}

// A settingFlag only keeps its text, which is read after the file's.
type settingFlag struct {
	config.Flag
	given map[string]string
}

func (f settingFlag) String() string { return f.Default }
func (f settingFlag) Type() string   { return f.Kind }

func (f settingFlag) Set(text string) error {
	if before, again := f.given[f.Name]; again && f.Several {
		text = before + "," + text
	}
	f.given[f.Name] = text
	return nil
}
