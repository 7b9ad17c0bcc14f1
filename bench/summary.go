package main

import (
	"fmt"
	"slices"
)

// An outcome is what the runs of one scenario gave.
type outcome struct {
	scenario scenario
	samples  []sample
	failures []string
}

// A row sums up an outcome. Median and Memory are nil when every run failed.
type row struct {
	scenario scenario

	Setup    string   `json:"setup"`
	Clients  int      `json:"clients"`
	Median   *sample  `json:"median"`
	Memory   *memory  `json:"memory"`
	Samples  []sample `json:"runs"`
	Failures []string `json:"failures,omitempty"`
}

// memory is the growth of the server's resident memory for each added client.
type memory struct {
	BytesPerClient float64 `json:"bytes_per_client"`
	Basis          string  `json:"basis"`
}

const againstIdle = "against idle"

var betweenLoads = fmt.Sprintf("%d to %d", lightLoad, heavyLoad)

func summarize(outcomes []outcome) []row {
	rows := make([]row, len(outcomes))
	for i, o := range outcomes {
		rows[i] = row{
			scenario: o.scenario,
			Setup:    o.scenario.name,
			Clients:  o.scenario.clients,
			Median:   medianSample(o.samples),
			Samples:  o.samples,
			Failures: o.failures,
		}
	}
	for i := range rows {
		rows[i].Memory = memoryOf(rows[i], rows)
	}
	return rows
}

// medianSample takes each figure's median over the runs that count. If all are void, so is their median.
func medianSample(samples []sample) *sample {
	if len(samples) == 0 {
		return nil
	}
	counted := withoutVoid(samples)
	if len(counted) == 0 {
		counted = samples
	}
	of := func(figure func(sample) float64) float64 {
		var values []float64
		for _, s := range counted {
			values = append(values, figure(s))
		}
		return median(values)
	}
	return &sample{
		CostMicros:    of(func(s sample) float64 { return s.CostMicros }),
		Delivered:     of(func(s sample) float64 { return s.Delivered }),
		AgeP50:        of(func(s sample) float64 { return s.AgeP50 }),
		AgeP99:        of(func(s sample) float64 { return s.AgeP99 }),
		ServerCore:    of(func(s sample) float64 { return s.ServerCore }),
		GeneratorCore: of(func(s sample) float64 { return s.GeneratorCore }),
		Resident:      of(func(s sample) float64 { return s.Resident }),
		IdleResident:  of(func(s sample) float64 { return s.IdleResident }),
		Void:          counted[0].Void,
	}
}

func withoutVoid(samples []sample) []sample {
	return slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return s.Void != "" })
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// memoryOf prefers the difference between two loads, which leaves out what a server allocates once it is first used.
func memoryOf(r row, rows []row) *memory {
	if r.Median == nil {
		return nil
	}
	light := medianFor(rows, scenario{r.scenario.setup, lightLoad})
	heavy := medianFor(rows, scenario{r.scenario.setup, heavyLoad})
	if light != nil && heavy != nil && (r.Clients == lightLoad || r.Clients == heavyLoad) {
		return &memory{growthPerClient(light, heavy), betweenLoads}
	}
	return &memory{(r.Median.Resident - r.Median.IdleResident) / float64(r.Clients), againstIdle}
}

func growthPerClient(light, heavy *sample) float64 {
	return (heavy.Resident - light.Resident) / (heavyLoad - lightLoad)
}

// medianFor returns nil if the scenario was not run, or failed.
func medianFor(rows []row, s scenario) *sample {
	for _, r := range rows {
		if r.scenario == s {
			return r.Median
		}
	}
	return nil
}
