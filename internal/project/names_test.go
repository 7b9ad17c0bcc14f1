package project

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A nameList is one list of names, as each SDK declares it: Go, JavaScript, C# and C.
type nameList [4]declaration

// A declaration is the part of a file that block matches, in which name's group matches each name.
type declaration struct{ file, block, name string }

const cHeader = "sdk/c/include/tandem.h"

var nameLists = map[string]nameList{
	"errors": {
		{"internal/fault/*.go", `.*`, `\w +Code = "(\w+)"`},
		{"sdk/js/src/errors.ts", `type ErrorCode =.*?;`, `"(\w+)"`},
		{"sdk/csharp/Runtime/TandemException.cs", `enum ErrorCode.*?\n    }`, `(?m)^ +(\w+),$`},
		{cHeader, `TANDEM_BAD_REQUEST =.*?};`, `TANDEM_(\w+) =`},
	},
	"events": {
		{"event.go", `\ntype \(.*?\n\)`, `(?m)^\t(\w+) +struct`},
		{"sdk/js/src/room/events.ts", `interface RoomEvents.*?\n}`, `(?m)^  (\w+):`},
		{"sdk/csharp/Runtime/Rooms/Room.Events.cs", `.*`, `public event .* (\w+);`},
		{cHeader, `TANDEM_EVENT_REFUSED =.*?};`, `TANDEM_EVENT_(\w+) =`},
	},
	"client": options("*.go", "Options", "Options", "ClientOptions", "options"),
	"room":   options("*.go", "RoomOptions", "RoomOptions", "RoomOptions", "room_options"),
	"list":   options("*.go", "ListOptions", "ListOptions", "ListOptions", "list_options"),
	"spawn":  options("*.go", "SpawnOptions", "SpawnOptions", "SpawnOptions", "spawn_options"),
	"motion": options("motion/*.go", "Options", "MotionOptions", "MotionOptions", "track_options"),
}

// differences are the names that an SDK lacks (-) or adds (+), with the reason.
var differences = map[string]string{
	"errors C# +unknown":             "an enum needs a value for a later server's code",
	"errors C +unknown":              "the same",
	"events JavaScript +polled":      "it is internal",
	"events C +joined":               "with no callbacks, this is an event",
	"events C +rooms":                "the same",
	"events C +step":                 "the same",
	"events C +instep":               "the same",
	"events C +phase":                "the same",
	"client JavaScript -directpaths": "it has no direct paths",
	"room JavaScript -directpaths":   "the same",
	"client C# -directpaths":         "the same",
	"room C# -directpaths":           "the same",
	"client C# -network":             "it has no simulated links",
	"client C -network":              "tandem_simulate_link and tandem_server_connect do that",
	"client C +streamevents":         "Go has them once there is a handler",
	"spawn JavaScript +stream":       "Go's With takes a stream's first value too",
	"spawn C +stream":                "the same",
	"motion C -carriers":             "it would be a callback",
}

func options(goFiles, inGo, inJS, inCSharp, inC string) nameList {
	return nameList{
		{goFiles, `\ntype ` + inGo + ` struct \{.*?\n}`, `(?m)^\t([A-Z]\w*) `},
		{"sdk/js/src/*.ts sdk/js/src/*/*.ts", `export interface ` + inJS + ` \{.*?\n}`, `(?m)^  (\w+)\?`},
		{"sdk/csharp/Runtime/*.cs sdk/csharp/Runtime/*/*.cs", `class ` + inCSharp + `\n.*?\n    }`, `public .* (\w+) \{ get`},
		{cHeader, `struct tandem_` + inC + ` \{.*?\n}`, `(?m)^    (?:const|bool|double|u?int|tandem_)[\w *]*?(\w+);`},
	}
}

// names gives each name without its case and underscores.
func (d declaration) names(t *testing.T) (names []string) {
	t.Helper()
	block, name := regexp.MustCompile("(?s)"+d.block), regexp.MustCompile(d.name)
	for _, pattern := range strings.Fields(d.file) {
		files, err := filepath.Glob(filepath.Join("..", "..", pattern))
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			source, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range name.FindAllSubmatch(block.Find(source), -1) {
				names = append(names, strings.ToLower(strings.ReplaceAll(string(match[1]), "_", "")))
			}
		}
	}
	if len(names) == 0 {
		t.Fatalf("%s has no names in %s", d.file, d.block)
	}
	return names
}

func TestEverySDKHasGosNames(t *testing.T) {
	found := map[string]bool{}
	for list, declared := range nameLists {
		inGo := declared[0].names(t)
		for i, sdk := range []string{"JavaScript", "C#", "C"} {
			inSDK := declared[i+1].names(t)
			for _, name := range slices.Concat(inGo, inSDK) {
				if !slices.Contains(inSDK, name) {
					found[list+" "+sdk+" -"+name] = true
				} else if !slices.Contains(inGo, name) {
					found[list+" "+sdk+" +"+name] = true
				}
			}
		}
	}
	for difference := range found {
		if differences[difference] == "" {
			t.Errorf("%s: use Go's name, or give the reason in differences", difference)
		}
	}
	for difference := range differences {
		if !found[difference] {
			t.Errorf("%s is no longer so: take it out of differences", difference)
		}
	}
}
