// Package release says which Tandem this is.
package release

import (
	"regexp"
	"runtime/debug"
	"strings"
)

// Version is the release that this source is, or leads to. The SDKs carry the same.
const Version = "1.0.0"

// packed is set by the linker in the release archives.
var packed string

// A Build is where a program came from.
type Build struct {
	// Version ends in -dev unless the program is a release.
	Version string `json:"version"`
	// Commit is empty after go install of a tag, which tells a program only its version.
	Commit   string `json:"commit"`
	Modified bool   `json:"modified"`
}

// This returns the running program's build.
func This() Build {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{}
	}
	return describe(info, packed != "")
}

func describe(info *debug.BuildInfo, packed bool) Build {
	b := Build{Version: Version + "-dev"}
	if pseudo := regexp.MustCompile(`\d{14}-([0-9a-f]{12})`).FindStringSubmatch(info.Main.Version); pseudo != nil {
		b.Commit = pseudo[1]
	} else if tag, ok := strings.CutPrefix(info.Main.Version, "v"); ok && !strings.HasSuffix(tag, "+dirty") {
		b.Version = tag
	}
	for _, s := range info.Settings {
		switch s.Key {
		case "vcs.revision":
			b.Commit = s.Value
		case "vcs.modified":
			b.Modified = s.Value == "true"
		}
	}
	if packed && !b.Modified {
		b.Version = Version
	}
	return b
}

// Protocol is the version of the wire protocol.
const Protocol = 1

// Formats is the newest version of each stored format, which is the one that is written.
func Formats() map[string]int {
	return map[string]int{
		"backup": 1, "ban": 1, "checkpoint": 1, "ghost": 1, "identity": 1, "key": 1,
		"recording": 1, "save": 1, "score": 1, "store": 1,
	}
}
