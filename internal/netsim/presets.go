package netsim

import (
	"fmt"
	"strings"
)

var presets = []struct{ name, figures string }{
	{"perfect", "rtt=0ms"},
	{"lan", "rtt=1ms,jitter=0.2ms"},
	{"wifi", "rtt=30ms,jitter=8ms,loss=0.5%,burst=2"},
	{"mobile", "rtt=80ms,jitter=20ms,loss=2%,burst=2,rate=5mbit"},
	{"satellite", "rtt=600ms,jitter=20ms,loss=1%,burst=3,rate=5mbit"},
	{"awful", "rtt=300ms,jitter=80ms,loss=15%,burst=3,dup=2%,rate=1mbit"},
}

func findPreset(name string) (figures string, found bool) {
	for _, preset := range presets {
		if strings.EqualFold(preset.name, strings.TrimSpace(name)) {
			return preset.figures, true
		}
	}
	return "", false
}

func presetNames() string {
	names := make([]string, len(presets))
	for i, preset := range presets {
		names[i] = preset.name
	}
	return strings.Join(names, ", ")
}

// Help describes the kinds of link and the presets' figures, for a command's --help.
func Help() string {
	var help strings.Builder
	help.WriteString("A link is a preset:\n")
	for _, preset := range presets {
		fmt.Fprintf(&help, "  %-12s %s\n", preset.name, preset.figures)
	}
	help.WriteString(`or figures, with commas between them:
  rtt=100ms    each way takes half of it
  jitter=20ms  plus or minus up to this, for each packet
  loss=5%      the share of packets lost, each way
  burst=3      the mean length of a run of losses
  dup=1%       the share of packets that arrive twice
  rate=2mbit   the capacity each way; also 500kbit/s or 1MB/s
  queue=500ms  how much may wait for that capacity; also 64kB
or a recording, which repeats:
  FILE.csv     the columns t,rtt_ms; an empty rtt_ms loses the packet
  FILE.down    a Mahimahi capacity trace, with FILE.up beside it
Figures may follow a preset or a file: mobile,loss=10% or FILE.down,rtt=40ms`)
	return help.String()
}
