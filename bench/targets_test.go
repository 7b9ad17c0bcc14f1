package main

import (
	"slices"
	"testing"
)

// onTheBounds gives a whole table in which Tandem does worse than each bound by the given share.
func onTheBounds(worse float64) []outcome {
	return []outcome{
		ran(tandem, 400, sample{CostMicros: 33 * (1 + worse), AgeP50: 12 * (1 + worse)}),
		ran(enet, 400, sample{CostMicros: 60}),
		ran(colyseus, 400, sample{CostMicros: 110}),
		ran(tandem, 1600, sample{CostMicros: 2 * (1 + worse), AgeP50: 12 * (1 + worse), Resident: 1200 * 16384 * (1 + worse)}),
		ran(enetTick, 1600, sample{CostMicros: 2}),
		ran(tandem, 2400, sample{Delivered: 0.999 * (1 - worse)}),
	}
}

func expectStatuses(t *testing.T, outcomes []outcome, want ...status) {
	t.Helper()
	var got []status
	for _, v := range judge(summarize(outcomes)) {
		got = append(got, v.Status)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFigureOnItsBoundMeetsTheTarget(t *testing.T) {
	expectStatuses(t, onTheBounds(0), met, met, met, met, met, met, met)
}

func TestAFigureJustPastItsBoundMissesTheTarget(t *testing.T) {
	expectStatuses(t, onTheBounds(0.0001), missed, missed, missed, missed, missed, missed, missed)
}

func TestAVoidPeerVoidsOnlyTheComparisonWithIt(t *testing.T) {
	outcomes := onTheBounds(0)
	outcomes[2].samples[0].Void = "generator full"
	expectStatuses(t, outcomes, met, void, met, met, met, met, met)
}

func TestTargetsThatNeedAFailedRowAreNotMeasured(t *testing.T) {
	outcomes := onTheBounds(0)
	outcomes[3].samples = nil
	expectStatuses(t, outcomes, met, met, notMeasured, met, notMeasured, met, notMeasured)
}
