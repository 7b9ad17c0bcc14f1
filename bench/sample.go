package main

import (
	"errors"
	"fmt"
	"time"
)

const (
	// fullCore is the share of its core at which a generator, not the server, sets the figures.
	fullCore = 0.95
	// leastOffered is the share of the workload that a generator must manage to send.
	leastOffered = 0.95
)

// A reading is the state of the server and the generator at one moment.
type reading struct {
	at                      time.Time
	serverCPU, generatorCPU time.Duration
	serverResident          int
}

// A tally is what a generator prints.
type tally struct {
	Expected  float64 `json:"expected"`
	Delivered float64 `json:"delivered"`
	Age       struct {
		P50 float64 `json:"p50"`
		P99 float64 `json:"p99"`
	} `json:"age_ms"`
}

// An observation is everything seen in one trial.
type observation struct {
	clients      int
	roomSize     int
	duration     time.Duration
	idleResident int
	start, end   reading
	tally        tally
}

// A sample is the figures of one trial, or the medians of several. Shares are from 0 to 1.
type sample struct {
	CostMicros    float64 `json:"cost_us"`
	Delivered     float64 `json:"delivered_share"`
	AgeP50        float64 `json:"age_p50_ms"`
	AgeP99        float64 `json:"age_p99_ms"`
	ServerCore    float64 `json:"server_core_share"`
	GeneratorCore float64 `json:"generator_core_share"`
	Resident      float64 `json:"resident_bytes"`
	IdleResident  float64 `json:"idle_resident_bytes"`
	// Void says why the figures do not describe the server. It is empty when they do.
	Void string `json:"void,omitempty"`
}

func (o observation) sample() (sample, error) {
	if o.start.at.IsZero() || !o.end.at.After(o.start.at) {
		return sample{}, errors.New(`the generator did not print "measuring" and then "measured"`)
	}
	if o.tally.Delivered <= 0 || o.tally.Expected <= 0 {
		return sample{}, errors.New("no update was delivered")
	}
	elapsed := o.end.at.Sub(o.start.at).Seconds()
	serverCPU := (o.end.serverCPU - o.start.serverCPU).Seconds()
	s := sample{
		CostMicros:    serverCPU * 1e6 / o.tally.Delivered,
		Delivered:     o.tally.Delivered / o.tally.Expected,
		AgeP50:        o.tally.Age.P50,
		AgeP99:        o.tally.Age.P99,
		ServerCore:    serverCPU / elapsed,
		GeneratorCore: (o.end.generatorCPU - o.start.generatorCPU).Seconds() / elapsed,
		Resident:      float64(o.end.serverResident),
		IdleResident:  float64(o.idleResident),
	}
	workload := float64(o.clients*sendRate*(o.roomSize-1)) * o.duration.Seconds()
	switch {
	case s.GeneratorCore >= fullCore:
		s.Void = "generator full"
	case o.tally.Expected < leastOffered*workload:
		s.Void = "generator fell behind"
	}
	return s, nil
}

func (s sample) String() string {
	text := fmt.Sprintf("%.2f µs an update, %s delivered, median age %.1f ms, generator at %.0f%%",
		s.CostMicros, deliveredPercent(s.Delivered), s.AgeP50, 100*s.GeneratorCore)
	if s.Void != "" {
		text += " (void: " + s.Void + ")"
	}
	return text
}
