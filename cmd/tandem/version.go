package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/internal/release"
)

type versionReport struct {
	release.Build
	Go       string         `json:"go"`
	System   string         `json:"system"`
	Protocol int            `json:"protocol"`
	Formats  map[string]int `json:"formats"`
}

func thisVersion() versionReport {
	return versionReport{release.This(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH, release.Protocol, release.Formats()}
}

func (v versionReport) String() string {
	commit := cmp.Or(v.Commit, "not recorded")
	if v.Modified {
		commit += ", modified"
	}
	var formats []string
	for _, name := range slices.Sorted(maps.Keys(v.Formats)) {
		formats = append(formats, fmt.Sprint(name, " ", v.Formats[name]))
	}
	return fmt.Sprintf("tandem %s\ncommit    %s\ngo        %s %s\nprotocol  %d\nformats   %s\n",
		v.Version, commit, v.Go, v.System, v.Protocol, strings.Join(formats, ", "))
}

// addVersion gives root the command and the flag.
func addVersion(root *cobra.Command) {
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print the version of this program, its protocol and its stored formats",
		Example: "  tandem version\n  tandem version --json",
		Args:    cobra.NoArgs,
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(thisVersion())
		}
		_, err := fmt.Fprint(cmd.OutOrStdout(), thisVersion())
		return err
	}
	root.AddCommand(cmd)
	root.Flags().Bool("version", false, "print what tandem version prints")
	root.RunE = func(root *cobra.Command, _ []string) error {
		if asked, _ := root.Flags().GetBool("version"); asked {
			return cmd.RunE(root, nil)
		}
		return root.Help()
	}
}
