package main

import (
	"encoding/json"
	"testing"
	"time"
)

// tenSeconds is a healthy trial of 400 clients, whose workload is 560,000 updates.
func tenSeconds(t *testing.T) observation {
	t.Helper()
	start := time.Unix(1000, 0)
	o := observation{
		clients:      400,
		roomSize:     8,
		duration:     10 * time.Second,
		idleResident: 1000,
		start:        reading{start, time.Second, 3 * time.Second, 4000},
		end:          reading{start.Add(10 * time.Second), 3 * time.Second, 8 * time.Second, 5000},
	}
	printed := `{"clients":400,"expected":625000,"delivered":500000,"age_ms":{"p50":9.5,"p99":18}}`
	if err := json.Unmarshal([]byte(printed), &o.tally); err != nil {
		t.Fatal(err)
	}
	return o
}

func TestCostIsTheMeasuredCPUForEachDeliveredUpdate(t *testing.T) {
	got, err := tenSeconds(t).sample()
	want := sample{CostMicros: 4, Delivered: 0.8, AgeP50: 9.5, AgeP99: 18, ServerCore: 0.2, GeneratorCore: 0.5, Resident: 5000, IdleResident: 1000}
	if err != nil || got != want {
		t.Errorf("got %#v (error %v), want %#v", got, err, want)
	}
}

func TestAStrugglingGeneratorVoidsTheRun(t *testing.T) {
	full, behind := tenSeconds(t), tenSeconds(t)
	full.end.generatorCPU = full.start.generatorCPU + 9600*time.Millisecond
	behind.tally.Expected = 500000
	for want, o := range map[string]observation{"generator full": full, "generator fell behind": behind} {
		if got, err := o.sample(); err != nil || got.Void != want {
			t.Errorf("void is %q (error %v), want %q", got.Void, err, want)
		}
	}
}

func TestARunWithNothingToMeasureFails(t *testing.T) {
	for name, spoil := range map[string]func(*observation){
		"no measuring line": func(o *observation) { o.start = reading{} },
		"no measured line":  func(o *observation) { o.end = reading{} },
		"nothing delivered": func(o *observation) { o.tally.Delivered = 0 },
	} {
		o := tenSeconds(t)
		spoil(&o)
		if got, err := o.sample(); err == nil {
			t.Errorf("%s: got %v, want an error", name, got)
		}
	}
}
