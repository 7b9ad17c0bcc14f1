package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
)

const walk = "t,x,y,z\n7,0,0,0\n9.5,2.5,0,1\n12,0,0,2\n"

func runMotionWith(args string) (string, error) {
	var stdout strings.Builder
	cmd := rootCommand()
	cmd.SetOut(&stdout)
	cmd.SetArgs(append([]string{"motion"}, strings.Fields(args)...))
	err := cmd.Execute()
	return stdout.String(), err
}

func amongFiles(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func contentOf(name string) string {
	content, _ := os.ReadFile(name)
	return string(content)
}

func TestMotionWritesFramesAFigureAndAReport(t *testing.T) {
	amongFiles(t, map[string]string{"walk.csv": walk})
	out, err := runMotionWith("walk.csv --mode predict --link wifi --out shown.csv --plot shown.svg --json")
	if err != nil {
		t.Fatal(err)
	}
	var report struct {
		Frames  int
		Packets float64 `json:"packets_per_second"`
		Bytes   float64 `json:"bytes_per_second"`
		Classic []struct{ Method string }
	}
	if err := json.Unmarshal([]byte(out), &report); err != nil || report.Packets < 1 || report.Bytes < 28*report.Packets || len(report.Classic) != 3 {
		t.Errorf("%v in %s", err, out)
	}
	rows := strings.Fields(contentOf("shown.csv"))
	if last := rows[len(rows)-1]; rows[0] != "t,x,y,z,qx,qy,qz,qw,delay_ms" || len(rows) != report.Frames+1 ||
		!strings.HasPrefix(rows[1], "7.") || !strings.HasPrefix(last, "11.9") || !strings.HasSuffix(last, "1.000000,0") {
		t.Errorf("%d frames give %d rows: %s, %s ... %s", report.Frames, len(rows), rows[0], rows[1], last)
	}
	if svg := contentOf("shown.svg"); !strings.Contains(svg, "walk.csv over wifi") || !strings.Contains(svg, "dead reckoning") {
		t.Errorf("the figure is\n%s", svg)
	}
}

func TestMotionFollowsFromItsSeed(t *testing.T) {
	first, err := runMotionWith("demo --link mobile")
	again, _ := runMotionWith("demo --link mobile")
	other, _ := runMotionWith("demo --link mobile --seed 2")
	if err != nil || first != again || first == other || !strings.Contains(first, "rotation") {
		t.Errorf("got %v and\n%s%s%s", err, first, again, other)
	}
}

func TestMotionReadsFilesAsASpreadsheetSavesThem(t *testing.T) {
	amongFiles(t, map[string]string{
		"walk.csv": walk, "link.csv": "t,rtt_ms\n0,40.5\n10,\n10.5,60\n20,40\n",
		"walk2.csv": "\ufeffMy walk;;;\r\nZ;T;X;Y\r\n0;7;0;0\r\n;;;\r\n1;9,5;2,5;0\r\n\r\n2;12;0;0\r\n",
		"link2.csv": "\ufeffPings\r\nRTT_ms;T\r\n40,5;0\r\n;10\r\n;\r\n60;10,5\r\n40;20\r\n",
	})
	want, _ := runMotionWith("walk.csv --link link.csv --json")
	if got, err := runMotionWith("walk2.csv --link link2.csv --json"); err != nil || got != want {
		t.Errorf("got %v and %s, want %s", err, got, want)
	}
}

func TestMotionNamesWhatIsWrongAndTouchesNoFile(t *testing.T) {
	files := map[string]string{"walk.csv": walk, "bad.csv": walk + "\n13,far,0,0\n", "link.csv": "t,rtt_ms\n0,40\n", "a.down": "5\n", "a.up": "5\n"}
	amongFiles(t, files)
	for args, want := range map[string]string{
		"":                                         "give one trace",
		"absent.csv":                               "absent.csv",
		"bad.csv --out new.csv":                    `bad.csv:6: x is "far"`,
		"walk.csv --mode guess":                    "interpolate or predict",
		"walk.csv --rate 0":                        "--rate is 0",
		"walk.csv --fps -1":                        "--fps is -1",
		"walk.csv --precision NaN":                 "--precision is NaN",
		"walk.csv --delay 100":                     "missing unit",
		"walk.csv --delay 1s --mode predict":       "--delay is for",
		"walk.csv --delay 3s":                      "--delay is 3s",
		"walk.csv --precision 100":                 "--precision is 100",
		"walk.csv --link dialup":                   "unknown link",
		"walk.csv --out=":                          "name of a file",
		"walk.csv --out ./walk.csv":                "would overwrite the input walk.csv",
		"walk.csv --link link.csv --plot link.csv": "would overwrite the input link.csv",
		"walk.csv --link a.down --out a.up":        "would overwrite the input a.up",
		"walk.csv --out new --plot ./new":          "both name",
		"walk.csv --out .":                         "is a folder",
		"walk.csv --out new --plot absent/a.svg":   "no folder absent",
		"walk.csv --out new --link loss=100%":      "could not connect",
	} {
		if _, err := runMotionWith(args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", args, err)
		}
	}
	err := output{"--out", "walk.csv"}.write(func(to io.Writer) error {
		_, _ = io.WriteString(to, "half")
		return errors.New("the disk is full")
	})
	if err == nil {
		t.Error("a failed write is not reported")
	}
	entries, _ := os.ReadDir(".")
	for _, entry := range entries {
		if content, known := files[entry.Name()]; !known || contentOf(entry.Name()) != content {
			t.Errorf("%s was written", entry.Name())
		}
	}
}

func TestEachOfMotionsSettingsChangesTheRun(t *testing.T) {
	const predict = "--mode predict "
	for _, c := range []struct{ base, flags string }{
		{"", "--delay 300ms"}, {"", "--precision 0.1"}, {"", "--no-beat"}, {"", "--teleport-distance 0.15 --teleport-speed 0"},
		{predict, "--top-speed 1"}, {predict, "--limit 1ms"}, {predict, "--fade 1s"}, {predict, "--tolerance 0.5"},
	} {
		run := "demo --json --link awful " + c.base
		before, _ := runMotionWith(run)
		if after, err := runMotionWith(run + c.flags); err != nil || after == before {
			t.Errorf("%s gives %v and %s", c.flags, err, after)
		}
	}
}

func TestMotionSaysWhenATraceSeemsNotToBeInMetres(t *testing.T) {
	trace := "t,x,y,z\n"
	for i := range 100 {
		trace += fmt.Sprintf("%.2f,%d,0,0\n", float64(i)/20, 10*i)
	}
	amongFiles(t, map[string]string{"pixels.csv": trace})
	for args, hints := range map[string]bool{"pixels.csv": true, "pixels.csv --teleport-distance 100": false} {
		if out, err := runMotionWith(args); err != nil || strings.Contains(out, "not in metres") != hints {
			t.Errorf("%s gives %v and\n%s", args, err, out)
		}
	}
}
