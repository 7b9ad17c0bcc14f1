package netsim

import (
	"os"
	"strings"
	"testing"
)

func TestSpecsMeanWhatTheySay(t *testing.T) {
	for spec, want := range map[string]Link{
		"":                               {},
		"Perfect":                        {},
		"loss=0":                         {},
		"rtt=100ms,jitter=20ms,loss=5%":  {rtt: 100 * ms, jitter: 20 * ms, loss: 0.05},
		" RTT = 0.1 s , dup = 1 % ,":     {rtt: 100 * ms, dup: 0.01},
		"rtt=1ms,rtt=2ms":                {rtt: 2 * ms},
		"wifi,loss=10%":                  {rtt: 30 * ms, jitter: 8 * ms, loss: 0.1, burst: 2},
		"rate=2mbit":                     {rate: 250e3},
		"rate=500kbit/s":                 {rate: 62500},
		"rate=2Mbps":                     {rate: 250e3},
		"rate=2 Mb/s":                    {rate: 250e3},
		"rate=1MB/s,queue=64KiB":         {rate: 1e6, queue: queueSize{bytes: 65536}},
		"queue=200ms,rate=1KiB/s":        {rate: 1024, queue: queueSize{drain: 200 * ms}},
		"loss=50%,burst=1,rate=8000bits": {loss: 0.5, burst: 1, rate: 1000},
	} {
		if got := mustParse(t, spec); got != want {
			t.Errorf("%q is %+v, want %+v", spec, got, want)
		}
	}
}

func TestAPathMayHoldCommasAndEqualsSigns(t *testing.T) {
	for _, name := range []string{"a,b.csv", "rtt=5ms,loss=1%.CSV", "mobile,monday", "x=1"} {
		inFolder(t, map[string]string{name: "t,rtt_ms\n0,20\n"})
		expectArrivals(t, mustParse(t, name).Up(1), 0, 100, 10*ms)
		expectArrivals(t, mustParse(t, name+",rtt=4ms").Up(1), 0, 100, 12*ms)
	}
}

func TestAPresetWinsOverAFileOfItsName(t *testing.T) {
	inFolder(t, map[string]string{"perfect": "t,rtt_ms\n0,20\n"})
	expectArrivals(t, mustParse(t, "perfect").Up(1), 0, 100, 0)
	expectArrivals(t, mustParse(t, "./perfect").Up(1), 0, 100, 10*ms)
}

func TestABadSpecNamesTheCauseAndTheFix(t *testing.T) {
	inFolder(t, map[string]string{
		"lone.down": "1\n", "ok.down": "1\n", "ok.up": "1\n",
		"back.down": "5\n\n4\n", "word.down": "1\n2.5\n", "zero.down": "0\n",
		"back.csv": "t,rtt_ms\n1,5\n0,5\n", "minus.csv": "t,rtt_ms\n0,-1\n", "long.csv": "t,rtt_ms\n0,1\n1e9,1\n",
	})
	for spec, want := range map[string]string{
		"mobil,loss=1%":        `unknown link "mobil"; use a preset (perfect, lan, wifi, mobile, satellite, awful)`,
		"loss=5":               `"loss=5": give a percentage from 0 to 100 with its sign, such as 5%`,
		"loss=101%":            "from 0 to 100",
		"loss=0,5%":            "write decimals with a point",
		"rtt=100":              "with its unit, such as 100ms",
		"rtt=-1ms":             "from 0 to 1h",
		"ping=1ms":             "unknown name; use rtt,",
		"rtt=1ms,wifi":         "put a preset or file first",
		"rate=2mb":             "such as 2mbit",
		"rate=0bit":            "use loss=100%",
		"rate=1mbit,queue=10":  "such as 200ms or 64kB",
		"queue=1s":             "a queue but no rate",
		"burst=3":              "a burst but no loss",
		"loss=1%,burst=0.5":    "1 or more",
		"loss=80%,burst=3":     "at most 75%; raise burst",
		"ok.down,rate=1mbit":   "remove rate",
		"ok.up":                "use ok.down",
		"lone.down":            "needs lone.up beside it",
		"back.down":            "back.down:3: the time goes back from 5 to 4; sort",
		"word.down":            `word.down:2: "2.5" is not a time`,
		"zero.down":            "needs a line above 0",
		"back.csv":             "back.csv:3: t goes back from 1 to 0; sort",
		"minus.csv":            "minus.csv:2: rtt_ms is -1",
		"long.csv":             "long.csv:3: t is 1000000000, over a year",
		"a=b,gone.csv,rtt=1ms": "cannot read a=b,gone.csv:",
	} {
		if _, err := Parse(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", spec, err, want)
		}
	}
}

func TestHelpAndTheManualGiveEachPresetsFigures(t *testing.T) {
	manual, err := os.ReadFile("../../docs/links.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, preset := range presets {
		if mustParse(t, preset.name) != mustParse(t, preset.figures) {
			t.Errorf("%s differs from its figures", preset.name)
		}
		if !strings.Contains(Help(), preset.figures) || !strings.Contains(string(manual), "`"+preset.name+"` | `"+preset.figures+"`") {
			t.Errorf("the help or the manual lacks %s as %s", preset.name, preset.figures)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, preset := range presets {
		f.Add(preset.figures)
		f.Add(preset.name + ",rate=1kBps,queue=1h")
	}
	f.Fuzz(func(t *testing.T, spec string) {
		if base, _ := splitSpec(strings.TrimSpace(spec)); strings.ContainsAny(base, `/\`) {
			t.Skip("names a file outside the package")
		}
		if link, err := Parse(spec); err == nil {
			expectCausal(t, link)
		}
	})
}
