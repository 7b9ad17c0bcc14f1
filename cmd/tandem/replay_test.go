//go:build unix

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/tandemtest"
)

const goldenRecording = "../../replay/testdata/format1.tandem"

func runReplay(args ...string) (out, notes string, err error) {
	var stdout, stderr strings.Builder
	cmd := rootCommand()
	cmd.SetOut(&stdout)
	cmd.SetErr(&stderr)
	cmd.SetArgs(append([]string{"replay"}, args...))
	err = cmd.Execute()
	return stdout.String(), stderr.String(), err
}

func TestReplayPrintsASummaryEventsOrAState(t *testing.T) {
	for flags, want := range map[string]string{
		"":                    `players   2 ["Ada" "Bo"]`,
		"--json":              `"names":["Ada","Bo"],"host_changes":1,`,
		"--events":            `s  {"event":"message","name":"chat","value":"héllo","from":1,"time_ms":`,
		"--at 2 --json":       `{"time_ms":2000.0,"state":{"room":"Dogs","host":1,"props":{"coins":2,"level":1},`,
		"--at end":            "\n    \"room\": \"Dogs\",\n    \"host\": 4,",
		"--events --json":     "\n" + `{"event":"away","player":2,`,
		"--events --at 0m10s": `{"event":"claimed"`,
	} {
		if out, notes, err := runReplay(append(strings.Fields(flags), goldenRecording)...); err != nil || notes != "" || !strings.Contains(out, want) {
			t.Errorf("%q gives %v, %q and\n%s", flags, err, notes, out)
		}
	}
}

func TestReplayNamesWhatIsWrong(t *testing.T) {
	for args, want := range map[string]string{
		"":                            "give one recording",
		"main.go":                     "main.go: not a Tandem recording",
		".":                           "not a plain file",
		"absent.tandem":               "no such file",
		goldenRecording + " --at now": `--at "now" is no room time`,
	} {
		if _, _, err := runReplay(strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", args, err)
		}
	}
}

func TestReplayKeepsPlayersTextFromDrivingTheTerminal(t *testing.T) {
	sim := tandemtest.New(t, tandemtest.Options{RecordTo: t.TempDir()})
	room, err := sim.Connect(tandem.Options{}).Create("Dogs", tandem.RoomOptions{}).Wait(t.Context())
	if err == nil {
		err = tandem.RoomProperty[string]("motto").Set(room, "\x1b[2J\u009b2J\x7f").Wait(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, flag := range []string{"--events", "--at=end"} {
		out, _, _ := runReplay(sim.FinishRecordings()[0], flag)
		if !strings.Contains(out, `\u001b[2J\u009b2J\u007f`) || strings.ContainsFunc(strings.ReplaceAll(out, "\n", ""), unicode.IsControl) {
			t.Errorf("%s prints %q", flag, out)
		}
	}
}

func TestTheRecordingOfAKilledServerPlaysUpToTheCut(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	serve := spawn(t, nil, "serve", "--listen", "127.0.0.1:0", "--data", data)
	client := spawn(t, nil, "client", serve.expect("#"), "--name", "Ada")
	client.say(`{"id":1,"op":"join","room":"Dogs","create":true,"record":true}`)
	client.expect(`"id":1,"ok":true`)
	// Each answer is a round trip, and the values fill a block long before its time is up.
	var path string
	for written := false; !written; {
		client.say(`{"id":2,"op":"set","key":"map","value":"` + strings.Repeat("x", 10_000) + `"}`)
		client.expect(`"id":2,"ok":true`)
		if paths, _ := filepath.Glob(filepath.Join(data, "recordings", "*")); len(paths) == 1 {
			path = paths[0]
			out, _, _ := runReplay(path, "--at", "end")
			written = strings.Contains(out, `"map"`)
		}
	}
	if err := serve.cmd.Process.Signal(os.Kill); err != nil {
		t.Fatal(err)
	}
	_ = serve.cmd.Wait()

	out, notes, err := runReplay(path, "--json")
	var got struct {
		Writes int
		Cut    bool
	}
	if err != nil || json.Unmarshal([]byte(out), &got) != nil || !got.Cut || got.Writes == 0 || !strings.Contains(notes, "was cut short") {
		t.Errorf("it gives %v, %q and %s", err, notes, out)
	}
}
