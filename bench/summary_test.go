package main

import "testing"

func ran(s setup, clients int, samples ...sample) outcome {
	return outcome{scenario: scenario{s, clients}, samples: samples}
}

func TestMedian(t *testing.T) {
	for want, values := range map[float64][]float64{7: {7}, 3: {90, 1, 3}, 2.5: {3, 90, 1, 2}} {
		if got := median(values); got != want {
			t.Errorf("the median of %v is %v, want %v", values, got, want)
		}
	}
}

func TestEachFigureHasItsOwnMedian(t *testing.T) {
	got := medianSample([]sample{{CostMicros: 1, AgeP50: 20}, {CostMicros: 2, AgeP50: 30}, {CostMicros: 9, AgeP50: 10}})
	if got.CostMicros != 2 || got.AgeP50 != 20 {
		t.Errorf("got %v, want a cost of 2 and an age of 20", got)
	}
}

func TestVoidRunsCountOnlyWhenThereAreNoOthers(t *testing.T) {
	full := sample{CostMicros: 1, Void: "generator full"}
	if got := medianSample([]sample{full, full, {CostMicros: 5}}); got.CostMicros != 5 || got.Void != "" {
		t.Errorf("got %v, want the one sound run", got)
	}
	if got := medianSample([]sample{full, full}); *got != full {
		t.Errorf("got %v, want a void median", got)
	}
}

func TestMemoryComparesTwoLoadsOfOneSetupOrElseTheIdleServer(t *testing.T) {
	rows := summarize([]outcome{
		ran(tandem, 400, sample{IdleResident: 1e6, Resident: 9e6}),
		ran(tandem, 1600, sample{IdleResident: 1e6, Resident: 15e6}),
		ran(tandem, 2400, sample{IdleResident: 1e6, Resident: 25e6}),
		ran(enet, 400, sample{IdleResident: 1e6, Resident: 1.4e6}),
		ran(enetTick, 1600, sample{IdleResident: 1e6, Resident: 4.2e6}),
	})
	for i, want := range []memory{{5000, betweenLoads}, {5000, betweenLoads}, {10000, againstIdle}, {1000, againstIdle}, {2000, againstIdle}} {
		if got := *rows[i].Memory; got != want {
			t.Errorf("%v: got %v, want %v", rows[i].scenario, got, want)
		}
	}
}
