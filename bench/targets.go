package main

import "fmt"

type status string

const (
	met         status = "met"
	missed      status = "missed"
	void        status = "void"
	notMeasured status = "not measured"
)

// A target is a bound on a figure worked out from the medians of some scenarios.
type target struct {
	name    string
	needs   []scenario
	figure  func(medians []*sample) float64
	format  func(float64) string
	bound   float64
	atLeast bool
}

var targets = []target{
	costTarget(lightLoad, enet, 0.55),
	costTarget(lightLoad, colyseus, 0.3),
	costTarget(heavyLoad, enetTick, 1),
	ageTarget(lightLoad),
	ageTarget(heavyLoad),
	{
		name:    fmt.Sprintf("%d clients: delivered", peakLoad),
		needs:   []scenario{{tandem, peakLoad}},
		figure:  func(m []*sample) float64 { return m[0].Delivered },
		format:  deliveredPercent,
		bound:   0.999,
		atLeast: true,
	},
	{
		name:   fmt.Sprintf("memory for each added client, %s", betweenLoads),
		needs:  []scenario{{tandem, lightLoad}, {tandem, heavyLoad}},
		figure: func(m []*sample) float64 { return growthPerClient(m[0], m[1]) },
		format: kibibytes,
		bound:  16 << 10,
	},
}

func costTarget(clients int, peer setup, ratio float64) target {
	return target{
		name:   fmt.Sprintf("%d clients: CPU beside %s", clients, peer.label()),
		needs:  []scenario{{tandem, clients}, {peer, clients}},
		figure: func(m []*sample) float64 { return m[0].CostMicros / m[1].CostMicros },
		format: func(ratio float64) string { return fmt.Sprintf("%.2f×", ratio) },
		bound:  ratio,
	}
}

func ageTarget(clients int) target {
	return target{
		name:   fmt.Sprintf("%d clients: median age", clients),
		needs:  []scenario{{tandem, clients}},
		figure: func(m []*sample) float64 { return m[0].AgeP50 },
		format: milliseconds,
		bound:  12,
	}
}

// A verdict is a target beside what was measured. Figure is nil when a scenario it needs is missing.
type verdict struct {
	target target

	Name   string   `json:"target"`
	Bound  float64  `json:"bound"`
	Figure *float64 `json:"measured"`
	Status status   `json:"status"`
}

func judge(rows []row) []verdict {
	var verdicts []verdict
	for _, t := range targets {
		verdicts = append(verdicts, t.judge(rows))
	}
	return verdicts
}

func (t target) judge(rows []row) verdict {
	v := verdict{target: t, Name: t.name, Bound: t.bound, Status: notMeasured}
	var medians []*sample
	anyVoid := false
	for _, s := range t.needs {
		m := medianFor(rows, s)
		if m == nil {
			return v
		}
		medians = append(medians, m)
		anyVoid = anyVoid || m.Void != ""
	}
	figure := t.figure(medians)
	v.Figure = &figure
	switch {
	case anyVoid:
		v.Status = void
	case t.atLeast && figure >= t.bound, !t.atLeast && figure <= t.bound:
		v.Status = met
	default:
		v.Status = missed
	}
	return v
}
