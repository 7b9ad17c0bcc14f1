package release

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"testing"
)

func TestEveryKindOfBuildKnowsItself(t *testing.T) {
	const pseudo, commit = "v0.0.0-20260101120000-0123456789ab", "0123456789abcdef"
	checkout := func(modified string) []debug.BuildSetting {
		return []debug.BuildSetting{{Key: "vcs.revision", Value: commit}, {Key: "vcs.modified", Value: modified}}
	}
	for name, c := range map[string]struct {
		module   string
		settings []debug.BuildSetting
		packed   bool
		want     Build
	}{
		"installed tag":     {"v1.2.3", nil, false, Build{"1.2.3", "", false}},
		"installed commit":  {pseudo, nil, false, Build{Version + "-dev", commit[:12], false}},
		"go run":            {"(devel)", nil, false, Build{Version + "-dev", "", false}},
		"checkout":          {pseudo, checkout("false"), false, Build{Version + "-dev", commit, false}},
		"edited tag":        {"v1.2.3+dirty", checkout("true"), false, Build{Version + "-dev", commit, true}},
		"archive":           {pseudo, checkout("false"), true, Build{Version, commit, false}},
		"archive, of edits": {pseudo, checkout("true"), true, Build{Version + "-dev", commit, true}},
	} {
		if got := describe(&debug.BuildInfo{Main: debug.Module{Version: c.module}, Settings: c.settings}, c.packed); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

// expectIn fails unless pattern first captures want in the files that match glob.
func expectIn(t *testing.T, glob, pattern string, want any) {
	t.Helper()
	files, _ := filepath.Glob("../../" + glob)
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if found := regexp.MustCompile(pattern).FindSubmatch(text); found != nil {
			if string(found[1]) != fmt.Sprint(want) {
				t.Errorf("%s has %s, and this package says %v", file, found[0], want)
			}
			return
		}
	}
	t.Errorf("%s has nothing like %s", glob, pattern)
}

func TestTheSDKsCarryTheSameVersion(t *testing.T) {
	for _, manifest := range []string{"js/package.json", "js/package-lock.json", "csharp/package.json"} {
		expectIn(t, "sdk/"+manifest, `"version": "(.*)"`, Version)
	}
	expectIn(t, "sdk/csharp/Runtime/AssemblyInfo.cs", `AssemblyVersion\("(.*)"`, Version)
	expectIn(t, "sdk/c/include/tandem.h", `#define TANDEM_VERSION "(.*)"`, Version)
}

func TestTheFormatsHaveTheVersionsThatTheirCodeWrites(t *testing.T) {
	declared := map[string][2]string{
		"backup": {"internal/backup", "version"}, "ban": {"internal/bans", "version"},
		"checkpoint": {"internal/cluster", "formatVersion"}, "ghost": {"internal/ghost", "format"},
		"identity": {".", "identityVersion"}, "key": {"internal/keyfile", "keyVersion"},
		"recording": {"internal/recording", "version"}, "save": {"internal/room", "saveVersion"},
		"score": {"internal/boards", "recordVersion"}, "store": {"natsstore", "format"},
	}
	for name, version := range Formats() {
		expectIn(t, declared[name][0]+"/*.go", `(?m)^(?:const |\t)`+declared[name][1]+` += "?(\d+)`, version)
	}
	expectIn(t, "internal/udp/*.go", `const Version = (\d+)`, Protocol)
}
